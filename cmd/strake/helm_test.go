//go:build unix

package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/strake-dev/strake/internal/testenv"
)

func TestHelm(t *testing.T) {
	testenv.Tool(t, "helm")
	runBesideKustomize(t, "helm", func(env *testscript.Env) {
		// Each script can make a chart repository in its folder repo.
		files := http.FileServer(http.Dir(env.WorkDir + "/repo"))
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, "/stuck/") {
				<-r.Context().Done()
			}
			files.ServeHTTP(w, r)
		}))
		env.Defer(server.Close)
		env.Setenv("REPO", server.Listener.Addr().String())
	})
}
