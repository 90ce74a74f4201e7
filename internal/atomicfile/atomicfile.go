// Package atomicfile replaces files so that a reader sees the old content or the new, never a part.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const maxLinks = 40

// Write gives the file at path the content, or else leaves it as it was. The file
// keeps its permissions and owner, and a symbolic link keeps pointing at it.
// What cannot be replaced, such as a device or a pipe, is written to directly.
func Write(path string, content io.WriterTo) error {
	err := write(path, content)
	if err == nil {
		return nil
	}
	// The name of the temporary file would mean nothing to the user.
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

func write(path string, content io.WriterTo) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil && !old.Mode().IsRegular() {
		return writeDirectly(path, 0, content)
	}
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	if isDescriptor(target) {
		return writeDirectly(path, os.O_APPEND, content) // the shell has truncated it, if it was asked to
	}
	if old != nil {
		// A rename would get around a file's being read-only.
		if err := writeDirectly(target, 0, strings.NewReader("")); err != nil {
			return err
		}
	}
	return replace(target, old, content)
}

// followLinks is [filepath.EvalSymlinks] for a file that may not exist yet. It stops at a descriptor.
func followLinks(path string) (string, error) {
	for range maxLinks {
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, name)
		destination, notLink := os.Readlink(path)
		if notLink != nil || isDescriptor(path) {
			return path, nil
		}
		if path = destination; !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + destination // Join would drop a ".." that follows a link
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// isDescriptor reports whether path stands for a file that is open already, as /dev/stdout comes to.
func isDescriptor(path string) bool {
	dir := filepath.Dir(path)
	return dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd"
}

func writeDirectly(path string, flag int, content io.WriterTo) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, 0)
	if err != nil {
		return err
	}
	return writeAndClose(file, content)
}

func writeAndClose(file *os.File, content io.WriterTo) error {
	if _, err := content.WriteTo(file); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

func replace(path string, old fs.FileInfo, content io.WriterTo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(path), ".strake-"+rand.Text()[:12])
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if old != nil && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)) {
		return writeDirectly(path, os.O_TRUNC, content) // only the file is ours, not its folder
	}
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	if old != nil {
		keepOwner(file, old)
		_ = file.Chmod(mode) // undoes the umask, on file systems that have permissions
	}
	if err := writeAndClose(file, content); err != nil {
		return err
	}
	if err := os.Rename(temporary, path); !errors.Is(err, syscall.EBUSY) {
		return err
	}
	// The file is a mount of its own, as in a container.
	if file, err = os.Open(temporary); err != nil {
		return err
	}
	defer file.Close()
	return writeDirectly(path, os.O_TRUNC, file)
}
