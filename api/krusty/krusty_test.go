package krusty_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	upstream "sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"github.com/strake-dev/strake/api/krusty"
	"github.com/strake-dev/strake/internal/testenv"
)

func Example() {
	fSys := filesys.MakeFsInMemory()
	_ = fSys.WriteFile("/app/kustomization.yaml", []byte("configMapGenerator: [{name: web, literals: [color=blue]}]"))

	m, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(fSys, "/app")
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range m.Resources() {
		fmt.Println(r.GetKind(), r.GetDataMap())
	}
	// Output: ConfigMap map[color:blue]
}

const repository = `
-- base/kustomization.yaml --
resources: [app.yaml]
secretGenerator: [{name: token, literals: [key=sealed]}]
-- base/app.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {tier: "1"}
  annotations: {note: "two\n lines", since: "2020-01-02"}
spec:
  replicas: 0x10
  weights: [1.0, 0.5, 1e30, null, true, "true", {}, []]
  template:
    spec:
      containers: [{name: web, image: "web:${TAG}", envFrom: [{secretRef: {name: token}}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: "${NAME}"}
sops: {mac: abc}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
-- prod/kustomization.yaml --
resources: [../base]
namespace: shop
-- loose/kustomization.yaml --
resources: [../base/app.yaml]
-- sorted/kustomization.yaml --
resources: [../base]
sortOptions: {order: legacy}
-- chart/kustomization.yaml --
helmCharts: [{name: web}]
-- plugin/kustomization.yaml --
generators: ["{apiVersion: example.com/v1, kind: Maker, metadata: {name: m}}"]
`

func inMemory(t *testing.T, archive string) filesys.FileSystem {
	t.Helper()
	fSys := filesys.MakeFsInMemory()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		check(t, fSys.WriteFile(file.Name, file.Data))
	}
	return fSys
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func printed[Map interface{ AsYaml() ([]byte, error) }](m Map, err error) string {
	if err != nil {
		return "failed"
	}
	text, err := m.AsYaml()
	return fmt.Sprint(string(text), err)
}

func TestOptionsMeanWhatTheyDoInKustomize(t *testing.T) {
	fSys := inMemory(t, repository)
	for _, target := range []string{"/prod", "prod", "loose", "sorted", "chart", "plugin", "missing", "base/app.yaml", "", "..."} {
		for _, order := range []string{"", "none", "legacy", "unspecified"} {
			for _, limit := range []types.LoadRestrictions{types.LoadRestrictionsUnknown, types.LoadRestrictionsRootOnly, types.LoadRestrictionsNone} {
				plugins := types.DisabledPluginConfig()
				want := printed(upstream.MakeKustomizer(&upstream.Options{
					Reorder: upstream.ReorderOption(order), LoadRestrictions: limit, PluginConfig: plugins,
				}).Run(fSys, target))
				got := printed(krusty.MakeKustomizer(&krusty.Options{
					Reorder: krusty.ReorderOption(order), LoadRestrictions: limit, PluginConfig: plugins,
				}).Run(fSys, target))
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%q, order %q, %s:\n%s", target, order, limit, diff)
				}
			}
		}
	}
}

// object is what a GitOps controller asks of a resource. Both libraries must satisfy it.
type object interface {
	GetApiVersion() string
	GetKind() string
	GetName() string
	GetNamespace() string
	GetGvk() resid.Gvk
	CurId() resid.ResId
	GetLabels(...string) map[string]string
	GetAnnotations(...string) map[string]string
	GetDataMap() map[string]string
	SetDataMap(map[string]string)
	Field(string) *yaml.MapNode
	PipeE(...yaml.Filter) error
	AsYAML() ([]byte, error)
	MarshalJSON() ([]byte, error)
	UnmarshalJSON([]byte) error
	String() string
}

type objects[R object] interface {
	Resources() []R
	Replace(R) (int, error)
	AllIds() []resid.ResId
	AsYaml() ([]byte, error)
}

// reconcile edits and substitutes as a controller does after a build, and returns all that it saw.
func reconcile[R object](t *testing.T, m objects[R]) (seen []string) {
	note := func(values ...any) { seen = append(seen, fmt.Sprintln(values...)) }
	for _, r := range m.Resources() {
		note(r.GetApiVersion(), r.GetKind(), r.GetNamespace(), r.GetName(), r.GetGvk(), r.GetLabels(), r.GetAnnotations(), r.GetDataMap(), r)
		if sops := r.Field("sops"); !sops.IsNilOrEmpty() {
			note(yaml.GetValue(sops.Value.Field("mac").Value))
			check(t, r.PipeE(yaml.Clear("sops")))
		}
		if r.GetKind() == "Secret" {
			r.SetDataMap(map[string]string{"key": "b3Blbg==", "digits": "1234"})
		}
		if r.GetKind() == "Deployment" {
			r.Field("spec").Value.Field("replicas").Value.YNode().Value = "3"
		}
		text, err := r.AsYAML()
		check(t, err)
		note(string(text), r)
		text, err = sigsyaml.YAMLToJSON([]byte(strings.NewReplacer("${TAG}", "v2", "${NAME}", "settings").Replace(string(text))))
		check(t, err)
		check(t, r.UnmarshalJSON(text))
		note(m.Replace(r))
	}
	note(m.AllIds(), printed(m, nil))
	return seen
}

func TestControllerSeesWhatKustomizeShowsIt(t *testing.T) {
	fSys := inMemory(t, repository)
	theirs, err := upstream.MakeKustomizer(upstream.MakeDefaultOptions()).Run(fSys, "prod")
	check(t, err)
	ours, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(fSys, "prod")
	check(t, err)
	if diff := cmp.Diff(reconcile(t, theirs), reconcile(t, ours)); diff != "" {
		t.Error(diff)
	}
}

func TestEditsStayInTheirOwnResult(t *testing.T) {
	fSys, k := inMemory(t, repository), krusty.MakeKustomizer(krusty.MakeDefaultOptions())
	before := printed(k.Run(fSys, "base"))
	m, err := k.Run(fSys, "base")
	check(t, err)
	reconcile(t, m)
	if after := printed(k.Run(fSys, "base")); after != before || printed(m, nil) == before {
		t.Errorf("a later run gave:\n%s", after)
	}
}

func TestReplace(t *testing.T) {
	m, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(inMemory(t, `
-- kustomization.yaml --
configMapGenerator: [{name: a}, {name: b}]
generatorOptions: {disableNameSuffixHash: true}
`), ".")
	check(t, err)
	expect := func(what string, r *krusty.Resource, want int) {
		t.Helper()
		if got, err := m.Replace(r); got != want || (err != nil) != (want < 0) || want >= 0 && m.Resources()[want] != r {
			t.Errorf("%s: got %d, %v; want %d", what, got, err, want)
		}
	}
	a, b := m.Resources()[0], m.Resources()[1].DeepCopy()
	expect("a copy", b, 1)
	stranger := a.DeepCopy()
	check(t, stranger.SetName("c"))
	expect("an unknown name", stranger, -1)
	check(t, a.SetName("c"))
	expect("a name given in place", stranger, 0)
	check(t, b.SetName("c"))
	expect("a name that is taken", b, -1)
}

// confined refuses all outside its root, in errors that match no standard one.
// Its count of reads is not guarded, so that the race detector sees calls that overlap.
type confined struct {
	filesys.FileSystem // nil: any other method panics
	root               filesys.ConfirmedDir
	reads              *int
}

var errRefused = errors.New("refused by the sandbox")

func (c confined) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	*c.reads++
	dir, file, err := filesys.MakeFsOnDisk().CleanedAbs(path)
	if err != nil || !dir.HasPrefix(c.root) {
		return "", "", errRefused
	}
	return dir, file, nil
}

func (c confined) ReadFile(path string) ([]byte, error) {
	if _, _, err := c.CleanedAbs(path); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func (c confined) ReadDir(path string) ([]string, error) {
	if _, _, err := c.CleanedAbs(path); err != nil {
		return nil, err
	}
	return filesys.MakeFsOnDisk().ReadDir(path)
}

func TestConfinedFileSystem(t *testing.T) {
	dir, err := filepath.EvalSymlinks(testenv.Tree(t, `
-- outside.yaml --
{kind: Outside, metadata: {name: x}}
-- root/glob/kustomization.yaml --
resources: ["**/*.yaml"]
-- root/glob/deep/inside.yaml --
{kind: Inside, metadata: {name: x}}
-- root/up/kustomization.yaml --
resources: [../../outside.yaml]
-- root/link/kustomization.yaml --
resources: [link.yaml]
-- root/typo/kustomization.yaml --
resources: [nothing.yaml]
-- root/remote/kustomization.yaml --
resources: ["http://127.0.0.1/app.yaml"]
`))
	check(t, err)
	root := filepath.Join(dir, "root")
	if err := errors.Join(os.Symlink("../../outside.yaml", root+"/link/link.yaml"), os.Symlink("..", root+"/glob/deep/loop")); err != nil {
		testenv.Missing(t, "no symbolic links: %v", err)
	}
	k := krusty.MakeKustomizer(&krusty.Options{LoadRestrictions: types.LoadRestrictionsNone})
	for target, want := range map[string]string{
		"glob": "kind: Inside", "up": errRefused.Error(), "link": errRefused.Error(), "..": errRefused.Error(),
		"typo": "kustomization.yaml:1:13: nothing.yaml does not exist", "remote": "not enabled",
	} {
		m, err := k.Run(confined{root: filesys.ConfirmedDir(root), reads: new(int)}, filepath.Join(root, target))
		if got := fmt.Sprint(printed(m, err), err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", target, got, want)
		}
	}
}

func TestWarningsLabelAndCancellation(t *testing.T) {
	fSys := filesys.MakeEmptyDirInMemory()
	check(t, fSys.WriteFile("kustomization.yaml", []byte("configMapGenerator: [{name: a}]\nimages: [{name: unused}]")))
	k := krusty.MakeKustomizer(&krusty.Options{AddManagedbyLabel: true, LoadRestrictions: types.LoadRestrictionsRootOnly})
	m, err := k.Run(fSys, ".")
	check(t, err)
	if len(m.Warnings()) != 1 || m.Size() != 1 || m.Resources()[0].GetLabels()["app.kubernetes.io/managed-by"] == "" {
		t.Errorf("got %v, with the warnings %v", m.Resources(), m.Warnings())
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if m, err := k.RunContext(ctx, fSys, "."); m != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", m, err)
	}
}
