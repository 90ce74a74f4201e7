package load

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"unsafe"
)

// Disk is the operating system's file system.
type Disk struct{}

// Resolve looks only at the part of the path that leaves dir.
func (Disk) Resolve(dir, name string) (path string, isDir bool, err error) {
	if dir == "" || filepath.IsAbs(name) {
		if path, err = filepath.Abs(name); err != nil {
			return "", false, err
		}
		return followLinks(path)
	}
	path = filepath.Join(dir, name)
	if Within(dir, path) {
		return path, true, nil
	}
	for step := path; !Within(dir, step); step = filepath.Dir(step) {
		info, err := os.Lstat(step)
		if err != nil {
			return "", false, err
		}
		if !info.IsDir() && !info.Mode().IsRegular() {
			return followLinks(path)
		}
		if step == path {
			isDir = info.IsDir()
		}
	}
	return path, isDir, nil
}

func followLinks(path string) (string, bool, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", false, err
	}
	if info.Mode()&fs.ModeNamedPipe != 0 && Within(path, "/dev") {
		return path, false, nil // such as /dev/stdin, whose link leads to no name
	}
	path, err = filepath.EvalSymlinks(path)
	return path, info.IsDir(), err
}

// ReadFile stops at [MaxFileSize], even in a device that never ends.
func (Disk) ReadFile(path string) (string, error) {
	file, err := open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readOpen(file)
}

// open is [os.Open] without the attempt to poll the file, which is half the system calls that a small one takes.
func open(path string) (*os.File, error) {
	if fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0); err == nil {
		return os.NewFile(uintptr(fd), path), nil
	}
	return os.Open(path) // for its error, and for what only it can open
}

func readOpen(file fs.File) (string, error) {
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	return ReadAll(file, info.Size())
}

// ReadAll reads up to [MaxFileSize] from a reader that should hold about size bytes.
func ReadAll(r io.Reader, size int64) (string, error) {
	if size > MaxFileSize {
		return "", errTooLarge
	}
	buf := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(r, MaxFileSize+1)); err != nil {
		return "", err
	}
	if buf.Len() > MaxFileSize {
		return "", errTooLarge
	}
	// Nothing else has the buffer, so it can become the string without a copy.
	return unsafe.String(unsafe.SliceData(buf.Bytes()), buf.Len()), nil
}

// ReadDir lists a folder.
func (Disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
