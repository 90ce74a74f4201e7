// Package gitfs reads a revision of a git repository as if it were checked out,
// without changing the repository, and lists what differs between revisions.
//
// Folders are read when first entered, so the cost follows what a build
// reads, not the size of the repository.
package gitfs

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/strake-dev/strake/internal/git"
	"github.com/strake-dev/strake/internal/load"
)

// An FS is the disk as it would be with a revision in place of the work tree.
// It is a [load.FileSystem], and safe for concurrent use.
type FS struct {
	load.FileSystem
	revision *revision
}

// Open returns the repository that holds dir, at the revision ref. Reads fail once ctx ends.
func Open(ctx context.Context, dir, ref string) (*FS, error) {
	repository, err := findRepository(ctx, dir)
	if err != nil {
		return nil, err
	}
	tree, err := resolveTree(ctx, repository, ref)
	if err != nil {
		return nil, err
	}
	r := &revision{ctx: ctx, volume: filepath.VolumeName(repository.Dir) + string(filepath.Separator)}
	objects, err := r.start(repository)
	if err != nil {
		return nil, err
	}
	r.root = &entry{objects: objects, id: tree, mode: modeFolder}
	return &FS{load.Mount(r, r.volume), r}, nil
}

// Top returns the resolved path of the work tree.
func (f *FS) Top() string { return f.revision.root.objects.top }

// Resolve starts, where dir is empty, at the working folder of the process.
func (f *FS) Resolve(dir, name string) (path string, isDir bool, err error) {
	if dir == "" {
		if name, err = filepath.Abs(name); err != nil {
			return "", false, err
		}
	}
	return f.FileSystem.Resolve(dir, name)
}

// Close stops the git processes.
func (f *FS) Close() {
	f.revision.mu.Lock()
	defer f.revision.mu.Unlock()
	for _, objects := range f.revision.started {
		objects.close()
	}
}

// A revision is the [fs.FS] under an [FS]. It leaves symbolic links to [load.Mount].
type revision struct {
	ctx    context.Context
	volume string
	root   *entry

	mu      sync.Mutex
	started []*objects
}

func (r *revision) start(repository git.Runner) (*objects, error) {
	objects, err := startObjects(r.ctx, repository)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.started = append(r.started, objects)
	return objects, nil
}

// visit calls inside with the entry at name, or outside with its path if the work tree does not hold it.
func visit[T any](r *revision, name string, outside func(string) (T, error), inside func(*entry) (T, error)) (result T, err error) {
	path, top := filepath.Join(r.volume, name), r.root.objects.top
	if !load.Within(path, top) {
		return outside(path)
	}
	e, err := r.find(filepath.ToSlash(path[len(top):]))
	if err == nil {
		result, err = inside(e)
	}
	if err != nil {
		err = &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return result, err
}

func (r *revision) find(path string) (*entry, error) {
	e := r.root
	for name := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '/' }) {
		children, err := r.children(e)
		if err != nil {
			return nil, err
		}
		i, found := slices.BinarySearchFunc(children, name, func(e *entry, name string) int { return strings.Compare(e.Name(), name) })
		if !found {
			return nil, fs.ErrNotExist
		}
		e = children[i]
	}
	return e, nil
}

func (r *revision) Lstat(name string) (fs.FileInfo, error) {
	return visit(r, name, os.Lstat, func(e *entry) (fs.FileInfo, error) { return e, nil })
}

func (r *revision) ReadLink(name string) (string, error) {
	return visit(r, name, os.Readlink, func(e *entry) (string, error) { return e.content(r.ctx) })
}

func (r *revision) ReadDir(name string) ([]fs.DirEntry, error) {
	return visit(r, name, os.ReadDir, func(e *entry) ([]fs.DirEntry, error) {
		children, err := r.children(e)
		entries := make([]fs.DirEntry, len(children))
		for i, child := range children {
			entries[i] = fs.FileInfoToDirEntry(child)
		}
		return entries, err
	})
}

func (r *revision) Open(name string) (fs.File, error) {
	return visit(r, name, func(path string) (fs.File, error) { return os.Open(path) }, func(e *entry) (fs.File, error) {
		content, err := e.content(r.ctx)
		return file{strings.NewReader(content), e}, err
	})
}

// A file is open, and so knows its size.
type file struct {
	*strings.Reader
	*entry
}

func (f file) Size() int64                { return f.Reader.Size() }
func (f file) Stat() (fs.FileInfo, error) { return f, nil }
func (f file) Close() error               { return nil }
