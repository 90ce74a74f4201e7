package gitfs

import (
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// The modes that git gives to what is not a plain file.
const (
	modeFolder    = "40000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// An entry is a file, link or folder of the revision.
type entry struct {
	objects *objects
	id      string
	path    string // inside the repository or submodule
	mode    string

	list     sync.Once
	children []*entry // sorted by name
	err      error
}

func (e *entry) Name() string       { return path.Base(e.path) }
func (e *entry) IsDir() bool        { return e.mode == modeFolder || e.mode == modeSubmodule }
func (e *entry) Size() int64        { return 0 } // not known without reading the file
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) Sys() any           { return nil }

func (e *entry) Mode() fs.FileMode {
	switch {
	case e.IsDir():
		return fs.ModeDir | 0o555
	case e.mode == modeLink:
		return fs.ModeSymlink | 0o555
	}
	return 0o444
}

func (e *entry) content(ctx context.Context) (string, error) {
	if e.IsDir() {
		return "", errors.New("it is a folder")
	}
	return e.objects.read(ctx, e.id, e.path)
}

// children reads a folder the first time that it is needed.
func (r *revision) children(e *entry) ([]*entry, error) {
	e.list.Do(func() {
		switch e.mode {
		case modeFolder:
			e.children, e.err = readTree(r.ctx, e.objects, e.id, e.path)
		case modeSubmodule:
			e.children, e.err = r.readSubmodule(e)
		default:
			e.err = fs.ErrNotExist
		}
	})
	return e.children, e.err
}

// readSubmodule shows one that is not checked out as empty, just as the work tree does.
func (r *revision) readSubmodule(e *entry) ([]*entry, error) {
	repository, ok := submodule(filepath.Join(e.objects.top, e.path))
	if !ok {
		return nil, nil
	}
	objects, err := r.start(repository)
	if err != nil {
		return nil, err
	}
	return readTree(r.ctx, objects, e.id, "")
}

// readTree reads git's own format, in which each entry is "MODE NAME\0" and a binary id.
func readTree(ctx context.Context, objects *objects, id, dir string) ([]*entry, error) {
	tree, err := objects.read(ctx, id+"^{tree}", dir)
	if err != nil {
		return nil, err
	}
	var entries []*entry
	for idSize := len(id) / 2; tree != ""; {
		header, rest, _ := strings.Cut(tree, "\x00")
		mode, name, _ := strings.Cut(header, " ")
		if len(rest) < idSize || !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
			return nil, errors.New("the tree " + id + " is corrupt")
		}
		entries = append(entries, &entry{
			objects: objects, id: hex.EncodeToString([]byte(rest[:idSize])), path: path.Join(dir, name), mode: strings.TrimLeft(mode, "0"),
		})
		tree = rest[idSize:]
	}
	slices.SortFunc(entries, func(a, b *entry) int { return strings.Compare(a.path, b.path) })
	return entries, nil
}
