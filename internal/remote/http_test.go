package remote

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func fileServer(t *testing.T) (url string, requests *atomic.Int64) {
	requests = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count := requests.Add(1)
		switch strings.TrimSuffix(path.Base(r.URL.Path), ".yaml") {
		case "file", "raw":
			fmt.Fprint(w, "count: ", count)
		case "page":
			fmt.Fprint(w, "\n<!DOCTYPE html>")
		case "cut":
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "kind: Half")
		case "stall":
			fmt.Fprint(w, "kind: Half")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case "silent":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestFileOrRepository(t *testing.T) {
	url, requests := fileServer(t)
	for _, c := range []struct {
		path     string
		isFile   bool
		requests int64
	}{
		{"/file", true, 1},
		{"/org/repo/file.yaml", true, 1},
		{"/org/repo//file.yaml", true, 1},
		{"/org/repo.git/plain/file", true, 1},
		{"/api/projects/1/files/a.yaml/raw?ref=main", true, 1},
		{"/org/repo/page", false, 1},
		{"/org/repo/missing", false, 1},
		{"/org/repo//folder.yaml", false, 1},
		{"/org/repo//base?ref=v1", false, 0},
		{"/org/repo.git", false, 0},
		{"/org/project/_git/repo/base", false, 0},
	} {
		requests.Store(0)
		_, err := NewFetcher(Options{CacheDir: "off"}).File(t.Context(), url+c.path)
		if c.isFile && err != nil || !c.isFile && !errors.Is(err, ErrNotAFile) || requests.Load() != c.requests {
			t.Errorf("%s: got %v in %d requests", c.path, err, requests.Load())
		}
	}
}

func TestDownloadFailures(t *testing.T) {
	url, _ := fileServer(t)
	url = strings.Replace(url, "//", "//me:hunter2@", 1)
	for name, want := range map[string]string{
		"missing": "404 Not Found", "cut": "unexpected EOF", "stall": "stopped answering", "silent": "stopped answering", "%zz": "not a valid URL",
	} {
		f := NewFetcher(Options{CacheDir: "off"})
		if want == "stopped answering" {
			f.stallTime = 100 * time.Millisecond
		}
		_, err := f.File(t.Context(), url+"/org/repo/"+name+".yaml?token=hunter2")
		wantError(t, err, want)
		if strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFilesAreFreshUnlessOffline(t *testing.T) {
	url, _ := fileServer(t)
	dir := t.TempDir()
	for i, want := range []string{"count: 1", "count: 2", "count: 2"} {
		f := NewFetcher(Options{CacheDir: dir, Offline: i == 2})
		for range 2 {
			if got, err := f.Download(t.Context(), url+"/file"); got != want {
				t.Errorf("run %d: got %q, %v", i, got, err)
			}
		}
		f.Close()
	}
	_, err := NewFetcher(Options{CacheDir: dir, Offline: true}).Download(t.Context(), url+"/other")
	wantError(t, err, "not in the cache")
}
