package api_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/strake-dev/strake/internal/testenv"
)

const modulePath = "github.com/strake-dev/strake"

func goOffline(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "go"), args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	return testenv.RunCommand(t, cmd).MustSucceed(t)
}

func TestLinkedPackages(t *testing.T) {
	kustomizeEngine := []string{"sigs.k8s.io/kustomize/api/krusty", "sigs.k8s.io/kustomize/api/internal/target"}
	servers := []string{"k8s.io/api", "k8s.io/apimachinery", "k8s.io/apiserver", "k8s.io/client-go", "github.com/google/cel-go", "cel.dev", "google.golang.org/grpc"}
	heavy := append([]string{
		"k8s.io", "google.golang.org/protobuf", "github.com/golang/protobuf", "github.com/gogo/protobuf", "sigs.k8s.io/kustomize/api",
		"sigs.k8s.io/kustomize/kyaml/yaml", "sigs.k8s.io/kustomize/kyaml/kio", "sigs.k8s.io/kustomize/kyaml/fn", "sigs.k8s.io/kustomize/kyaml/openapi",
	}, servers...)
	for pkg, banned := range map[string][]string{
		"./api":           heavy,
		"./cmd/strake":    heavy,
		"./cmd/strake-fn": kustomizeEngine,
		"./api/krusty":    slices.Concat(kustomizeEngine, servers),
	} {
		linked := strings.Fields(goOffline(t, testenv.ModuleRoot(), "list", "-deps", pkg))
		if !slices.Contains(linked, modulePath+"/resource") {
			t.Fatalf("%s links only %v", pkg, linked)
		}
		for _, dependency := range linked {
			if slices.ContainsFunc(banned, func(prefix string) bool { return strings.HasPrefix(dependency+"/", prefix+"/") }) {
				t.Errorf("%s links %s", pkg, dependency)
			}
		}
	}
}

// consumer names each type that a caller needs, which it could not if one were only internal.
const consumer = `
-- main.go --
package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/krusty"
	resmap "github.com/strake-dev/strake/api/krusty"
	resource "github.com/strake-dev/strake/api/krusty"
)

type files struct{ api.FileSystem }

func (f files) ReadDir(path string) ([]fs.DirEntry, error) { return f.FileSystem.ReadDir(path) }

type validator struct{}

func (validator) Validate(_ context.Context, built *api.Result) (diag.List, error) {
	return diag.List{diag.Warnf(diag.Pos{}, "saw %s", built.Resources.Resources()[0].Root().At("data", "a").Text())}, nil
}

func build(dir string) (resmap.ResMap, error) {
	return krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), dir)
}

func first(m resmap.ResMap) *resource.Resource { return m.Resources()[0] }

func main() {
	options := api.Options{FS: files{api.FromFS(os.DirFS("."))}, Validator: validator{}, Remote: &api.RemoteOptions{Offline: true, CacheDir: "off"}}
	result, err := api.Build(context.Background(), "app", options)
	fmt.Println(result.Diagnostics, err)
	m, err := build("app")
	fmt.Println(first(m).GetDataMap(), err)
}
-- app/kustomization.yaml --
configMapGenerator: [{name: web, literals: [a=b]}]
`

func TestImportFromAnotherModule(t *testing.T) {
	root, dir := testenv.ModuleRoot(), testenv.Tree(t, consumer)
	// The same requirements as here, so that nothing has to be looked up.
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(root, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	goOffline(t, dir, "mod", "edit", "-module=example.com/consumer", "-require="+modulePath+"@v0.0.0", fmt.Sprintf("-replace=%s=%s", modulePath, root))
	if got, want := goOffline(t, dir, "run", "."), "saw b <nil>\nmap[a:b] <nil>\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
