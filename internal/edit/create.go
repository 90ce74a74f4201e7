package edit

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// Create starts a kustomization.yaml in a folder that has no kustomization.
func Create(env Env) (*File, error) {
	if names := kustomizationsIn("."); len(names) > 0 {
		return nil, diag.Errorf(diag.Pos{}, "%s already exists", names[0]).WithHint("change it with `strake edit`")
	}
	f, err := newFile(env)
	name := kustomization.FileNames()[0]
	f.source = textFile{File: &diag.File{Name: name}, path: name}
	f.addTypeFields()
	return f, err
}

// Detect returns named, then the other files that hold resources.
// If recursive, it enters folders, but takes one with a kustomization whole.
func (f *File) Detect(named []string, recursive bool) ([]string, error) {
	var paths []string
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
			return err
		case !entry.IsDir():
			if f.holdsResources(path) {
				paths = append(paths, filepath.ToSlash(path))
			}
			return nil
		case !recursive || entry.Name() == ".git":
			return fs.SkipDir
		case len(kustomizationsIn(path)) > 0:
			paths = append(paths, filepath.ToSlash(path))
			return fs.SkipDir
		}
		return nil
	})
	isNamed := map[string]bool{}
	for _, name := range named {
		isNamed[filepath.ToSlash(filepath.Clean(name))] = true
	}
	return append(named, slices.DeleteFunc(paths, func(path string) bool { return isNamed[path] })...), err
}

// holdsResources warns of a manifest that cannot be read, which would otherwise be left out unnoticed.
func (f *File) holdsResources(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	var docs []*resource.Node
	file, err := f.readText(path)
	if err == nil {
		docs, err = yamlio.Parse(file.File)
	}
	if err != nil && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)) {
		d := diag.From(err)[0]
		f.warn(d.Pos, "this file is left out: %s", d.Message)
	}
	resources, err := resource.FromDocuments(docs)
	return err == nil && len(resources) > 0
}
