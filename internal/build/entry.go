package build

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/remote"
)

// An Entry is one item that a kustomization includes. Unless Err is set, it is
// exactly one of a layer, a local file, a fetched file, and inline YAML.
type Entry struct {
	Name string // as written, or as a pattern matched it
	At   kustomization.Source
	Err  error

	Layer   *Layer
	Path    string
	Fetched *diag.File
	Inline  bool

	Repo *remote.Repo // where Name leads, if that is a repository
}

// link finds what each entry of l is, and loads the layers among them.
func (s *Session) link(ctx context.Context, l *Layer, depth int) error {
	k := l.Spec
	listed := func(field string, names []string) []Entry {
		entries := make([]Entry, len(names))
		for i, name := range names {
			entries[i] = Entry{Name: name, At: k.At(field).Index(i)}
		}
		return entries
	}
	l.Resources = expandPatterns(l.Root, append(listed("resources", k.Resources), listed("bases", k.Bases)...))
	l.Components = listed("components", k.Components)
	l.Generators = markInline(listed("generators", k.Generators))
	l.Transformers = markInline(listed("transformers", k.Transformers))
	l.Validators = markInline(listed("validators", k.Validators))

	var pending []*Entry
	workers := runtime.GOMAXPROCS(0)
	for _, entries := range [][]Entry{l.Resources, l.Components, l.Generators, l.Transformers, l.Validators} {
		for i := range entries {
			if e := &entries[i]; e.Err == nil && !e.Inline {
				pending = append(pending, e)
			}
			if IsRemote(entries[i].Name) {
				workers = waitingWorkers
			}
		}
	}
	return parallel.Workers(workers, len(pending), func(i int) error {
		e := pending[i]
		e.Err = diag.At(e.At.Pos(), s.resolve(ctx, l, e, depth))
		return nil
	})
}

// waitingWorkers is how many fetches, charts or functions of one kustomization run at once.
const waitingWorkers = 16

// IsRemote reports whether an entry or a target is a git or HTTP URL.
func IsRemote(name string) bool {
	_, isRepo, _ := remote.ParseRepo(name)
	return isRepo || remote.IsHTTP(name)
}

// IsInline reports whether an entry that may be a path or YAML is YAML.
func IsInline(entry string) bool {
	return entry == "" || strings.Contains(entry, "\n") || strings.HasPrefix(strings.TrimSpace(entry), "{")
}

func markInline(entries []Entry) []Entry {
	for i := range entries {
		entries[i].Inline = IsInline(entries[i].Name)
	}
	return entries
}

func expandPatterns(root load.Root, written []Entry) []Entry {
	entries := make([]Entry, 0, len(written))
	for _, e := range written {
		if !load.IsPattern(e.Name) || IsRemote(e.Name) {
			entries = append(entries, e)
			continue
		}
		names, err := root.Expand(e.Name)
		if err != nil {
			entries = append(entries, Entry{Name: e.Name, At: e.At, Err: diag.At(e.At.Pos(), err)})
		}
		for _, name := range names {
			entries = append(entries, Entry{Name: name, At: e.At})
		}
	}
	return entries
}

func (s *Session) resolve(ctx context.Context, from *Layer, e *Entry, depth int) error {
	if IsRemote(e.Name) {
		if _, isDir, err := from.Root.FS.Resolve(from.Root.Dir, e.Name); err != nil || isDir {
			return s.fetch(ctx, e, depth)
		}
	}
	path, isDir, err := from.Root.Resolve(e.Name)
	switch {
	case err != nil:
		return err
	case !isDir:
		e.Path = path
		return from.Root.Permit(e.Name, path)
	case filepath.IsAbs(e.Name):
		return diag.Errorf(diag.Pos{}, "the path of a folder must be relative")
	case strings.Contains(e.Name, "..") && slices.ContainsFunc(strings.Split(e.Name, "/"), isAmbiguous):
		return diag.Errorf(diag.Pos{}, "%q means %s, which is hardly what was intended", e.Name, filepath.Clean(e.Name)).
			WithHint("check the indentation: two entries may have run together")
	case from.Checkout != "" && !load.Within(path, from.Checkout):
		return diag.Errorf(diag.Pos{}, "%s leads outside the repository that it was fetched from", e.Name)
	}
	root := from.Root
	root.Dir = path
	e.Layer = s.layer(ctx, root, from.Checkout, depth+1)
	return nil
}

func isAmbiguous(step string) bool { return step != ".." && strings.Contains(step, "..") }

func (s *Session) fetch(ctx context.Context, e *Entry, depth int) error {
	repo, isRepo, parseErr := remote.ParseRepo(e.Name)
	if isRepo {
		e.Repo = &repo
	}
	if s.Fetcher == nil {
		return remoteDisabled(e.Name)
	}
	if remote.IsHTTP(e.Name) {
		text, err := s.Fetcher.File(ctx, e.Name)
		if !errors.Is(err, remote.ErrNotAFile) || !isRepo && parseErr == nil {
			e.Fetched = &diag.File{Name: remote.Redact(e.Name), Text: text}
			return err
		}
	}
	if parseErr != nil {
		return parseErr
	}
	checkout, err := s.Fetcher.Checkout(ctx, repo)
	if err != nil {
		return err
	}

	// Whatever the options, a remote kustomization reads nothing outside its own folder.
	root := load.Root{FS: load.Disk{}, Dir: checkout, Display: func(path string) string {
		shown := repo
		shown.Path = filepath.ToSlash(strings.TrimLeft(strings.TrimPrefix(path, checkout), `/\`))
		return shown.String()
	}}
	dir, isDir, err := root.Resolve("./" + repo.Path)
	switch {
	case err != nil:
		return diag.Amend(err, func(d *diag.Diagnostic) { d.Message += " in " + root.Display(checkout) })
	case !isDir || !load.Within(dir, checkout):
		return diag.Errorf(diag.Pos{}, "%s is not a folder of the repository", repo)
	}
	root.Dir = dir
	e.Layer = s.layer(ctx, root, checkout, depth+1)
	return nil
}
