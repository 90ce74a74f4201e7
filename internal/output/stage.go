package output

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// A stage holds files in a hidden folder until all of them are ready to take their places.
type stage struct {
	dir, hidden string
	created     []string // the folders made to hold it, innermost first

	mu    sync.Mutex
	names []string
}

func newStage(dir string) (*stage, error) {
	s := &stage{dir: dir}
	for folder := filepath.Clean(dir); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(folder); err == nil {
			break
		}
		s.created = append(s.created, folder)
	}
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		s.hidden, err = os.MkdirTemp(dir, ".strake-")
	}
	return s, err
}

// add stages a file that is to be at name, below the stage's folder.
func (s *stage) add(ctx context.Context, name string, content []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	existing, err := os.Lstat(filepath.Join(s.dir, name))
	if err == nil && existing.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", filepath.Join(s.dir, name))
	}
	mode := os.FileMode(0o666)
	if err == nil && existing.Mode().IsRegular() {
		if existing.Size() == int64(len(content)) && holds(filepath.Join(s.dir, name), content) {
			return nil // replacing a file makes it wait for the disk, and most have not changed
		}
		mode = existing.Mode().Perm() // a file of Secrets that was private stays so
	}
	s.mu.Lock()
	staged := s.path(len(s.names))
	s.names = append(s.names, name)
	s.mu.Unlock()
	return os.WriteFile(staged, content, mode)
}

func holds(path string, content []byte) bool {
	old, err := os.ReadFile(path)
	return err == nil && bytes.Equal(old, content)
}

func (s *stage) path(i int) string { return filepath.Join(s.hidden, fmt.Sprint(i)) }

// commit renames each file into place. That replaces a symbolic link, and never writes through one.
func (s *stage) commit() error {
	for _, name := range s.names {
		if parent := filepath.Dir(name); parent != "." {
			if err := os.MkdirAll(filepath.Join(s.dir, parent), 0o777); err != nil {
				return err
			}
		}
	}
	for i, name := range s.names {
		if err := os.Rename(s.path(i), filepath.Join(s.dir, name)); err != nil {
			return err
		}
	}
	s.created = nil
	return nil
}

// discard removes all that was not committed.
func (s *stage) discard() {
	_ = os.RemoveAll(s.hidden)
	for _, folder := range s.created {
		_ = os.Remove(folder)
	}
}
