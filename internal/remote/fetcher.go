// Package remote fetches the git repositories and HTTP files that kustomizations name.
//
// [ParseRepo] and [IsHTTP] tell references from local paths, and a [Fetcher] gets
// them, through a cache on disk. No error and no exported field holds a credential.
package remote

import (
	"context"
	"sync"
	"time"
)

// maxTransfers keeps a wide build from looking like an attack to a server.
const maxTransfers = 8

// Options configure a [Fetcher].
type Options struct {
	// Offline serves everything from the cache, however old, and fails on what is not there.
	Offline bool

	// CacheDir is where the cache is kept, or "off". It defaults to $STRAKE_CACHE_DIR, then to the user's cache folder.
	CacheDir string
}

// A Fetcher serves one run, in which it fetches nothing twice. It is safe for concurrent use.
type Fetcher struct {
	offline   bool
	cache     *cache
	stallTime time.Duration
	slots     chan struct{}
	prompt    sync.Mutex

	checkouts, downloads memo
}

// NewFetcher returns a Fetcher, which does no I/O until it is used.
func NewFetcher(options Options) *Fetcher {
	return &Fetcher{
		offline:   options.Offline,
		cache:     newCache(options.CacheDir),
		stallTime: time.Minute,
		slots:     make(chan struct{}, maxTransfers),
	}
}

// Close gives up the checkouts, and trims the cache if this run added to it.
func (f *Fetcher) Close() { f.cache.close() }

// A memo remembers one result for each key.
type memo struct{ results sync.Map }

type result struct {
	once      sync.Once
	text      string
	err       error
	cancelled bool
}

// once calls fetch for the first caller with key, and makes the others wait for it.
func (f *Fetcher) once(ctx context.Context, m *memo, key string, fetch func() (string, error)) (string, error) {
	for {
		entry, _ := m.results.LoadOrStore(key, new(result))
		r := entry.(*result)
		r.once.Do(func() {
			f.slots <- struct{}{}
			defer func() { <-f.slots }()
			r.text, r.err = fetch()
			r.cancelled = r.err != nil && ctx.Err() != nil
		})
		if !r.cancelled || ctx.Err() != nil {
			return r.text, r.err
		}
		m.results.CompareAndDelete(key, r) // another caller gave up, but this one has not
	}
}
