// Package remote fetches the git repositories and HTTP files that kustomizations name.
//
// [ParseRepo] and [IsHTTP] tell references from local paths, and a [Fetcher] gets them.
// No error and no exported field holds a credential.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"

	"github.com/strake-dev/strake/internal/git"
	"github.com/strake-dev/strake/internal/load"
)

// ErrNotAFile says that an http(s) reference should be tried as a repository.
var ErrNotAFile = errors.New("the URL does not name a file")

// Options configure a [Fetcher].
type Options struct {
	Offline  bool   // serve everything from the cache, however old
	CacheDir string // "" for the user's cache
}

// A Fetcher serves one run, and is safe for concurrent use.
type Fetcher struct {
	options Options
	mu      sync.Mutex
	dirs    map[Repo]string
}

// NewFetcher returns a Fetcher, which does no I/O until it is used.
func NewFetcher(options Options) *Fetcher {
	return &Fetcher{options: options, dirs: map[Repo]string{}}
}

// Checkout returns the resolved top folder of the repository's files, which stays until [Fetcher.Close].
func (f *Fetcher) Checkout(ctx context.Context, repo Repo) (dir string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	repo.Path = ""
	if dir, ok := f.dirs[repo]; ok {
		return filepath.EvalSymlinks(dir)
	}
	if dir, err = os.MkdirTemp("", "strake-"); err != nil {
		return "", err
	}
	for _, args := range [][]string{{"init"}, {"fetch", "--depth=1", "--", repo.URL, cmp.Or(repo.Ref, "HEAD")}, {"checkout", "FETCH_HEAD"}} {
		if _, err := (git.Runner{Dir: dir}).Output(ctx, args...); err != nil {
			os.RemoveAll(dir)
			return "", err
		}
	}
	f.dirs[repo] = dir
	return filepath.EvalSymlinks(dir)
}

// File is [Fetcher.Download] for a place where a repository may stand too, as under
// resources. If address should be tried as one, the error matches [ErrNotAFile].
func (f *Fetcher) File(ctx context.Context, address string) (string, error) {
	text, err := f.Download(ctx, address)
	if _, ok, _ := ParseRepo(address); ok && err != nil {
		return "", ErrNotAFile
	}
	return text, err
}

// Download returns the content at an http(s) URL that can only be a file, such as a patch or a generator's input.
func (f *Fetcher) Download(ctx context.Context, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return "", fmt.Errorf("cannot fetch %s: %s", Redact(address), response.Status)
	}
	return load.ReadAll(response.Body, response.ContentLength)
}

// Close gives up the checkouts.
func (f *Fetcher) Close() {
	for _, dir := range f.dirs {
		os.RemoveAll(dir)
	}
}
