package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/yaml"

	"github.com/strake-dev/strake/internal/testenv"
	"github.com/strake-dev/strake/internal/version"
	"github.com/strake-dev/strake/internal/yamlio"
)

// gitopsExample returns a tree with a copy of examples/gitops under gitops.
func gitopsExample(t *testing.T, archive string) string {
	t.Helper()
	dir := testenv.Tree(t, archive)
	if err := os.CopyFS(filepath.Join(dir, "gitops"), os.DirFS(filepath.Join(testenv.ModuleRoot(), "examples", "gitops"))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestVersionStartsWithKustomizes(t *testing.T) {
	for _, line := range []string{"version", "version --short"} {
		printed := runEditLine(t, "", testenv.Strake(t), line).MustSucceed(t)
		if first := regexp.MustCompile(`v?\d+(\.\d+)*[-+\w.]*`).FindString(printed); first != version.Kustomize || !strings.Contains(printed, version.Strake) {
			t.Errorf("%s: %s", line, printed)
		}
	}
	for _, format := range []string{"json", "yaml"} {
		docs, err := yamlio.ParseString(format, runEditLine(t, "", testenv.Strake(t), "version -o "+format).MustSucceed(t))
		if err != nil || docs[0].Get("version").Text() != version.Kustomize || docs[0].Get("strakeVersion").Text() != version.Strake {
			t.Errorf("%s: %v, %v", format, docs, err)
		}
	}
}

func TestCompletionKnowsTheCommands(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if script := runEditLine(t, "", testenv.Strake(t), "completion "+shell).MustSucceed(t); !strings.Contains(script, "__complete") {
			t.Errorf("%s: %s", shell, script)
		}
	}
	if got := runEditLine(t, "", testenv.Strake(t), "__complete edit set im").MustSucceed(t); !strings.HasPrefix(got, "image\t") {
		t.Error(got)
	}
}

func TestArgoCDsSequence(t *testing.T) {
	files := string(txtar.Format(editArchive(t, "files")))
	for _, start := range editArchive(t, "kustomizations").Files {
		var outputs []string
		for _, program := range []string{testenv.Tool(t, "kustomize"), testenv.Strake(t)} {
			dir := testenv.Tree(t, files+"-- kustomization.yaml --\n"+string(start.Data))
			for _, line := range []string{
				"version --short",
				"edit set nameprefix -- pr-", "edit set namesuffix -- -42",
				"edit set image app=registry.example/app:1.20 redis:7", "edit set replicas web=3",
				"edit add label --force --without-selector --include-templates app.kubernetes.io/instance:pr-42",
				"edit add label --force team:preview", "edit add annotation --force commit:1234567 owner:argo",
				"edit set namespace -- preview",
			} {
				runEditLine(t, dir, program, line).MustSucceed(t)
			}
			appendPatchAsArgoCD(t, dir)
			runEditLine(t, dir, program, "edit add component parts/debug").MustSucceed(t)
			outputs = append(outputs, testenv.Run(t, filepath.Dir(dir), program, "build", dir).MustSucceed(t))
		}
		if diff := cmp.Diff(outputs[0], outputs[1]); diff != "" {
			t.Errorf("%s: %s", start.Name, diff)
		}
	}
}

// appendPatchAsArgoCD does the one step for which Argo CD rewrites the file itself.
func appendPatchAsArgoCD(t *testing.T, dir string) {
	t.Helper()
	var fields map[string]any
	if err := yaml.Unmarshal([]byte(kustomizationText(dir)), &fields); err != nil {
		t.Fatal(err)
	}
	patches, _ := fields["patches"].([]any)
	fields["patches"] = append(patches, map[string]any{"patch": "- op: add\n  path: /spec/paused\n  value: false", "target": map[string]string{"kind": "Deployment"}})
	text, err := yaml.Marshal(fields)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "kustomization.yaml"), text, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// argoCDParts has the names that the example components rely on in Argo CD's own manifests.
const argoCDParts = `
-- kustomization.yaml --
resources: [argocd.yaml]
components: [gitops/argocd-binary, gitops/argocd-plugin]
-- argocd.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: argocd-repo-server}
spec:
  selector: {matchLabels: {app: repo-server}}
  template:
    metadata: {labels: {app: repo-server}}
    spec:
      containers: [{name: argocd-repo-server, image: argocd}]
      volumes: [{name: var-files, emptyDir: {}}, {name: plugins, emptyDir: {}}]
`

func TestArgoCDPluginCommand(t *testing.T) {
	dir := filepath.Join(gitopsExample(t, ""), "gitops")
	text, _ := os.ReadFile(filepath.Join(dir, "argocd-plugin", "plugin.yaml"))
	docs, err := yamlio.ParseString("plugin.yaml", string(text))
	if err != nil {
		t.Fatal(err)
	}
	var command []string
	for _, arg := range docs[0].At("spec", "generate", "command").Entries() {
		command = append(command, arg.Text())
	}
	app := filepath.Join(dir, "app")
	got := testenv.Run(t, app, filepath.Join(testenv.Binaries(t), command[0]), command[1:]...).MustSucceed(t)
	if diff := cmp.Diff(testenv.Run(t, app, testenv.Tool(t, "kustomize"), "build").MustSucceed(t), got); diff != "" {
		t.Error(diff)
	}
}

func TestGitOpsExamplesApply(t *testing.T) {
	for _, tool := range []string{"kubectl", "make", "sh"} {
		testenv.Tool(t, tool)
	}
	cluster, dir := testenv.Cluster(t), gitopsExample(t, argoCDParts)
	for _, script := range []string{
		"strake build gitops/app | kubectl apply -f -",
		"make -C gitops -o kustomize deploy KUSTOMIZE=strake IMG=registry.example/web:2.0",
		"strake build | kubectl apply -f -",
	} {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "KUBECONFIG="+cluster.Kubeconfig, "KUBECACHEDIR="+t.TempDir(),
			"PATH="+testenv.Binaries(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
		testenv.RunCommand(t, cmd).MustSucceed(t)
	}
	for name, want := range map[string]string{"web": `"image":"registry.example/web:2.0"`, "argocd-repo-server": `"name":"strake-plugin-`} {
		if _, stored := cluster.Do(t, http.MethodGet, "/apis/apps/v1/namespaces/default/deployments/"+name, nil); !strings.Contains(string(stored), want) {
			t.Errorf("%s lacks %s: %s", name, want, stored)
		}
	}
}
