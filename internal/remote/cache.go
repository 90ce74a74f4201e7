package remote

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/strake-dev/strake/internal/atomicfile"
	"github.com/strake-dev/strake/internal/load"
)

// The cache is one folder with three kinds of item.
const (
	treePrefix   = "tree-" // a checkout, under a name that is never used twice
	recordPrefix = "ref-"  // says which tree a repository's ref was last fetched into
	filePrefix   = "file-" // the last download of a URL
)

// A cache needs no run to wait for another. A tree gets its record only when it
// is complete, and is checked against that record before each reuse, so a killed
// run or a deleted file costs only a fetch. A run holds a shared lock on each tree
// that it uses, which keeps trimming away.
//
// A cache that cannot be written, as on a read-only file system, fails no build.
type cache struct {
	dir     func() string // "" if there is none
	maxSize int64
	grew    atomic.Bool

	mu    sync.Mutex
	trees []*tree
}

// A record is the content of a ref- file.
type record struct {
	Tree   string `json:"tree"`
	Object string `json:"object"` // what the ref pointed to
	Digest string `json:"digest"` // of the tree's listing
	Size   int64  `json:"size"`
}

func newCache(dir string) *cache {
	return &cache{dir: sync.OnceValue(func() string { return privateDir(dir) }), maxSize: maxCacheSize}
}

// privateDir returns the resolved folder of the cache, or "" if the user can have none to themselves.
func privateDir(parent string) string {
	switch parent = cmp.Or(parent, os.Getenv("STRAKE_CACHE_DIR")); parent {
	case "off":
		return ""
	case "":
		userCache, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		parent = filepath.Join(userCache, "strake")
	}
	dir, err := filepath.Abs(filepath.Join(parent, "remote"))
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 && os.Chmod(dir, 0o700) != nil {
		return ""
	}
	dir, _ = filepath.EvalSymlinks(dir)
	return dir
}

// path returns "", which no file has, if there is no cache.
func (c *cache) path(prefix, key string) string {
	if c.dir() == "" {
		return ""
	}
	return filepath.Join(c.dir(), fmt.Sprintf("%s%x", prefix, sha256.Sum256([]byte(key))))
}

func (c *cache) write(path string, content io.WriterTo) {
	if path != "" && atomicfile.Write(path, content) == nil {
		c.grew.Store(true)
	}
}

func (c *cache) lookUp(key string) (record, bool) { return readRecord(c.path(recordPrefix, key)) }

func readRecord(path string) (r record, ok bool) {
	text, err := os.ReadFile(path)
	ok = err == nil && json.Unmarshal(text, &r) == nil
	return r, ok && strings.HasPrefix(r.Tree, treePrefix) && filepath.Base(r.Tree) == r.Tree
}

// reuse returns the files of a record's tree, if they are still as they were fetched.
func (c *cache) reuse(r record) (dir string, ok bool) {
	t, err := holdTree(filepath.Join(c.dir(), r.Tree))
	if err != nil {
		return "", false
	}
	t.keep = true
	c.remember(t)
	if digest, _, err := t.survey(nil); err != nil || digest != r.Digest {
		return "", false
	}
	touch(t.dir)
	return t.files(), true
}

// newTree returns an empty tree, which is removed at the end of the run unless it is published.
func (c *cache) newTree() (*tree, error) {
	dir, err := "", os.ErrNotExist
	if c.dir() != "" {
		dir, err = os.MkdirTemp(c.dir(), treePrefix)
	}
	if err != nil {
		if dir, err = os.MkdirTemp("", "strake-"); err != nil {
			return nil, err
		}
	}
	t, err := holdTree(dir)
	if err != nil {
		t = &tree{dir: dir} // on a file system without locks, it serves this run alone
	}
	c.remember(t)
	return t, os.Mkdir(t.files(), 0o700)
}

func (c *cache) remember(t *tree) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.trees = append(c.trees, t)
}

// publish finishes a tree, and offers it to later runs under each key.
func (c *cache) publish(t *tree, object string, keys ...string) error {
	digest, size, err := t.survey(seal)
	if err != nil || t.lock == nil || filepath.Dir(t.dir) != c.dir() {
		return err
	}
	text, err := json.Marshal(record{filepath.Base(t.dir), object, digest, size})
	if err != nil {
		return err
	}
	t.keep = true
	touch(t.dir)
	for _, key := range keys {
		c.write(c.path(recordPrefix, key), bytes.NewReader(text))
	}
	return nil
}

func (c *cache) readFile(address string) (string, error) {
	path := c.path(filePrefix, address)
	stored, err := load.Disk{}.ReadFile(path)
	digest, text, _ := strings.Cut(stored, "\n")
	if err != nil || digest != digestOf(text) {
		return "", errOffline
	}
	touch(path)
	return text, nil
}

func (c *cache) writeFile(address, text string) {
	c.write(c.path(filePrefix, address), strings.NewReader(digestOf(text)+"\n"+text))
}

func digestOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// touch marks an item as just used. If that fails, the item is only trimmed sooner.
func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

func (c *cache) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.grew.Swap(false) {
		c.trim(time.Now())
	}
	for _, t := range c.trees {
		t.release()
	}
	c.trees = nil
}
