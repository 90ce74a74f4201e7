//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/internal/git/gittest"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/testenv"
)

const remoteApp = `
-- kustomization.yaml --
resources: [base]
-- base/kustomization.yaml --
resources: [account.yaml]
configMapGenerator: [{name: version, files: [version]}]
-- base/account.yaml --
{apiVersion: v1, kind: ServiceAccount, metadata: {name: runner}}
-- base/version --
one
-- overlays/prod/kustomization.yaml --
resources: [../../base, ../../vendor/lib]
namePrefix: prod-
-- component/kustomization.yaml --
{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, nameSuffix: -c}
-- escape/kustomization.yaml --
resources: [../../..]
-- patch.yaml --
{apiVersion: v1, kind: ServiceAccount, metadata: {name: runner}, automountServiceAccountToken: false}
-- page.html --
<html></html>
`

// A gitHost serves org/app, with the submodule org/lib, over HTTP and a stand-in for ssh. Its work tree is under /files.
type gitHost struct {
	root, url string
	app       gittest.Repo
	server    *httptest.Server
	stall     atomic.Pointer[func(*http.Request)] // if set, it takes the requests for objects
}

func newGitHost(t testing.TB) *gitHost {
	testenv.Strake(t) // before the environment changes
	gittest.Isolate(t)
	t.Setenv("STRAKE_CACHE_DIR", t.TempDir())
	h := &gitHost{root: t.TempDir()}
	gittest.Init(t, filepath.Join(h.root, "org/lib"), "-- kustomization.yaml --\nsecretGenerator: [{name: lib}]\n")
	h.app = gittest.Init(t, filepath.Join(h.root, "org/app"), remoteApp)
	h.app.Git("submodule", "add", "../lib", "vendor/lib")
	h.app.Commit("")
	for _, name := range []string{"org/app.git", "org/_git/app"} {
		testenv.Run(t, h.root, "sh", "-c", `mkdir -p "${1%/*}" && ln -s "$PWD/org/app" "$1"`, "sh", name).MustSucceed(t)
	}
	testenv.Run(t, h.root, "ln", "-s", "../lib", "org/_git/lib").MustSucceed(t)

	// It runs the command that git asks for, its last argument, on this machine.
	t.Setenv("GIT_SSH_COMMAND", fmt.Sprintf(`f() { for last; do :; done; cd '%s' && eval "git ${last#git-}"; }; f`, h.root))
	t.Setenv("GIT_SSH_VARIANT", "ssh")

	mux, backend := http.NewServeMux(), gittest.Handler(t, h.root)
	mux.Handle("/files/", http.StripPrefix("/files/", http.FileServer(http.Dir(h.app.Dir))))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if stall := h.stall.Load(); stall != nil && r.Method == http.MethodPost {
			(*stall)(r)
			return
		}
		backend.ServeHTTP(w, r)
	})
	h.server = httptest.NewServer(mux)
	t.Cleanup(h.server.Close)
	h.url = h.server.URL
	return h
}

func (h *gitHost) overlay(t testing.TB, text string) string {
	return testenv.Tree(t, "-- kustomization.yaml --\n"+strings.NewReplacer("$HTTP", h.url, "$ROOT", h.root).Replace(text))
}

// stallFetches makes each fetch hang until its client has gone, and reports both moments.
func (h *gitHost) stallFetches() (arrived, gone chan bool) {
	arrived, gone = make(chan bool, 8), make(chan bool, 8)
	h.stall.Store(new(func(r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // the server watches the connection only after the body
		arrived <- true
		<-r.Context().Done()
		gone <- true
	}))
	return arrived, gone
}

func TestRemoteMatchesKustomize(t *testing.T) {
	kustomize, h := testenv.Tool(t, "kustomize"), newGitHost(t)
	first := h.app.Git("rev-parse", "HEAD")
	h.app.Git("tag", "-a", "-m", "v1", "v1")
	h.app.Git("branch", "release/1")
	h.app.Commit("-- base/version --\ntwo\n-- outer/kustomization.yaml --\nresources: ['" + h.url + "/org/app?ref=main']\nnamePrefix: o-\n" +
		"-- twin/kustomization.yaml --\nresources: ['" + h.url + "/org/app/base?ref=" + first + "']\nnamePrefix: t-\n")

	cases := map[string]bool{ // whether each builds
		"resources: ['$HTTP/org/app//overlays/prod?submodules=false']": false,
		"resources: ['$HTTP/org/app//escape']":                         false,
		"resources: ['$HTTP/org/app//missing']":                        false,
		"resources: ['$HTTP/org/app//patch.yaml']":                     false,
		"resources: ['$HTTP/org/app?ref=missing']":                     false,
		"resources: ['$HTTP/files/base/missing.yaml']":                 false,

		"resources: ['$HTTP/files/base/account.yaml']\npatches: [{path: '$HTTP/files/patch.yaml'}]":    true,
		"configMapGenerator: [{name: page, files: ['$HTTP/files/page.html']}]":                         true,
		"resources: ['$HTTP/org/app/base?ref=v1', '$HTTP/org/app/twin']":                               true,
		"resources: ['$HTTP/org/app/base']\ncomponents: ['$HTTP/org/app/component?ref=" + first + "']": true,
	}
	for _, reference := range []string{
		"file://$ROOT/org/app//overlays/prod?ref=v1",
		"file://$ROOT/org/app.git/base?ref=" + first,
		"$HTTP/org/app/overlays/prod?ref=release/1&timeout=90",
		"$HTTP/org/app.git//base/?version=v1&submodules=false",
		"$HTTP/org/_git/app/base?ref=refs/tags/v1&timeout=1m30s",
		"git::$HTTP/org/app//base?ref=" + first,
		"git@localhost:org/app/overlays/prod?ref=v1",
		"git@localhost:$ROOT/org/app//base",
		"ssh://git@localhost:2222$ROOT/org/app.git/base?ref=main",
	} {
		cases["resources: ['"+reference+"']"] = true
	}
	for text, builds := range cases {
		dir := h.overlay(t, text+"\nbuildMetadata: [originAnnotations, transformerAnnotations]\n")
		want := testenv.Run(t, dir, kustomize, "build")
		if (want.ExitCode == 0) != builds {
			t.Errorf("%s: kustomize: %+v", text, want)
		}
		for _, cache := range []string{"first", "second"} {
			got := testenv.Run(t, dir, testenv.Strake(t), "build")
			if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" || got.ExitCode != want.ExitCode {
				t.Errorf("%s, %s run: %s%s", text, cache, got.Stderr, diff)
			}
		}
	}

	target := h.url + "/org/app//overlays/prod?ref=v1"
	want := testenv.Run(t, "", kustomize, "build", target).MustSucceed(t)
	if diff := cmp.Diff(want, testenv.Run(t, "", testenv.Strake(t), "build", target).MustSucceed(t)); diff != "" {
		t.Errorf("as the target: %s", diff)
	}
	editWithBoth(t, "", "create --resources "+target, "edit add component "+h.url+"/org/app/component", "edit add resource "+h.url+"/org/app/missing")
}

func TestRemoteOffline(t *testing.T) {
	h := newGitHost(t)
	dir := h.overlay(t, "resources: ['$HTTP/org/app/base?ref=main']\npatches: [{path: '$HTTP/files/patch.yaml'}]")
	pinned := h.overlay(t, "resources: ['$HTTP/org/app/base?ref="+h.app.Git("rev-parse", "HEAD")+"']")
	if got := testenv.Run(t, dir, testenv.Strake(t), "build", "--offline"); !strings.Contains(got.Stderr, "kustomization.yaml:1:13: error: cannot fetch") {
		t.Errorf("with a cold cache: %+v", got)
	}
	want := testenv.Run(t, dir, testenv.Strake(t), "build").MustSucceed(t)
	h.server.Close()
	if got := testenv.Run(t, dir, testenv.Strake(t), "build"); got.ExitCode != 1 || got.Stdout != "" {
		t.Errorf("a branch was served unchecked: %+v", got)
	}
	if got := testenv.Run(t, dir, testenv.Strake(t), "build", "--offline").MustSucceed(t); got != want {
		t.Error(got)
	}
	testenv.Run(t, pinned, testenv.Strake(t), "build").MustSucceed(t)
}

func TestRemoteShowsNoCredential(t *testing.T) {
	h := newGitHost(t)
	h.url = strings.Replace(h.url, "//", "//me:hunter2@", 1)
	for _, reference := range []string{"$HTTP/org/missing", "$HTTP/org/app/missing", "$HTTP/org/app/escape", "$HTTP/files/missing.yaml?token=hunter2", "$HTTP/org/app//.."} {
		got := testenv.Run(t, h.overlay(t, "resources:\n- "+reference), testenv.Strake(t), "build")
		if got.ExitCode != 1 || strings.Contains(got.Stderr, "hunter2") {
			t.Errorf("%s: %+v", reference, got)
		}
	}
	for _, reference := range []string{"$HTTP/org/app/base", "$HTTP/files/base/account.yaml"} {
		dir := h.overlay(t, "buildMetadata: [originAnnotations]\nresources:\n- "+reference)
		if got := testenv.Run(t, dir, testenv.Strake(t), "build").MustSucceed(t); strings.Contains(got, "hunter2") {
			t.Errorf("%s: the origin shows the password:\n%s", reference, got)
		}
	}
}

func TestRemoteSurvivesKill(t *testing.T) {
	h := newGitHost(t)
	dir := h.overlay(t, "resources: ['$HTTP/org/app/overlays/prod']")
	arrived, gone := h.stallFetches()
	build := exec.Command(testenv.Strake(t), "build", dir)
	build.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // with no terminal, as on a server
	if err := build.Start(); err != nil {
		t.Fatal(err)
	}
	<-arrived
	_ = build.Process.Kill()
	_ = build.Wait()
	<-gone // git died with it

	slow := testenv.Run(t, h.overlay(t, "resources: ['$HTTP/org/app?timeout=1']"), testenv.Strake(t), "build")
	if slow.ExitCode != 1 || !strings.Contains(slow.Stderr, "timed out after 1s") {
		t.Errorf("with a slow server: %+v", slow)
	}

	h.stall.Store(nil)
	t.Run("then many runs at once, some killed", func(t *testing.T) {
		want := testenv.Run(t, dir, "env", "STRAKE_CACHE_DIR=off", testenv.Strake(t), "build").MustSucceed(t)
		err := parallel.Workers(6, 24, func(i int) error {
			build := exec.Command(testenv.Strake(t), "build", dir)
			if i%2 == 0 && build.Start() == nil {
				time.Sleep(time.Duration(i*i) * time.Millisecond)
				_ = build.Process.Kill()
				_ = build.Wait()
			} else if got, err := build.CombinedOutput(); string(got) != want {
				return fmt.Errorf("run %d: %w\n%s", i, err, got)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func BenchmarkTwentyRemoteBases(b *testing.B) {
	h := newGitHost(b)
	var bases, overlay strings.Builder
	for i := range 20 {
		fmt.Fprintf(&bases, "-- apps/%d/kustomization.yaml --\nresources: [../../base]\nnamePrefix: app%d-\n", i, i)
		fmt.Fprintf(&overlay, "- $HTTP/org/app//apps/%d?ref=main\n", i)
	}
	h.app.Git("rm", "-f", "vendor/lib", ".gitmodules")
	h.app.Commit(bases.String())
	dir := h.overlay(b, "resources:\n"+overlay.String())
	want := testenv.Run(b, dir, testenv.Tool(b, "kustomize"), "build").MustSucceed(b)
	for _, c := range []struct {
		name, program string
		cold          bool
	}{{"kustomize", "kustomize", false}, {"cold", testenv.Strake(b), true}, {"warm", testenv.Strake(b), false}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if c.cold {
					os.RemoveAll(os.Getenv("STRAKE_CACHE_DIR"))
				}
				if got := testenv.Run(b, dir, c.program, "build").MustSucceed(b); got != want {
					b.Fatal(got)
				}
			}
		})
	}
}
