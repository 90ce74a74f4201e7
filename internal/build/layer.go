package build

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/plugins/helm"
)

// A Layer is one kustomization, with what it includes.
type Layer struct {
	Root     load.Root
	Checkout string // the top of the remote repository that it is in, or ""
	FileName string
	Spec     *kustomization.Kustomization // nil if Err is not
	Err      error

	Resources, Generators, Components, Transformers, Validators []Entry

	warnings diag.List
	openAPI  *openAPI // nil unless it has an openapi field

	// These facts cover all that the layer includes. They are set once the graph is whole.
	surveyed     bool
	firstOpenAPI *Layer
	usesHelm     bool
	height, work int

	mu    sync.Mutex
	users int // targets that have yet to finish with it
	built map[scope]*builtBase
}

type layerKey struct{ dir, checkout string }

// Entries returns all that l includes, in the order of a build.
func (l *Layer) Entries() []Entry {
	return slices.Concat(l.Resources, l.Generators, l.Components, l.Transformers, l.Validators)
}

// layer returns the layer at root. The first caller to ask for it loads it; the
// others do not wait, so that a cycle cannot block anyone.
func (s *Session) layer(ctx context.Context, root load.Root, checkout string, depth int) *Layer {
	key := layerKey{root.Dir, checkout}
	s.mu.Lock()
	l, known := s.layers[key]
	if !known {
		l = &Layer{Root: root, Checkout: checkout}
		s.layers[key] = l
	}
	s.mu.Unlock()

	if known {
		return l
	}
	if l.Err = s.read(ctx, l); l.Err == nil && depth > MaxDepth {
		l.Err = tooDeep(l)
	}
	if l.Err == nil {
		l.Err = s.link(ctx, l, depth)
	}
	if l.Err != nil {
		l.Spec = nil
	}
	return l
}

func (s *Session) read(ctx context.Context, l *Layer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	path, err := l.findFile()
	if err != nil {
		return err
	}
	file, err := l.Root.Read(path)
	if err != nil {
		return err
	}
	docs, err := s.Cache.parse(file)
	if err != nil {
		return err
	}
	var log diag.Log
	if l.Spec, err = kustomization.FromDocuments(docs, diag.Pos{File: file}, &log); err != nil {
		return err
	}
	l.warnings = log.List()
	charts, _ := helm.Charts(l.Spec)
	l.usesHelm = len(charts)+len(l.Spec.Generators) > 0
	if l.Spec.OpenAPI["path"] != "" || l.Spec.OpenAPI["version"] != "" {
		l.openAPI = &openAPI{}
	}
	return nil
}

func (l *Layer) findFile() (path string, err error) {
	dir := l.Root.Display(l.Root.Dir)
	for _, name := range kustomization.FileNames() {
		found, isDir, err := l.Root.FS.Resolve(l.Root.Dir, name)
		switch {
		case errors.Is(err, fs.ErrNotExist) || isDir:
		case err != nil:
			return "", diag.Errorf(diag.Pos{}, "cannot read %s: %w", dir, err)
		case path != "":
			return "", diag.Errorf(diag.Pos{}, "%s has both %s and %s", dir, l.FileName, name).WithHint("remove one of them")
		default:
			path, l.FileName = found, name
		}
	}
	if path != "" {
		return path, l.Root.Permit(l.FileName, path)
	}
	d := diag.Errorf(diag.Pos{}, "there is no kustomization.yaml in %s", dir)
	entries, _ := l.Root.FS.ReadDir(l.Root.Dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(strings.ToLower(name), "kustom") && !entry.IsDir() {
			return "", d.WithHint("rename %s", name)
		}
	}
	return "", d
}
