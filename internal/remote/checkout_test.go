package remote

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/strake-dev/strake/internal/git/gittest"
	"github.com/strake-dev/strake/internal/parallel"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

// A site is a git server with the repository org/app, and a cache.
type site struct {
	t        *testing.T
	root     string
	repo     gittest.Repo
	server   *httptest.Server
	options  Options
	requests atomic.Int64

	interceptor atomic.Pointer[interceptor]
}

// An interceptor answers a request in the server's place by returning true.
type interceptor func(http.ResponseWriter, *http.Request) bool

func (s *site) intercept(with interceptor) { s.interceptor.Store(&with) }

func newSite(t *testing.T) *site {
	gittest.Isolate(t)
	s := &site{t: t, root: t.TempDir(), options: Options{CacheDir: t.TempDir()}}
	s.repo = gittest.Init(t, filepath.Join(s.root, "org/app"), "-- version --\none\n")
	backend := gittest.Handler(t, s.root)
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			s.requests.Add(1)
		}
		if intercept := s.interceptor.Load(); intercept == nil || !(*intercept)(w, r) {
			backend.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.server.Close)
	return s
}

func (s *site) parse(query string) Repo {
	repo, _, err := ParseRepo(s.server.URL + "/org/app" + query)
	must(s.t, err)
	return repo
}

// run is one build, which returns the checkout's version file.
func (s *site) run(repo Repo) (version, dir string, err error) {
	f := NewFetcher(s.options)
	defer f.Close()
	if dir, err = f.Checkout(s.t.Context(), repo); err != nil {
		return "", "", err
	}
	text, err := os.ReadFile(filepath.Join(dir, "version"))
	return strings.TrimSpace(string(text)), dir, err
}

func (s *site) expect(query, want string, requests int64) (dir string) {
	s.t.Helper()
	s.requests.Store(0)
	got, dir, err := s.run(s.parse(query))
	if got != want || err != nil || s.requests.Load() != requests {
		s.t.Fatalf("%q: got %q, %v in %d requests; want %q in %d", query, got, err, s.requests.Load(), want, requests)
	}
	return dir
}

func (s *site) items(prefix string) []string {
	paths, _ := filepath.Glob(filepath.Join(s.options.CacheDir, "remote", prefix+"*"))
	return paths
}

func TestRefsAreNeverStale(t *testing.T) {
	s := newSite(t)
	first := s.repo.Git("rev-parse", "HEAD")
	s.repo.Git("tag", "-a", "-m", "stable", "stable")
	s.repo.Git("branch", "a/main") // ls-remote lists it too, and first
	queries := []string{"", "?ref=main", "?ref=stable", "?ref=refs/heads/main"}
	for _, query := range queries {
		if fetched := s.expect(query, "one", 1); s.expect(query, "one", 1) != fetched {
			t.Errorf("%q was fetched again", query)
		}
	}
	s.repo.Commit("-- version --\ntwo\n")
	s.repo.Git("tag", "-f", "stable")
	for _, query := range queries {
		s.expect(query, "two", 2)
	}
	s.expect("?ref="+first, "one", 0)

	s.repo.Git("tag", "main", first) // a tag wins over a branch
	s.expect("?ref=main", "one", 2)
	s.repo.Git("tag", "-d", "stable")
	_, _, err := s.run(s.parse("?ref=stable"))
	wantError(t, err, "stable")
	_, _, err = s.run(s.parse("?ref=" + first[:8]))
	wantError(t, err, "full id")
}

func TestOffline(t *testing.T) {
	s := newSite(t)
	s.expect("?ref=main", "one", 1)
	s.repo.Commit("-- version --\ntwo\n")
	s.server.Close()
	_, _, err := s.run(s.parse("?ref=main"))
	wantError(t, err, "cannot fetch")

	s.options.Offline = true
	s.expect("?ref=main", "one", 0)
	_, _, err = s.run(s.parse("?ref=other"))
	wantError(t, err, "not in the cache")
}

func TestEachRefIsFetchedOnceAndInParallel(t *testing.T) {
	s := newSite(t)
	both := make(chan struct{})
	var arrived atomic.Int64
	s.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if arrived.Add(1) == 2 {
			close(both)
		}
		select {
		case <-both:
		case <-r.Context().Done():
		}
		return false
	})
	f := NewFetcher(s.options)
	defer f.Close()
	must(t, parallel.Workers(20, 20, func(i int) error {
		_, err := f.Checkout(t.Context(), s.parse("/"+strings.Repeat("a", i)+[]string{"", "?ref=main"}[i%2]))
		return err
	}))
	if got := s.requests.Load(); got != 2 {
		t.Errorf("%d fetches", got)
	}
}

func TestFailingAndSlowServers(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"503":                   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"cannot fetch":          func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"timed out after 900ms": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, // so git's helper must die too
	} {
		s := newSite(t)
		s.intercept(func(w http.ResponseWriter, r *http.Request) bool { handler(w, r); return true })
		query := ""
		if limit, hangs := strings.CutPrefix(want, "timed out after "); hangs {
			query = "?timeout=" + limit
		}
		_, _, err := s.run(s.parse(query))
		wantError(t, err, want)
		if left := s.items(""); len(left) > 0 {
			t.Errorf("%s: left %v", want, left)
		}
	}
}

func TestOneCallerGivingUpFailsNoOther(t *testing.T) {
	s := newSite(t)
	f := NewFetcher(s.options)
	defer f.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := f.Checkout(ctx, s.parse("")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	_, err := f.Checkout(t.Context(), s.parse(""))
	must(t, err)
}

func TestCredentialsReachOnlyTheServer(t *testing.T) {
	s := newSite(t)
	gittest.Init(t, filepath.Join(s.root, "org/lib"), "-- file --\n")
	s.repo.Git("submodule", "add", "../lib")
	s.repo.Commit("")
	checkCache := func() {
		_ = filepath.WalkDir(s.options.CacheDir, func(path string, _ fs.DirEntry, _ error) error {
			if text, _ := os.ReadFile(path); strings.Contains(path+string(text), "hunter2") {
				t.Errorf("the password is in %s", path)
			}
			return nil
		})
	}
	s.intercept(func(w http.ResponseWriter, r *http.Request) bool {
		checkCache() // as a kill at this moment would leave it
		_, password, _ := r.BasicAuth()
		if password != "hunter2=@" {
			w.Header().Set("WWW-Authenticate", "Basic")
			http.Error(w, "wrong password "+password, http.StatusUnauthorized)
		}
		return password != "hunter2=@"
	})
	for password, works := range map[string]bool{"hunter2=%40": true, "hunter2": false} {
		repo, _, _ := ParseRepo(strings.Replace(s.server.URL, "//", "//me:"+password+"@", 1) + "/org/app")
		_, dir, err := s.run(repo)
		if works {
			must(t, err)
			_, err = os.Stat(filepath.Join(dir, "lib/file"))
			must(t, err)
		} else if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
	checkCache()
}

func TestDamagedCacheIsFetchedAgain(t *testing.T) {
	s := newSite(t)
	pin := "?ref=" + s.repo.Git("rev-parse", "HEAD")
	dir := s.expect(pin, "one", 1)
	for _, damage := range []func() error{
		func() error { return os.WriteFile(filepath.Join(dir, "version"), []byte("two\n"), 0o666) },
		func() error { return os.Remove(filepath.Join(dir, "version")) },
		func() error { return os.Mkdir(filepath.Join(dir, "charts"), 0o777) },
		func() error { return os.Truncate(s.items(recordPrefix)[0], 10) },
		func() error { return os.RemoveAll(s.options.CacheDir) },
	} {
		s.expect(pin, "one", 0)
		must(t, damage())
		dir = s.expect(pin, "one", 1)
	}
}

func TestWithoutACache(t *testing.T) {
	s := newSite(t)
	for _, s.options.CacheDir = range []string{"off", filepath.Join(s.repo.Dir, "version", "not a folder")} {
		if _, err := os.Stat(s.expect("", "one", 1)); err == nil {
			t.Error("the checkout was left behind")
		}
	}
}

func TestCacheIsPrivate(t *testing.T) {
	s := newSite(t)
	dir := filepath.Join(s.options.CacheDir, "remote")
	must(t, os.Mkdir(dir, 0o755))
	s.expect("", "one", 1)
	if info, _ := os.Stat(dir); info.Mode().Perm() != 0o700 {
		t.Errorf("its mode is %v", info.Mode())
	}
}

func TestHookEnvironmentIsIgnored(t *testing.T) {
	s := newSite(t)
	users := gittest.Init(t, t.TempDir(), "-- theirs --\n")
	t.Setenv("GIT_DIR", filepath.Join(users.Dir, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(users.Dir, ".git/index"))
	s.expect("", "one", 1)
	if status := users.Git("status", "--short", "--branch"); status != "## main" {
		t.Error(status)
	}
}

func TestTrim(t *testing.T) {
	s := newSite(t)
	var pins, trees []string
	for i := range 4 {
		pins = append(pins, "?ref="+s.repo.Commit(""))
		trees = append(trees, filepath.Dir(s.expect(pins[i], "one", 1)))
	}
	user := NewFetcher(s.options)
	_, err := user.Checkout(t.Context(), s.parse(pins[0]))
	must(t, err)
	abandoned := filepath.Join(filepath.Dir(trees[0]), treePrefix+"abandoned")
	must(t, os.Mkdir(abandoned, 0o700))
	for i, tree := range append(trees, abandoned) {
		must(t, os.Chtimes(tree, time.Time{}, time.Now().Add(time.Duration(i-9)*time.Hour)))
	}

	c := newCache(s.options.CacheDir)
	known, _ := c.lookUp(s.parse("").key(pins[0][len("?ref="):]))
	c.maxSize = 2 * known.Size
	c.trim(time.Now())
	if got := s.items(""); len(got) != 6 {
		t.Errorf("want the two newest trees and the one in use, each with its record; got %v", got)
	}
	user.Close()
	for _, i := range []int{0, 2, 3} {
		s.expect(pins[i], "one", 0)
	}
	c.trim(time.Now().Add(maxIdleTime + time.Hour))
	if got := s.items(""); len(got) > 0 {
		t.Errorf("idle items are left: %v", got)
	}
}
