package load

import (
	"cmp"
	"errors"
	"io/fs"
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
	if _, err := m.inner(target); err != nil {
		return "", false, err
	}
	for !Within(target, dir) {
		dir = filepath.Dir(dir)
	}
	return m.walk(dir, steps(target[len(dir):]))
}

func steps(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

// walk takes steps from a resolved folder as the kernel would, so that .. after a link starts where the link led.
func (m mounted) walk(at string, pending []string) (_ string, isDir bool, _ error) {
	isDir = true
	for links := 0; len(pending) > 0; {
		next := filepath.Join(at, pending[0])
		if pending = pending[1:]; Within(at, next) || Within(m.at, next) {
			at = next
			continue
		}
		name, err := m.inner(next)
		if err != nil {
			return "", false, err
		}
		info, err := fs.Lstat(m.fsys, name)
		if err != nil {
			return "", false, err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			at, isDir = next, info.IsDir()
			continue
		}
		destination, err := fs.ReadLink(m.fsys, name)
		if links++; err != nil || links > maxLinks {
			return "", false, cmp.Or(err, errLinkLoop)
		}
		if filepath.IsAbs(destination) {
			volume := filepath.VolumeName(destination)
			at, destination = volume+string(filepath.Separator), destination[len(volume):]
		}
		pending = append(steps(destination), pending...)
	}
	_, err := m.inner(at)
	return at, isDir, err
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
