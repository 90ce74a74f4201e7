package inputs

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/internal/gitfs"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/remote"
	"github.com/strake-dev/strake/resource"
)

// A History reads paths as they were at a git revision, each in the repository
// that holds it. It is safe for concurrent use.
type History struct {
	reader Reader
	ref    string
	open   func(dir string) (*gitfs.FS, error)

	mu           sync.Mutex
	repositories []*gitfs.FS
}

// At returns the history at ref, which lasts until ctx ends. Close it.
func (r Reader) At(ctx context.Context, ref string) *History {
	return &History{reader: r.ForReference(), ref: ref, open: func(dir string) (*gitfs.FS, error) { return gitfs.Open(ctx, dir, ref) }}
}

// Built returns what a kustomization built to at the revision.
func (h *History) Built(ctx context.Context, name string) ([]*resource.Resource, diag.List, error) {
	return h.read(name, func(r Reader) ([]check.Target, diag.List) { return r.Read(ctx, name) })
}

// Plain returns what the plain files at or under a path held at the revision.
func (h *History) Plain(name string) ([]*resource.Resource, diag.List, error) {
	return h.read(name, func(r Reader) ([]check.Target, diag.List) { return r.readFiles(r.survey([]string{name}).files) })
}

// read only warns of a revision that is broken, or the change that mends it could not pass.
func (h *History) read(name string, read func(Reader) ([]check.Target, diag.List)) ([]*resource.Resource, diag.List, error) {
	revision, err := h.repositoryOf(name)
	if err != nil {
		return nil, nil, err
	}
	if _, _, err := revision.Resolve("", name); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	reader := h.reader
	reader.options.FS = revision
	targets, problems := read(reader)
	var warnings diag.List
	for _, d := range diag.From(problems.Err()) {
		warnings = append(warnings,
			diag.Warnf(diag.Pos{}, "%s cannot all be read at %s, so objects in it are validated as new", name, h.ref).WithNote("%s", d))
	}
	return Objects(targets), warnings, nil
}

func (h *History) repositoryOf(name string) (*gitfs.FS, error) {
	dir, isDir, err := load.Disk{}.Resolve("", name)
	if err != nil {
		return nil, diag.Errorf(diag.Pos{}, "%s is not in a work tree, so it has no state at %s", remote.Redact(name), h.ref).
			WithHint("give --previous a file, a folder or a URL")
	}
	if !isDir {
		dir = filepath.Dir(dir)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if i := slices.IndexFunc(h.repositories, func(open *gitfs.FS) bool { return load.Within(dir, open.Top()) }); i >= 0 {
		return h.repositories[i], nil
	}
	opened, err := h.open(dir)
	if err == nil {
		h.repositories = append(h.repositories, opened)
	}
	return opened, err
}

// Close stops the git processes.
func (h *History) Close() {
	for _, repository := range h.repositories {
		repository.Close()
	}
}
