package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/strake-dev/strake/internal/load"
)

// ErrNotAFile says that an http(s) reference should be tried as a repository.
var ErrNotAFile = errors.New("the URL does not name a file")

var errStalled = errors.New("the server stopped answering")

// File is [Fetcher.Download] for a place where a repository may stand too, as under
// resources. If address should be tried as one, the error matches [ErrNotAFile].
func (f *Fetcher) File(ctx context.Context, address string) (string, error) {
	repo, ok, err := ParseRepo(address)
	if err != nil && hasRepoMarker(address) && !hasManifestName(address) {
		return "", err
	}
	if !ok || hasManifestName(address) && !hasRepoMarker(address) {
		return f.Download(ctx, address)
	}
	if !hasManifestName(address) && (isPlainlyRepo(address) || f.hasCommit(repo)) {
		return "", ErrNotAFile
	}
	text, err := f.Download(ctx, address)
	switch isPage := strings.HasPrefix(strings.TrimLeft(text, "\uFEFF \t\r\n"), "<"); {
	case ctx.Err() != nil || errors.Is(err, errStalled):
		return "", err
	case err != nil || isPage:
		return "", ErrNotAFile
	}
	return text, nil
}

func (f *Fetcher) hasCommit(repo Repo) bool {
	_, found := f.cache.lookUp(repo.key(repo.Ref))
	return found && repo.Pinned()
}

// splitAddress returns the host, the path from its first slash, and the query of an http(s) URL.
func splitAddress(address string) (host, urlPath, query string) {
	location, query, _ := strings.Cut(address, "?")
	_, location = cutScheme(location)
	host, urlPath, _ = strings.Cut(location, "/")
	return host[strings.LastIndexByte(host, '@')+1:], "/" + urlPath, query
}

func hasManifestName(address string) bool {
	_, urlPath, _ := splitAddress(address)
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(urlPath)))
}

func hasRepoMarker(address string) bool {
	_, urlPath, _ := splitAddress(address)
	return strings.Contains(urlPath[1:], "//") || strings.Contains(urlPath, "/_git/") || strings.Contains(urlPath+"/", ".git/")
}

// isPlainlyRepo saves the request that would only bring a web page.
func isPlainlyRepo(address string) bool {
	host, urlPath, query := splitAddress(address)
	parameters, _ := url.ParseQuery(query)
	for key := range parameters {
		if !isGitParameter(key) {
			return false
		}
	}
	servesFiles := slices.ContainsFunc(strings.Split(urlPath, "/"), func(segment string) bool {
		return slices.Contains([]string{"raw", "plain", "releases", "files"}, segment)
	})
	return !servesFiles && (hasRepoMarker(address) || strings.EqualFold(host, "github.com"))
}

// Download returns the content at an http(s) URL that can only be a file, such as a patch or a generator's input.
// It always asks the server, and keeps a copy for offline runs.
func (f *Fetcher) Download(ctx context.Context, address string) (string, error) {
	public, userinfo := cutUserinfo(address)
	return f.once(ctx, &f.downloads, address, func() (text string, err error) {
		if f.offline {
			text, err = f.cache.readFile(public)
		} else if text, err = f.get(ctx, address); err == nil {
			f.cache.writeFile(public, text)
		}
		if err != nil {
			return "", cannotFetch(Redact(address), userinfo, err)
		}
		return text, nil
	})
}

func (f *Fetcher) get(ctx context.Context, address string) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(f.stallTime, func() { cancel(errStalled) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", errors.New("it is not a valid URL") // the parser would quote it
	}
	response, err := http.DefaultClient.Do(request)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return "", urlErr.Err
	} else if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if status := response.StatusCode; status/100 != 2 {
		return "", fmt.Errorf("the server answered %d %s", status, http.StatusText(status))
	}
	return load.ReadAll(progress{response.Body, func() { watchdog.Reset(f.stallTime) }}, response.ContentLength)
}

// A progress reports each read.
type progress struct {
	io.Reader
	report func()
}

func (p progress) Read(buf []byte) (int, error) {
	p.report()
	return p.Reader.Read(buf)
}
