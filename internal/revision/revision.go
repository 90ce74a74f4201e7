// Package revision shows a work tree as it would be with another revision checked
// out, and says which targets that could change.
//
// Only what differs is read from git. All else comes from the disk, which is
// quicker, and keeps the ignored files that a checkout would leave in place too.
package revision

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/strake-dev/strake/internal/gitfs"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/parallel"
)

// A Revision is a [load.FileSystem] with the paths of the work tree.
type Revision struct {
	load.FileSystem
	Ref     string
	Changed Paths // from the work tree

	git      *gitfs.FS
	listings sync.Map // of func() ([]fs.DirEntry, error), by folder
}

// Open returns the repository that holds dir, at ref.
func Open(ctx context.Context, dir, ref string) (*Revision, error) {
	r := &Revision{Ref: ref}
	var changed []string
	tasks := []func() error{
		func() (err error) { r.git, err = gitfs.Open(ctx, dir, ref); return err },
		func() (err error) { changed, err = gitfs.Changed(ctx, dir, ref, ""); return err },
	}
	if err := parallel.Workers(len(tasks), len(tasks), func(i int) error { return tasks[i]() }); err != nil {
		if r.git != nil {
			r.git.Close()
		}
		return nil, err
	}
	r.Changed = NewPaths(withWholeFolders(changed))
	volume := filepath.VolumeName(r.Top()) + string(filepath.Separator)
	r.FileSystem = load.Mount(patched{r, volume}, volume)
	return r, nil
}

// withWholeFolders lets a folder stand for all that it held, if a link or a file has taken its place on the disk.
func withWholeFolders(changed []string) []string {
	var replaced []string
	all := NewPaths(changed)
	for _, path := range changed {
		if !all.above[path] {
			continue
		}
		if info, err := os.Lstat(path); err == nil && !info.IsDir() {
			replaced = append(replaced, path)
		}
	}
	return append(slices.DeleteFunc(changed, NewPaths(replaced).Has), replaced...)
}

// Between returns what differs between two revisions of one repository.
func Between(ctx context.Context, a, b *Revision) (Paths, error) {
	changed, err := gitfs.Changed(ctx, a.Top(), a.Ref, b.Ref)
	return NewPaths(changed), err
}

// Top returns the resolved path of the work tree.
func (r *Revision) Top() string { return r.git.Top() }

// Close stops git.
func (r *Revision) Close() { r.git.Close() }

// Resolve starts, where dir is empty, at the working folder of the process,
// which the revision need not have.
func (r *Revision) Resolve(dir, name string) (path string, isDir bool, err error) {
	if dir == "" {
		if dir, isDir, err = (load.Disk{}).Resolve("", "."); err != nil || name == "." {
			return dir, isDir, err
		}
	}
	return r.FileSystem.Resolve(dir, name)
}

// entriesInGit lists a folder once, since each of thousands of changed targets may be looked up in it.
func (r *Revision) entriesInGit(dir string) ([]fs.DirEntry, error) {
	list, _ := r.listings.LoadOrStore(dir, sync.OnceValues(func() ([]fs.DirEntry, error) { return r.git.ReadDir(dir) }))
	return list.(func() ([]fs.DirEntry, error))()
}

// patched is the [fs.FS] under a [Revision]. It leaves symbolic links to [load.Mount].
type patched struct {
	*Revision
	volume string
}

func (p patched) Lstat(name string) (fs.FileInfo, error) {
	path := filepath.Join(p.volume, name)
	if !p.Changed.Touches(path) || load.Within(p.Top(), path) {
		return os.Lstat(path)
	}
	entries, err := p.entriesInGit(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	i, found := slices.BinarySearchFunc(entries, filepath.Base(path), func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	if !found {
		return nil, &fs.PathError{Op: "lstat", Path: path, Err: fs.ErrNotExist}
	}
	return entries[i].Info()
}

func (p patched) ReadLink(name string) (string, error) {
	path := filepath.Join(p.volume, name)
	if p.Changed.Has(path) {
		return p.git.ReadFile(path) // git keeps a link's destination as its content
	}
	return os.Readlink(path)
}

func (p patched) ReadDir(name string) ([]fs.DirEntry, error) {
	path := filepath.Join(p.volume, name)
	onDisk, err := os.ReadDir(path)
	if !p.Changed.Touches(path) || !load.Within(path, p.Top()) {
		return onDisk, err
	}
	inGit, err := p.entriesInGit(path)
	touched := func(e fs.DirEntry) bool { return p.Changed.Touches(filepath.Join(path, e.Name())) }
	entries := slices.DeleteFunc(onDisk, touched)
	for _, e := range inGit {
		if touched(e) {
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

func (p patched) Open(name string) (fs.File, error) { return os.Open(filepath.Join(p.volume, name)) }

// ReadFile returns the content of the file at a resolved path.
func (r *Revision) ReadFile(path string) (string, error) {
	if r.Changed.Has(path) {
		return r.git.ReadFile(path)
	}
	return load.Disk{}.ReadFile(path)
}
