package load

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

const maxLinks = 40

var (
	errLinkLoop    = errors.New("too many levels of symbolic links")
	errLinkOutside = errors.New("it leads outside the file system")
)

// Mount returns fsys as a FileSystem whose root, and working folder, is the absolute path at.
func Mount(fsys fs.FS, at string) FileSystem { return mounted{fsys, filepath.Clean(at)} }

type mounted struct {
	fsys fs.FS
	at   string
}

// inner returns an absolute path as fsys names it.
func (m mounted) inner(abs string) (string, error) {
	if !Within(abs, m.at) {
		return "", &fs.PathError{Op: "open", Path: abs, Err: errLinkOutside}
	}
	relative, err := filepath.Rel(m.at, abs)
	return filepath.ToSlash(relative), err
}

func (m mounted) Resolve(dir, name string) (string, bool, error) {
	if dir == "" {
		dir = m.at
	}
	target := Join(dir, name)
	for range maxLinks {
		link, rest, isDir, err := m.firstLink(dir, target)
		if err != nil || link == "" {
			return target, isDir, err
		}
		destination, err := fs.ReadLink(m.fsys, link)
		if err != nil {
			return "", false, err
		}
		dir = filepath.Join(m.at, path.Dir(link))
		target = filepath.Join(Join(dir, destination), rest)
	}
	return "", false, errLinkLoop
}

// firstLink walks to target, and stops at the first symbolic link, if any, on the way.
func (m mounted) firstLink(resolved, target string) (link, rest string, isDir bool, err error) {
	inner, err := m.inner(target)
	if err != nil {
		return "", "", false, err
	}
	isDir, rest = true, inner
	for rest != "" {
		_, rest, _ = strings.Cut(rest, "/")
		step := strings.TrimSuffix(inner[:len(inner)-len(rest)], "/")
		if Within(resolved, filepath.Join(m.at, step)) {
			continue
		}
		info, err := fs.Lstat(m.fsys, step)
		if err != nil {
			return "", "", false, err
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			return step, rest, false, nil
		}
		isDir = info.IsDir()
	}
	return "", "", isDir, nil
}

func (m mounted) ReadFile(abs string) (string, error) {
	name, err := m.inner(abs)
	if err != nil {
		return "", err
	}
	file, err := m.fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readOpen(file)
}

func (m mounted) ReadDir(abs string) ([]fs.DirEntry, error) {
	name, err := m.inner(abs)
	if err != nil {
		return nil, err
	}
	return fs.ReadDir(m.fsys, name)
}
