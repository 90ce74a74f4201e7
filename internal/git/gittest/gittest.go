// Package gittest makes real git repositories for tests, and serves them on loopback.
package gittest

import (
	"net/http"
	"net/http/cgi"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/strake-dev/strake/internal/testenv"
)

const config = `[user]
name = test
email = test@example.com
[init]
defaultBranch = main
[protocol "file"]
allow = always
[uploadpack]
allowAnySHA1InWant = true
`

// Isolate keeps the user's git settings from this test and the programs that it starts.
func Isolate(t testing.TB) {
	t.Helper()
	testenv.Tool(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(testenv.Tree(t, "-- config --\n"+config), "config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_TERMINAL_PROMPT", "0")
}

// A Repo is a repository with a work tree.
type Repo struct {
	Dir string // resolved
	t   testing.TB
}

// Init makes a repository in dir, whose first commit has the files of a txtar archive. Call [Isolate] first.
func Init(t testing.TB, dir, archive string) Repo {
	t.Helper()
	testenv.Run(t, "", "git", "init", dir).MustSucceed(t)
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		t.Fatal(err)
	}
	r := Repo{dir, t}
	r.Commit(archive)
	return r
}

// Git runs a command that must succeed, and returns its trimmed output.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	return strings.TrimSpace(testenv.Run(r.t, r.Dir, "git", args...).MustSucceed(r.t))
}

// Write adds or replaces the files of a txtar archive.
func (r Repo) Write(archive string) {
	r.t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(r.Dir, file.Name)
		_ = os.MkdirAll(filepath.Dir(path), 0o777) // the write reports it
		if err := os.WriteFile(path, file.Data, 0o666); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes an archive, commits the whole work tree, and returns the commit's id.
func (r Repo) Commit(archive string) string {
	r.t.Helper()
	r.Write(archive)
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--message", "change")
	return r.Git("rev-parse", "HEAD")
}

// Handler serves the repositories under root with git's smart HTTP protocol.
func Handler(t testing.TB, root string) http.Handler {
	t.Helper()
	return &cgi.Handler{
		Path:       testenv.Tool(t, "git"),
		Args:       []string{"http-backend"},
		Env:        []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
		InheritEnv: []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"},
		Stderr:     t.Output(),
	}
}
