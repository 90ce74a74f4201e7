package prune

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/strake-dev/strake/internal/testenv"
)

func example() string { return filepath.Join(testenv.ModuleRoot(), "examples", "prune") }

func buildExample(t *testing.T) string {
	t.Helper()
	return testenv.Run(t, example(), testenv.Strake(t), "build", "--validate=strict", ".").MustSucceed(t)
}

// editedExample returns a copy of the example with some text of one file replaced.
func editedExample(t *testing.T, file, old, replacement string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(example())); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(dir, file))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, file), []byte(strings.Replace(string(text), old, replacement, 1)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestUnderStrake(t *testing.T) {
	if out := buildExample(t); strings.Contains(out, " x-") || !strings.Contains(out, "maximum: 1000000\n") {
		t.Errorf("got:\n%s", out)
	}

	broken := testenv.Run(t, editedExample(t, "crd.yaml", "1000000", "plenty"), testenv.Strake(t), "build", ".")
	if broken.ExitCode != 1 || broken.Stdout != "" || !strings.Contains(broken.Stderr, "crd.yaml:28:26: error") {
		t.Errorf("a mistyped keyword gave %+v", broken)
	}
}

func TestUnderKustomize(t *testing.T) {
	kustomize := testenv.Tool(t, "kustomize")
	t.Setenv("PATH", testenv.Binaries(t)+string(filepath.ListSeparator)+os.Getenv("PATH"))
	dir := editedExample(t, "prune.yaml", "  name: prune\n",
		"  name: prune\n  annotations:\n    config.kubernetes.io/function: |\n      exec: {path: strake-fn}\n")
	got := testenv.Run(t, dir, kustomize, "build", "--enable-alpha-plugins", "--enable-exec", ".").MustSucceed(t)
	if diff := cmp.Diff(buildExample(t), got); diff != "" {
		t.Error(diff)
	}
}

func TestServerStoresWhatIsLeft(t *testing.T) {
	const path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	server, pruned := testenv.Cluster(t), parse(t, buildExample(t))
	text, err := os.ReadFile(filepath.Join(example(), "crd.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	written := parse(t, string(text))
	if status, answer := server.Do(t, http.MethodPost, path+testenv.DryRun, written); status != http.StatusBadRequest {
		t.Errorf("before pruning, the server says %s", answer)
	}
	server.MustDo(t, http.MethodPost, path+testenv.DryRun, pruned)

	var stored struct {
		Spec struct {
			Versions any `json:"versions"`
		} `json:"spec"`
	}
	_, answer := server.Do(t, http.MethodPost, path+"?fieldValidation=Ignore", written)
	if err := kubejson.Unmarshal(answer, &stored); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(stored.Spec.Versions, pruned.Root().At("spec", "versions").Interface()); diff != "" {
		t.Error(diff)
	}
}
