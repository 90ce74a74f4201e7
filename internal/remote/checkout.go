package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/git"
)

// Checkout returns the resolved top folder of the repository's files, which stays
// until [Fetcher.Close]. Refs to the same commit may share it, as may other runs.
func (f *Fetcher) Checkout(ctx context.Context, repo Repo) (dir string, err error) {
	repo.Path = ""
	return f.once(ctx, &f.checkouts, repo.key(repo.Ref)+repo.userinfo, func() (string, error) {
		dir, err := f.checkout(ctx, repo)
		if err != nil {
			return "", repo.explain(err)
		}
		return filepath.EvalSymlinks(dir)
	})
}

// key names what is checked out for ref.
func (r Repo) key(ref string) string {
	return fmt.Sprintf("%q %q %t", r.URL, cmp.Or(ref, "HEAD"), r.noSubmodules)
}

func (f *Fetcher) checkout(ctx context.Context, repo Repo) (string, error) {
	known, found := f.cache.lookUp(repo.key(repo.Ref))
	if found && !repo.Pinned() && !f.offline {
		object, err := f.currentObject(ctx, repo)
		if err != nil {
			return "", err
		}
		found = object == known.Object
	}
	if found {
		if dir, ok := f.cache.reuse(known); ok {
			return dir, nil
		}
	}
	if f.offline {
		return "", errOffline
	}
	tree, err := f.cache.newTree()
	if err != nil {
		return "", err
	}
	object, commit, err := f.clone(ctx, repo, tree.files())
	if err == nil {
		err = f.cache.publish(tree, object, repo.key(repo.Ref), repo.key(commit))
	}
	return tree.files(), err
}

// contact returns a git that knows the URL's credentials, but as a setting of
// its own process, so that it never writes them to disk.
func (f *Fetcher) contact(repo Repo, dir string) git.Contact {
	config := []string{"gc.auto=0", "maintenance.auto=false", "core.fsmonitor=false", "core.fsync=none", "fetch.unpackLimit=1"}
	if repo.userinfo != "" {
		scheme, rest, _ := strings.Cut(repo.URL, "://")
		host, _, _ := strings.Cut(rest, "/")
		userinfo := strings.ReplaceAll(repo.userinfo, "=", "%3D")
		config = append(config, fmt.Sprintf("url.%[1]s://%[2]s@%[3]s/.insteadOf=%[1]s://%[3]s/", scheme, userinfo, host))
	}
	// The cache may lie inside a repository of the user's, which git must not find.
	env := []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
	return git.Contact{Runner: git.Runner{Dir: dir, Config: config, Env: env}, Timeout: cmp.Or(repo.timeout, defaultTimeout), Prompt: &f.prompt}
}

// currentObject asks the server what a fetch of the ref would bring. It returns "" if there is no such ref.
func (f *Fetcher) currentObject(ctx context.Context, repo Repo) (string, error) {
	ref := cmp.Or(repo.Ref, "HEAD")
	listing, err := f.contact(repo, f.cache.dir()).Output(ctx, "ls-remote", "--", repo.URL, ref)
	if err != nil {
		return "", err
	}
	for _, prefix := range []string{"", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"} { // in git's order
		if before, _, found := strings.Cut(listing, "\t"+prefix+ref+"\n"); found {
			return before[strings.LastIndexByte(before, '\n')+1:], nil
		}
	}
	return "", nil
}

// clone fills dir. The object that the ref names is the commit, or a tag of it.
func (f *Fetcher) clone(ctx context.Context, repo Repo, dir string) (object, commit string, err error) {
	server := f.contact(repo, dir)
	local := server.Runner
	if _, err := local.Output(ctx, "init", "--quiet", "--template="); err != nil {
		return "", "", err
	}
	if _, err := server.Output(ctx, "fetch", "--quiet", "--depth=1", "--", repo.URL, cmp.Or(repo.Ref, "HEAD")); err != nil {
		return "", "", err
	}
	ids, err := local.Output(ctx, "rev-parse", "FETCH_HEAD", "FETCH_HEAD^{commit}")
	if err != nil {
		return "", "", err
	}
	object, commit, _ = strings.Cut(strings.TrimSpace(ids), "\n")
	if _, err := server.Output(ctx, "checkout", "--quiet", "--detach", commit); err != nil { // LFS may fetch here
		return "", "", err
	}
	if _, err := os.Lstat(filepath.Join(dir, ".gitmodules")); err != nil || repo.noSubmodules {
		return object, commit, nil
	}
	if _, err := local.Output(ctx, "remote", "add", "--", "origin", repo.URL); err != nil { // relative URLs start from it
		return "", "", err
	}
	_, err = server.Output(ctx, "submodule", "--quiet", "update", "--init", "--recursive")
	return object, commit, err
}

func (r Repo) explain(err error) error {
	d := cannotFetch(r.String(), r.userinfo, err)
	switch {
	case errors.Is(err, git.ErrTimeout):
		d.Message += fmt.Sprintf(" after %s", cmp.Or(r.timeout, defaultTimeout))
		return d.WithHint("to allow more time, add a query such as ?timeout=2m to the URL")
	case strings.Contains(d.Message, "find remote ref") && len(r.Ref) >= 7 && isHex(r.Ref):
		return d.WithHint("git can fetch a commit only by its full id")
	}
	return d
}

var errOffline = errors.New("it is not in the cache, and the build is offline")

// cannotFetch keeps err as a cause only where its text can hold no credential.
func cannotFetch(what, userinfo string, err error) *diag.Diagnostic {
	if known, ok := errors.AsType[*diag.Diagnostic](err); ok {
		return diag.Errorf(diag.Pos{}, "cannot fetch %s: %s", what, known.Message).WithHint("%s", known.Hint)
	}
	if reason := redactMessage(err.Error(), userinfo); reason != err.Error() {
		err = errors.New(reason)
	}
	d := diag.Errorf(diag.Pos{}, "cannot fetch %s: %w", what, err)
	if errors.Is(err, errOffline) {
		d.Hint = "build once without --offline"
	}
	return d
}
