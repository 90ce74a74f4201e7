package compose

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strake-dev/strake/internal/testenv"
)

// The tests in this file run strake as its users do.

func build(t *testing.T, program, dir string) testenv.Outcome {
	t.Helper()
	return testenv.Run(t, dir, program, "build", "--enable-alpha-plugins", "--enable-exec", ".")
}

func expectSameFromKustomize(t *testing.T, dir, want string) {
	t.Run("under kustomize", func(t *testing.T) {
		kustomize := testenv.Tool(t, "kustomize")
		t.Setenv("PATH", testenv.Binaries(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
		expect(t, want, build(t, kustomize, dir).MustSucceed(t))
	})
}

func golden(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func composeConfig(spec string) string {
	return `-- compose.yaml --
apiVersion: strake.dev/v1alpha1
kind: Compose
metadata:
  name: c
  annotations: {config.kubernetes.io/function: "exec: {path: strake-fn}"}
spec: {` + spec + "}\n"
}

func TestExample(t *testing.T) {
	dir, want := filepath.Join(testenv.ModuleRoot(), "examples", "composition"), golden(t, "example.yaml")
	expect(t, testenv.Outcome{Stdout: want}, build(t, testenv.Strake(t), dir))
	expectSameFromKustomize(t, dir, want)

	refused := testenv.Run(t, dir, testenv.Strake(t), "build", "--enable-alpha-plugins")
	if refused.ExitCode != 1 || refused.Stdout != "" || !strings.Contains(refused.Stderr, "--enable-exec") {
		t.Errorf("without --enable-exec: %+v", refused)
	}
}

func TestPatchAndTransform(t *testing.T) {
	program, unshare := testenv.Tool(t, "function-patch-and-transform"), testenv.Tool(t, "unshare")
	// It opens a metrics port on every interface, so it gets a network of its own.
	if probe := testenv.Run(t, "", unshare, "--map-root-user", "--net", "true"); probe.ExitCode != 0 {
		testenv.Missing(t, "no network namespaces: %s", probe.Stderr)
	}
	config := composeConfig(fmt.Sprintf("functions: [{name: function-patch-and-transform, command: [%q, --map-root-user, --net, %q]}]", unshare, program))
	dir, strake := testenv.Tree(t, golden(t, "patch-and-transform.txtar")+config), testenv.Strake(t)
	want, _ := os.ReadFile(filepath.Join(dir, "want.yaml"))
	expect(t, testenv.Outcome{Stdout: string(want)}, build(t, strake, dir))
	expectSameFromKustomize(t, dir, string(want))

	t.Run("with a starting Composition", func(t *testing.T) {
		start := testenv.Run(t, dir, strake, "create", "composition", "--from-xrd", "xrd.yaml").MustSucceed(t)
		if err := os.WriteFile(filepath.Join(dir, "composition.yaml"), []byte(start), 0o600); err != nil {
			t.Fatal(err)
		}
		testenv.Run(t, dir, strake, "validate", "xrd.yaml", "composition.yaml").MustSucceed(t)
		if got := build(t, strake, dir).MustSucceed(t); !strings.Contains(got, "data:\n  composite: orders\n") {
			t.Error(got)
		}
	})
}

func TestOverlaysWorkOnComposedResources(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: [{name: v, secret: {secretName: login}}]}}"
	f := serve(t, literal)
	dir := testenv.Tree(t, `-- kustomization.yaml --
resources: [base]
namePrefix: prod-
patches: [{patch: "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: store}, spec: {priority: 1000000}}"}]
-- base/kustomization.yaml --
namespace: store
resources: [app.yaml, composition.yaml]
secretGenerator: [{name: login, literals: [password=hunter22]}]
transformers: [compose.yaml]
-- base/app.yaml --
`+app+`
-- base/composition.yaml --
`+composition("a", "App", composing("pod: "+pod)+", credentials: [{name: c, source: Secret, secretRef: {name: login, namespace: store}}]")+"\n"+
		replace(composeConfig(f.spec()), "compose.yaml", "base/compose.yaml"))
	got := build(t, testenv.Strake(t), dir).MustSucceed(t)
	for _, want := range []string{"name: prod-web\n", "priority: 1000000\n", "secretName: prod-login-"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
	expectSameFromKustomize(t, dir, got)
	for _, r := range f.requests {
		expect(t, nil, at(r.Observed.Composite.Resource, "metadata.annotations"))
		expect(t, f.requests[0].Meta.Tag, r.Meta.Tag)
	}
}

func TestFindingsPointAtTheLineToEdit(t *testing.T) {
	dir := testenv.Tree(t, `-- kustomization.yaml --
resources: [app.yaml, xrd.yaml, composition.yaml]
patches: [{path: patch.yaml}]
transformers: [compose.yaml]
-- patch.yaml --
apiVersion: example.org/v1
kind: App
metadata: {name: shop, namespace: store}
spec:
  size: 0
-- app.yaml --
`+app+"\n-- xrd.yaml --\n"+appXRD+"\n-- composition.yaml --\n"+composition("a", "App", "")+"\n"+composeConfig(serve(t, literal).spec()))
	if got := build(t, testenv.Strake(t), dir); got.ExitCode != 1 || got.Stdout != "" || !strings.Contains(got.Stderr, "patch.yaml:5:9") {
		t.Errorf("%+v", got)
	}
}

func TestOverlayEditsStepsByName(t *testing.T) {
	dir := testenv.Tree(t, golden(t, "steps.txtar"))
	want, _ := os.ReadFile(filepath.Join(dir, "want.yaml"))
	expect(t, string(want), testenv.Run(t, dir, testenv.Strake(t), "build").MustSucceed(t))
}
