package main

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/strake-dev/strake/internal/testenv"
)

func editArchive(t testing.TB, name string) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", "edit", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// runEditLine runs a line of arguments, in which double quotes hold spaces.
func runEditLine(t testing.TB, dir, program, line string) testenv.Outcome {
	t.Helper()
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma = ' '
	args, err := reader.Read()
	if err != nil {
		t.Fatal(err)
	}
	return testenv.Run(t, dir, program, args...)
}

func kustomizationText(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, "kustomization.yaml"))
	return string(text)
}

// editWithBoth gives each program a copy of the files. They must agree on each line's
// success, and kustomize must build the same from both. It returns strake's copy.
func editWithBoth(t *testing.T, files string, lines ...string) (dir string) {
	t.Helper()
	kustomize, ours, theirs := testenv.Tool(t, "kustomize"), testenv.Tree(t, files), testenv.Tree(t, files)
	for _, line := range lines {
		before := kustomizationText(ours)
		got, want := runEditLine(t, ours, testenv.Strake(t), line), runEditLine(t, theirs, kustomize, line)
		if got.ExitCode != want.ExitCode {
			t.Fatalf("%s:\nstrake: %+v\nkustomize: %+v", line, got, want)
		}
		if got.ExitCode != 0 && kustomizationText(ours) != before {
			t.Fatalf("%s failed, but changed the file", line)
		}
	}
	got, want := testenv.Run(t, ours, kustomize, "build", "--reorder=none"), testenv.Run(t, theirs, kustomize, "build", "--reorder=none")
	if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" {
		t.Fatalf("%s\n%s%s\n%s", diff, got.Stderr, want.Stderr, kustomizationText(ours))
	}
	if want.Stdout == "" {
		t.Fatalf("nothing was built to compare: %s", want.Stderr)
	}
	return ours
}

func TestEditMatchesKustomize(t *testing.T) {
	files := string(txtar.Format(editArchive(t, "files")))
	for _, lines := range [][]string{
		{"add resource more/*.yaml web.yaml kustomization.yaml", "add resource missing.yaml", "add resource"},
		{"add resource --no-verify later.yaml ./more/b.yaml", "remove resource later.yaml"},
		{"add base base", "add base missing"},
		{"add component parts/debug parts/tls", "add component missing"},
		{"add transformer parts/s*.conf missing", "add generator parts/generator.conf", "add configuration parts/fields.conf"},
		{"add patch --path parts/scale.patch --kind StatefulSet", "add patch --path parts/scale.patch --kind Deployment", "add patch", "add patch --path a --patch b"},
		{"add patch --group apps --version v1 --name w.* --label-selector !x --annotation-selector !x --patch \"- op: add\n  path: /x\n  value: no\n\""},
		{"add configmap app --from-literal NEW=a=b --from-file *.ini,k=one.ini", "add configmap app --from-literal NEW=again", "add configmap app"},
		{"add configmap new --from-env-file app.env --namespace other --disableNameSuffixHash", "add configmap x --from-env-file app.env --from-literal A=1"},
		{"add base base", "add configmap shared --behavior merge --from-literal B=2", "add configmap x --behavior odd --from-literal B=2"},
		{"add secret app --from-literal \"P=a #b: c\"", "add secret tls --type kubernetes.io/tls --from-file tls.key=one.ini", "add secret x --from-file k=*.ini"},
		{"add label a:1 b:true \"c:\"\"q\"\"\" d e:x:y f:1,g:2", "add label team:new", "add label :x", "add label --include-templates a:1"},
		{"add label --force team:new", "add label --without-selector cost:2 x:no", "add label -f --without-selector --include-templates cost:3 y:1"},
		{"add annotation owner:you", "add annotation -f team:new url:https://example.com/#a"},
		{"add buildmetadata originAnnotations", "add buildmetadata transformerAnnotations", "add buildmetadata odd"},
		{"set namespace staging", "set nameprefix -- 1", "set namesuffix -- -v2", "set namespace a b"},
		{"set namespace \"\"", "set nameprefix \"\""},
		{"set image app=registry.example:5000/app:1.10 redis=*:8 localhost:5000/proxy@sha256:abc", "set image app"},
		{"set image redis=other:* app=app:3@sha256:abc zeta:1 zeta:2", "set image app=*@*"},
		{"set image app=redis"},
		{"set replicas web=0", "set replicas web=x", "set replicas web"},
		{"set label team:new env:test", "set annotation owner:you example.com/a:1", "set annotation -- -bad:1"},
		{"set configmap app --from-literal MODE=safe", "set configmap app --from-literal MISSING=1", "set configmap app", "set secret app --from-literal TOKEN=new"},
		{"set namespace \"\"", "set configmap app --namespace default --new-namespace moved", "set secret app --new-namespace moved"},
		{"set buildmetadata transformerAnnotations", "set buildmetadata odd"},
		{"remove resource more/* missing", "remove component parts/*", "remove transformer parts/suffix.conf", "remove resource ["},
		{"remove patch --path parts/scale.patch", "remove buildmetadata originAnnotations,managedByLabel"},
		{"remove patch --path parts/scale.patch --kind Deployment"},
		{"remove configmap app,missing", "remove secret app --namespace other", "remove secret app"},
		{"remove label team", "remove label missing", "remove label -i env,missing", "remove annotation team,owner", "remove label a b"},
		{"fix"},
	} {
		for i := range lines {
			lines[i] = "edit " + lines[i]
		}
		for _, start := range editArchive(t, "kustomizations").Files {
			t.Run(start.Name+"/"+lines[0], func(t *testing.T) {
				t.Parallel()
				editWithBoth(t, files+"-- kustomization.yaml --\n"+string(start.Data), lines...)
			})
		}
	}
}

func TestCreateMatchesKustomize(t *testing.T) {
	files := string(txtar.Format(editArchive(t, "files")))
	for _, lines := range [][]string{
		{"create --resources web.yaml,more/*,base --namespace n --nameprefix p- --namesuffix=-s --labels a:1,b:2 --annotations c:3", "create"},
		{"create --resources missing", "init --autodetect"},
		{"create --autodetect --recursive --resources web.yaml", "edit remove resource parts/*"},
		{"edit add resource web.yaml", "create", "edit add resource base"},
	} {
		editWithBoth(t, files, lines...)
	}
}

const filesWithVars = `
-- kustomization.yaml --
resources: [base]
patches:
- path: patch.yaml
  target: {kind: Pod}
vars:
- name: HOST
  objref: {apiVersion: v1, kind: Service, name: db}
  fieldref: {fieldPath: metadata.name}
-- patch.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations: {example.com/host: $(HOST)}
-- base/kustomization.yaml --
resources: [app.yaml]
-- base/app.yaml --
apiVersion: v1
kind: Service
metadata: {name: db}
spec: {ports: [{name: sql}]}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: app
    args: ["$(HOST)", "--host=$(HOST)", "$(HOST):5432", "tcp/$(HOST)/x"]
`

func TestFixVarsMatchesKustomize(t *testing.T) {
	dir := editWithBoth(t, filesWithVars, "edit fix --vars")
	if text := kustomizationText(dir); strings.Contains(text, "vars:") || !strings.Contains(text, "replacements:") {
		t.Error(text)
	}
}

// These are the cases in which kustomize's fix loses data, or changes the build.
func TestFixKeepsTheBuild(t *testing.T) {
	const pod = "-- pod.yaml --\n{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {hostname: a}}\n-- kustomization.yaml --\nresources: [pod.yaml]\n"
	for name, c := range map[string]struct{ files, refusal string }{
		"order of patches": {files: pod + `patches:
- patch: '{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {hostname: last}}'
patchesStrategicMerge:
- '{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {hostname: first}}'`},
		"existing replacements": {files: strings.Replace(filesWithVars, "vars:", `replacements:
- source: {kind: Pod}
  targets: [{select: {kind: Pod}, fieldPaths: [spec.hostname], options: {create: true}}]
vars:`, 1)},
		"patch without a target": {files: strings.Replace(filesWithVars, "  target: {kind: Pod}\n", "", 1)},
		"index in a path":        {files: strings.Replace(filesWithVars, "metadata.name", `"spec.ports[0].name"`, 1)},
		"var inside a word":      {strings.Replace(filesWithVars, "tcp/$(HOST)/x", "a$(HOST)b", 1), "base/app.yaml:12:"},
		"patch of a later name": {pod + `namePrefix: p-
patchesJson6902:
- target: {version: v1, kind: Pod, name: p-web}
  patch: '[{"op": "remove", "path": "/spec"}]'`, "would change what is built"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testenv.Tree(t, c.files)
			text, built := kustomizationText(dir), testenv.Run(t, dir, testenv.Strake(t), "build").MustSucceed(t)
			fix := testenv.Run(t, dir, testenv.Strake(t), "edit", "fix", "--vars")
			refused := c.refusal != ""
			if (fix.ExitCode != 0) != refused || !strings.Contains(fix.Stderr, c.refusal) || (kustomizationText(dir) == text) != refused {
				t.Errorf("%+v\n%s", fix, kustomizationText(dir))
			}
			if diff := cmp.Diff(built, testenv.Run(t, dir, testenv.Strake(t), "build").MustSucceed(t)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestEditKeepsTheText(t *testing.T) {
	files := string(txtar.Format(editArchive(t, "files")))
	starts, wants := editArchive(t, "kustomizations").Files, editArchive(t, "edited").Files
	utf16 := func(text string) string { return "\xFF\xFE" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	for name, save := range map[string]func(string) string{
		"plain":  func(text string) string { return text },
		"BOM":    func(text string) string { return "\uFEFF" + text },
		"CRLF":   func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16": utf16,
	} {
		for _, want := range wants {
			start, script, _ := strings.Cut(want.Name, ": ")
			dir := testenv.Tree(t, files)
			text := starts[slices.IndexFunc(starts, func(f txtar.File) bool { return f.Name == start })].Data
			if err := os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(save(string(text))), 0o666); err != nil {
				t.Fatal(err)
			}
			for line := range strings.SplitSeq(script, "; ") {
				runEditLine(t, dir, testenv.Strake(t), "edit "+line).MustSucceed(t)
			}
			if diff := cmp.Diff(save(string(want.Data)), kustomizationText(dir)); diff != "" {
				t.Fatalf("%s, %s:\n%s", name, want.Name, diff)
			}
		}
	}
}

func TestEditErrors(t *testing.T) {
	const secret = "-- kustomization.yaml --\nsecretGenerator:\n- name: s\n  literals: [A=hunter2]\n"
	for _, c := range []struct{ files, line, want string }{
		{"", "edit set namespace a", "strake create"},
		{"-- kustomization.yaml --\n-- Kustomization --\n", "edit set namespace a", "more than one"},
		{"-- kustomization.yaml --\nresource: []\n", "edit set namespace a", "kustomization.yaml:1:1:"},
		{"-- kustomization.yaml --\nresources: [\n", "edit set namespace a", "invalid YAML"},
		{secret, "edit set imag a:1", "did you mean `image`"},
		{secret, "edit add secret s --from-literal A=hunter2", "set twice"},
		{secret, "edit add secret s --from-literal hunter2", "KEY=VALUE"},
		{secret, "edit set secret s --from-literal hunter2", "KEY=VALUE"},
		{secret, "edit set secret s A=hunter2", "takes one argument"},
		{secret, "edit add secret s --from-literal B=hunter2\xff", "not valid UTF-8"},
		{secret, "localize . --scope x", "not provided"},
		{secret, "fn run", "not provided"},
		{secret, "cfg tree", "not provided"},
	} {
		dir := testenv.Tree(t, c.files)
		before := kustomizationText(dir)
		got := runEditLine(t, dir, testenv.Strake(t), c.line)
		if got.ExitCode != 1 || !strings.Contains(got.Stderr, c.want) || strings.Contains(got.Stderr, "hunter2") || kustomizationText(dir) != before {
			t.Errorf("%s: %+v", c.line, got)
		}
	}
}

func TestEditListsKustomizesBuiltins(t *testing.T) {
	list := func(program string) []string {
		return slices.Sorted(strings.Lines(runEditLine(t, "", program, "edit alpha-list-builtin-plugin").MustSucceed(t)))
	}
	if diff := cmp.Diff(list(testenv.Tool(t, "kustomize")), list(testenv.Strake(t))); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkEdit(b *testing.B) {
	small := string(editArchive(b, "kustomizations").Files[1].Data)
	large := strings.Replace(small, "  - base\n", strings.Repeat("  - base # one of many\n", 5000), 1)
	for size, text := range map[string]string{"small": small, "5000 resources": large} {
		for name, program := range map[string]string{"strake": testenv.Strake(b), "kustomize": testenv.Tool(b, "kustomize")} {
			b.Run(size+"/"+name, func(b *testing.B) {
				dir := testenv.Tree(b, "-- kustomization.yaml --\n"+text)
				for b.Loop() {
					testenv.Run(b, dir, program, "edit", "set", "image", "app:1").MustSucceed(b)
					testenv.Run(b, dir, program, "edit", "set", "image", "app:2").MustSucceed(b)
				}
			})
		}
	}
}
