package load

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/strake-dev/strake/api/diag"
)

// A Root is the folder of one kustomization.
type Root struct {
	FS  FileSystem
	Dir string // absolute and resolved

	// Unrestricted lets it read files outside Dir.
	Unrestricted bool

	// Display turns an absolute path into the name that messages give it.
	Display func(path string) string
}

// Resolve finds a file or folder that the kustomization names. Like all of
// Root's errors, its error is for the caller to position.
func (r Root) Resolve(name string) (path string, isDir bool, err error) {
	if name == "" {
		return "", false, errors.New("a path is missing here")
	}
	path, isDir, err = r.FS.Resolve(r.Dir, name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, r.notFound(name)
	}
	if err != nil {
		return "", false, unreadable(name, err)
	}
	return path, isDir, nil
}

// Load reads a file that the kustomization names.
func (r Root) Load(name string) (*diag.File, error) {
	path, err := r.ResolveFile(name)
	if err != nil {
		return nil, err
	}
	return r.Read(path)
}

// ResolveFile is [Root.Resolve] for a name that must be a file which r may read.
func (r Root) ResolveFile(name string) (string, error) {
	path, isDir, err := r.Resolve(name)
	if err != nil {
		return "", err
	}
	if isDir {
		return "", diag.Errorf(diag.Pos{}, "%s is a folder, but a file is needed here", name)
	}
	return path, r.Permit(name, path)
}

// Permit returns an error if r may not read the file that name resolved to.
func (r Root) Permit(name, path string) error {
	if r.Unrestricted || Within(path, r.Dir) {
		return nil
	}
	d := diag.Errorf(diag.Pos{}, "%s is outside the kustomization's folder", name)
	if Within(Join(r.Dir, name), r.Dir) {
		d.Message = name + " is a link that leads outside the kustomization's folder"
	}
	return d.WithHint("move the file, list a folder with its own kustomization, or pass --load-restrictor LoadRestrictionsNone")
}

// Read reads the file at a resolved path.
func (r Root) Read(path string) (*diag.File, error) {
	text, err := r.FS.ReadFile(path)
	if err == nil && len(text) > MaxFileSize {
		err = errTooLarge
	}
	if err != nil {
		return nil, unreadable(r.Display(path), err)
	}
	return &diag.File{Name: r.Display(path), Text: text}, nil
}

func unreadable(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return diag.Errorf(diag.Pos{}, "cannot read %s: %w", name, err)
}

func (r Root) notFound(name string) error {
	d := diag.Errorf(diag.Pos{}, "%s: %w", name, fs.ErrNotExist)
	d.Message = name + " does not exist"
	parent, _ := filepath.Split(strings.TrimRight(name, "/"))
	dir, _, err := r.FS.Resolve(r.Dir, parent+".")
	if err != nil {
		return d
	}
	entries, _ := r.FS.ReadDir(dir)
	var siblings []string
	for _, entry := range entries {
		siblings = append(siblings, parent+entry.Name())
	}
	return d.Suggesting(name, siblings)
}

// Within reports whether the clean path is dir or lies below it.
func Within(path, dir string) bool {
	return strings.HasPrefix(path, dir) &&
		(len(path) == len(dir) || os.IsPathSeparator(path[len(dir)]) || dir != "" && os.IsPathSeparator(dir[len(dir)-1]))
}

// Join returns name as an absolute path, starting at dir if it is relative.
func Join(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// RelativeTo returns a Display function that names files as someone in dir would.
func RelativeTo(dir string) func(path string) string {
	return func(path string) string {
		if relative, err := filepath.Rel(dir, path); err == nil && (Within(path, dir) || len(relative) < len(path)) {
			return relative
		}
		return path
	}
}
