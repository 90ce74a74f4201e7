package build

import (
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// A Cache keeps parsed files. Reuse is safe because the key is a file's name and
// whole text, which the caller has just read for itself, and because trees never
// change. So no entry is ever stale, and none can reach a build that could not have read it.
type Cache struct {
	mu    sync.Mutex
	limit int

	// When young has grown to half the limit it becomes old, and what old held is let go.
	young, old map[cacheKey]*cacheEntry
	weight     int // of young
}

type cacheKey struct {
	name, text string
	inline     diag.Pos // where the text stands, if it is a string in another file
}

type cacheEntry struct {
	once sync.Once
	docs []*tree.Node
	err  error
}

// NewCache returns a cache that holds about limit bytes at most.
func NewCache(limit int) *Cache {
	return &Cache{limit: limit, young: map[cacheKey]*cacheEntry{}}
}

func (c *Cache) parse(file *diag.File) ([]*tree.Node, error) {
	e := c.entry(cacheKey{name: file.Name, text: file.Text}, len(file.Text))
	e.once.Do(func() { e.docs, e.err = yamlio.Parse(file) })
	return e.docs, e.err
}

func (c *Cache) parseInline(text *tree.Node) ([]*tree.Node, error) {
	e := c.entry(cacheKey{text: text.Value, inline: text.Pos}, len(text.Value))
	e.once.Do(func() { e.docs, e.err = yamlio.ParseInline(text) })
	return e.docs, e.err
}

func (c *Cache) entry(key cacheKey, size int) *cacheEntry {
	const bytesPerTextByte, bytesPerEntry = 10, 512
	weight := bytesPerTextByte*size + bytesPerEntry
	if weight > c.limit/2 {
		return &cacheEntry{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.young[key]
	if e != nil {
		return e
	}
	if e = c.old[key]; e == nil {
		e = &cacheEntry{}
	}
	if c.weight += weight; c.weight > c.limit/2 {
		c.young, c.old, c.weight = map[cacheKey]*cacheEntry{}, c.young, weight
	}
	c.young[key] = e
	return e
}
