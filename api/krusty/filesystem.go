package krusty

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/strake-dev/strake/internal/load"
)

// A fileSystem reads through one of kyaml's.
type fileSystem struct {
	workingDir string
	relative   bool // inner is in memory, and its top has no name

	mu    sync.Mutex // kustomize has only one goroutine, so inner need not be safe for more
	inner filesys.FileSystem
}

func (f *fileSystem) Resolve(dir, name string) (string, bool, error) {
	if dir == "" && name == "." {
		return f.workingDir, true, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	path := f.innerPath(load.Join(dir, name))
	parent, file, err := f.inner.CleanedAbs(path)
	switch {
	case err == nil:
		return absolute(parent.Join(file)), file == "", nil
	case !errors.Is(err, fs.ErrNotExist) && f.lacks(path):
		err = fs.ErrNotExist
	}
	return "", false, err
}

// lacks tells a missing file from a refused one, which kyaml's interface does not.
func (f *fileSystem) lacks(path string) bool {
	names, err := f.inner.ReadDir(filepath.Dir(path))
	return err == nil && !slices.Contains(names, filepath.Base(path))
}

func (f *fileSystem) ReadFile(path string) (string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	content, err := f.inner.ReadFile(f.innerPath(path))
	return string(content), err
}

func (f *fileSystem) ReadDir(path string) ([]fs.DirEntry, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	names, err := f.inner.ReadDir(f.innerPath(path))
	var entries []fs.DirEntry
	for _, name := range slices.Sorted(slices.Values(names)) {
		entries = append(entries, entry{f, path, name})
	}
	return entries, err
}

type entry struct {
	files     *fileSystem
	dir, name string
}

func (e entry) Name() string               { return e.name }
func (e entry) Info() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

// IsDir is false for a link to a folder, as it is on disk.
func (e entry) IsDir() bool {
	path, isDir, _ := e.files.Resolve(e.dir, e.name)
	return isDir && path == filepath.Join(e.dir, e.name)
}

func (e entry) Type() fs.FileMode {
	if e.IsDir() {
		return fs.ModeDir
	}
	return 0
}

// innerPath undoes [absolute].
func (f *fileSystem) innerPath(path string) string {
	if f.relative {
		return filepath.Join(".", path)
	}
	return path
}

// absolute returns a path that inner gave in the form that a build needs.
func absolute(path string) string { return load.Join(string(filepath.Separator), path) }
