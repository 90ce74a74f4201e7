// Package inputs reads what validation is pointed at: files, folders,
// kustomizations, standard input, and any of those at a git revision.
package inputs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/resource"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A Reader turns paths into targets.
type Reader struct {
	engine  *api.Engine
	options api.Options
	stdin   io.Reader
}

// NewReader returns a reader that builds with the given options, but validates nothing.
func NewReader(options api.Options, stdin io.Reader) Reader {
	if options.Validator, options.FailOnWarning = nil, false; options.FS == nil {
		options.FS = load.Disk{}
	}
	return Reader{api.NewEngine(api.DefaultCacheSize), options, stdin}
}

// ForReference returns a reader of what is only compared with, whose builds must change nothing outside them.
func (r Reader) ForReference() Reader {
	r.options.Functions.AllowChanges = false
	return r
}

// Read returns a target for each plain file and each kustomization that it
// could read, and says what was wrong with the others.
func (r Reader) Read(ctx context.Context, paths ...string) ([]check.Target, diag.List) {
	found := r.survey(paths)
	targets, problems := r.readFiles(found.files)
	problems = append(problems, found.problems...)
	if len(found.builds) == 0 {
		return targets, problems
	}
	for result, err := range r.engine.BuildAll(ctx, r.options, found.builds...) {
		if problems = append(problems, result.Diagnostics...); err == nil {
			targets = append(targets, TargetOf(result))
		}
	}
	return targets, problems
}

// TargetOf returns what a build made.
func TargetOf(built *api.Result) check.Target {
	return check.Target{Name: built.Target, Resources: built.Resources.Resources(), CRDs: built.CRDs}
}

// Objects returns all that the targets hold, in order.
func Objects(targets []check.Target) (all []*resource.Resource) {
	for _, t := range targets {
		all = append(append(all, t.CRDs...), t.Resources...)
	}
	return all
}

// A survey is what some paths stand for.
type survey struct {
	files    []file
	builds   []string
	problems diag.List
}

type file struct {
	name, path string
	discovered bool // found in a folder, and so perhaps no manifest at all
}

func (r Reader) survey(names []string) *survey {
	s := &survey{}
	for _, name := range names {
		if name == Stdin {
			s.files = append(s.files, file{name: "<stdin>", path: Stdin})
			continue
		}
		switch path, isDir, err := r.options.FS.Resolve("", name); {
		case err != nil, api.IsPattern(name): // the engine knows a URL when it sees one, and what to say of a missing path
			s.builds = append(s.builds, name)
		case isDir:
			s.addFolder(r.options.FS, filepath.Clean(name), path)
		case slices.Contains(kustomization.FileNames(), filepath.Base(name)):
			s.builds = append(s.builds, filepath.Dir(name))
		default:
			s.files = append(s.files, file{name: filepath.Clean(name), path: path})
		}
	}
	seen := map[string]bool{}
	s.files = slices.DeleteFunc(s.files, func(f file) bool {
		defer func() { seen[f.path] = true }()
		return seen[f.path]
	})
	return s
}

func (s *survey) addFolder(fsys load.FileSystem, name, path string) {
	switch kustomizations := s.walk(fsys, name, path); {
	case slices.Equal(kustomizations, []string{path}):
		s.builds = append(s.builds, name)
	case slices.ContainsFunc(kustomizations, func(dir string) bool { return !isComponent(fsys, dir) }):
		s.builds = append(s.builds, name+"/...")
	}
}

// walk adds the plain files under a folder, and returns the folders with a
// kustomization, whose files are not plain. It follows no link to a folder, and so cannot loop.
func (s *survey) walk(fsys load.FileSystem, name, dir string) (kustomizations []string) {
	entries, err := fsys.ReadDir(dir)
	s.problems = append(s.problems, diag.From(err)...)
	has := func(names ...string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(names, e.Name()) })
	}
	if has(kustomization.FileNames()...) {
		return []string{dir}
	}
	for _, entry := range entries {
		child := filepath.Join(name, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."), entry.Name() == "templates" && has("Chart.yaml"):
		case entry.IsDir():
			kustomizations = append(kustomizations, s.walk(fsys, child, filepath.Join(dir, entry.Name()))...)
		case slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(child)):
			if path, isDir, err := fsys.Resolve(dir, entry.Name()); err != nil {
				s.problems = append(s.problems, diag.From(err)...)
			} else if !isDir {
				s.files = append(s.files, file{name: child, path: path, discovered: true})
			}
		}
	}
	return kustomizations
}

func isComponent(fsys load.FileSystem, dir string) bool {
	return slices.ContainsFunc(kustomization.FileNames(), func(name string) bool {
		text, _ := fsys.ReadFile(filepath.Join(dir, name)) // the build reports a file that cannot be read
		docs, _ := check.ParseAsKubectl(&diag.File{Text: text})
		return len(docs) > 0 && docs[0].Kind() == "Component"
	})
}

func (r Reader) readFiles(files []file) ([]check.Target, diag.List) {
	var problems diag.Log
	targets := make([]check.Target, len(files))
	panicked := parallel.For(len(files), func(i int) error {
		resources, err := r.readFile(files[i])
		problems.Add(diag.From(err)...)
		targets[i] = check.Target{Name: files[i].name, Resources: resources, Loose: true}
		return nil
	})
	return targets, append(problems.List(), diag.From(panicked)...)
}

func (r Reader) readFile(f file) (resources []*resource.Resource, err error) {
	source := &diag.File{Name: f.name}
	if f.path == Stdin {
		source.Text, err = load.ReadAll(r.stdin, 0)
	} else {
		source.Text, err = r.options.FS.ReadFile(f.path)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, diag.Errorf(diag.Pos{File: source}, "cannot read the file: %w", err)
	}
	if resources, err = check.ParseAsKubectl(source); f.discovered {
		resources = slices.DeleteFunc(resources, func(r *resource.Resource) bool { return !looksLikeObject(r.Root()) })
	}
	return resources, err
}

// looksLikeObject tells a manifest with one of its three keys missing from some other program's settings.
func looksLikeObject(root *resource.Node) bool {
	absent := slices.DeleteFunc([]string{"apiVersion", "kind", "metadata"}, func(key string) bool { return root.Get(key) != nil })
	return len(absent) <= 1
}
