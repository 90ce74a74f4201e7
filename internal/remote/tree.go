package remote

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// sealedAt is the time given to every fetched file, so that any later write shows.
// It is in whole seconds, which survive an archive or an image layer.
const sealedAt = 946684800

// A tree is a folder that holds a checkout and its lock.
type tree struct {
	dir  string
	lock *flock.Flock
	keep bool
}

func treeLock(dir string) *flock.Flock { return flock.New(filepath.Join(dir, "lock")) }

// holdTree keeps the tree in dir from being trimmed.
func holdTree(dir string) (*tree, error) {
	t := &tree{dir: dir, lock: treeLock(dir)}
	if locked, err := t.lock.TryRLock(); !locked {
		return nil, errors.Join(fs.ErrNotExist, err)
	}
	return t, nil
}

func (t *tree) files() string { return filepath.Join(t.dir, "files") }

func (t *tree) release() {
	if t.lock != nil {
		t.lock.Close()
	}
	if !t.keep {
		os.RemoveAll(t.dir)
	}
}

// survey returns a digest of the names, sizes and times of the files, and the
// space that they take. Each goes through prepare first, if that is not nil.
func (t *tree) survey(prepare func(path string, entry fs.DirEntry) (kept bool, err error)) (digest string, size int64, err error) {
	const block = 4096
	listing, top := sha256.New(), t.files()
	err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		kept := true
		if err == nil && prepare != nil {
			kept, err = prepare(path, entry)
		}
		if err == nil && !kept && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || !kept {
			return err
		}
		size += block
		fmt.Fprintf(listing, "%s\x00%d\x00", path[len(top):], entry.Type())
		if !entry.Type().IsRegular() {
			return nil
		}
		info, err := os.Lstat(path)
		if err == nil {
			size += info.Size() / block * block
			fmt.Fprintf(listing, "%d %d %d\x00", info.Size(), info.ModTime().Unix(), info.Mode()&0o100)
		}
		return err
	})
	return fmt.Sprintf("%x", listing.Sum(nil)), size, err
}

// seal drops git's own files, which a build does not read, and dates the rest.
func seal(path string, entry fs.DirEntry) (kept bool, err error) {
	if entry.Name() == ".git" {
		return false, os.RemoveAll(path)
	}
	if entry.Type().IsRegular() {
		err = os.Chtimes(path, time.Time{}, time.Unix(sealedAt, 0))
	}
	return true, err
}
