// Package load reads the files that a kustomization names, and keeps it inside its root.
package load

import (
	"fmt"
	"io/fs"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 256 << 20

var errTooLarge = fmt.Errorf("it is larger than %d MiB", MaxFileSize>>20)

// A FileSystem is all that a build reads through. Its paths are absolute, in the
// form of the host's path/filepath. It is called from several goroutines at once.
type FileSystem interface {
	// Resolve returns the absolute path of name with every symbolic link
	// followed. A relative name starts at dir, which is already resolved, or at the
	// file system's working folder if dir is empty. For a path that leads
	// nowhere, the error matches [fs.ErrNotExist].
	Resolve(dir, name string) (path string, isDir bool, err error)

	// ReadFile returns the content of the file at a resolved path.
	ReadFile(path string) (string, error)

	// ReadDir lists the folder at a resolved path, sorted by name.
	ReadDir(path string) ([]fs.DirEntry, error)
}
