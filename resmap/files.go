package resmap

import (
	"io/fs"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/resource"
)

// A Loader reads the files that a kustomization names. It is called from several goroutines at once.
type Loader func(name string) (*diag.File, error)

// FSLoader returns a Loader that reads from fsys.
func FSLoader(fsys fs.FS) Loader {
	return func(name string) (*diag.File, error) {
		content, err := fs.ReadFile(fsys, name)
		if err != nil {
			return nil, err
		}
		return &diag.File{Name: name, Text: string(content)}, nil
	}
}

// FromFiles returns the resources in YAML or JSON files.
func FromFiles(load Loader, names ...string) (*ResMap, error) {
	resources := make([][]*resource.Resource, len(names))
	err := parallel.For(len(names), func(i int) error {
		file, err := load(names[i])
		if err == nil {
			resources[i], err = resource.Parse(file)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return New(slices.Concat(resources...)...)
}
