// Package edit changes the kustomization file in the working folder, as `kustomize edit` does.
//
// [Open] or [Create] a [File], call its methods, and [File.Save] it. Nothing is
// written before that, and then only the lines that must change.
package edit

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/atomicfile"
	"github.com/strake-dev/strake/internal/edit/yamledit"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/remote"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// An Env is what an edit works with.
type Env struct {
	Context context.Context
	Log     *diag.Log
	Remote  *remote.Fetcher // checks the URLs that are added
}

// A File is a kustomization file that is being edited.
type File struct {
	env       Env
	folder    load.Root
	source    textFile
	old, root *tree.Node

	// others holds the other files that a fix has changed, by resolved path.
	others map[string]*change
}

// A change is the new text, in UTF-8, for a file.
type change struct {
	textFile
	text string
}

func newFile(env Env) (*File, error) {
	dir, _, err := load.Disk{}.Resolve("", ".")
	return &File{env: env, folder: load.Root{FS: load.Disk{}, Dir: dir, Display: load.RelativeTo(dir)}, others: map[string]*change{}}, err
}

// kustomizationsIn returns the names of the kustomization files in dir.
func kustomizationsIn(dir string) []string {
	return slices.DeleteFunc(kustomization.FileNames(), func(name string) bool {
		_, err := os.Stat(load.Join(dir, name))
		return err != nil
	})
}

// Open reads the kustomization file, which may be empty.
func Open(env Env) (*File, error) {
	f, err := newFile(env)
	if err != nil {
		return nil, err
	}
	names := kustomizationsIn(".")
	if len(names) == 0 {
		return nil, diag.Errorf(diag.Pos{}, "there is no kustomization.yaml in this folder").WithHint("make one with `strake create`")
	}
	if len(names) > 1 {
		return nil, diag.Errorf(diag.Pos{}, "this folder has more than one kustomization: %s", strings.Join(names, ", "))
	}
	if f.source, f.old, err = f.readKustomization(names[0]); err != nil {
		return nil, err
	}
	if f.root = f.old; f.old == nil {
		f.addTypeFields()
	}
	return f, nil
}

func (f *File) readKustomization(name string) (textFile, *tree.Node, error) {
	source, err := f.readText(name)
	if err != nil {
		return source, nil, err
	}
	docs, err := yamlio.Parse(source.File)
	if err != nil || len(docs) == 0 {
		return source, nil, err
	}
	return source, docs[0], kustomization.Decoder{}.Decode(docs[0], new(kustomization.Kustomization))
}

func (f *File) addTypeFields() {
	if get(f.root, "kind").Text() == "" {
		f.Set("kind", kustomization.Kind)
	}
	if get(f.root, "apiVersion").Text() != "" {
		return
	}
	if f.Set("apiVersion", kustomization.APIVersion); get(f.root, "kind").Text() == kustomization.ComponentKind {
		f.Set("apiVersion", kustomization.ComponentVersion)
	}
}

// changes returns every file that would be written, by resolved path.
func (f *File) changes() (map[string]*change, error) {
	changes := maps.Clone(f.others)
	if tree.Equal(f.old, f.root) {
		return changes, nil
	}
	if hasInvalidText(f.root) {
		return nil, errors.New("an argument is not valid UTF-8")
	}
	text, err := yamledit.Rewrite(f.source.File, f.root,
		"apiVersion", "kind", "resources", "namePrefix", "nameSuffix", "namespace", "commonLabels", "labels", "commonAnnotations")
	changes[f.source.path] = &change{f.source, text}
	return changes, err
}

func hasInvalidText(n *tree.Node) bool {
	return !utf8.ValidString(n.Value) || slices.ContainsFunc(n.Items, hasInvalidText) ||
		slices.ContainsFunc(n.Fields, func(field tree.Field) bool { return !utf8.ValidString(field.Key) || hasInvalidText(field.Value) })
}

// Save replaces each changed file atomically. If one cannot be written, those before it are put back.
func (f *File) Save() error {
	changes, err := f.changes()
	if err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(changes))
	for i, path := range paths {
		if err := changes[path].write(changes[path].text); err != nil {
			for _, done := range paths[:i] {
				err = errors.Join(err, changes[done].write(changes[done].Text))
			}
			return err
		}
	}
	return nil
}

func (t textFile) write(text string) error {
	return atomicfile.Write(t.path, strings.NewReader(t.encode(text)))
}

func (f *File) warn(pos diag.Pos, format string, args ...any) {
	f.env.Log.Add(diag.Warnf(pos, format, args...))
}
