package schema

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/tree/treetest"
)

// knownKinds returns each kind of k8s.io/api and of kustomize's OpenAPI, in each version that its group may have.
func knownKinds() map[yaml.TypeMeta]bool {
	kinds := map[yaml.TypeMeta]bool{}
	add := func(group, kind any) {
		for _, version := range []string{"v1", "v2", "v1alpha1", "v1beta1", "v1beta2", "v1beta3", "v2beta1", "v2beta2"} {
			kinds[yaml.TypeMeta{APIVersion: strings.TrimPrefix(fmt.Sprint(group, "/", version), "/"), Kind: fmt.Sprint(kind)}] = true
		}
	}
	for gvk := range scheme.Scheme.AllKnownTypes() {
		add(gvk.Group, gvk.Kind)
		add("example.com", gvk.Kind)
	}
	for _, definition := range openapi.Schema().Definitions {
		gvks, _ := definition.Extensions[gvkExtension].([]any)
		for _, gvk := range gvks {
			fields, _ := gvk.(map[string]any)
			add(fields["group"], fields["kind"])
		}
	}
	return kinds
}

func TestScopeMatchesKustomize(t *testing.T) {
	for kind := range knownKinds() {
		if got := (*Set)(nil).ClusterScoped(kind.APIVersion, kind.Kind); got != openapi.IsCertainlyClusterScoped(kind) {
			t.Errorf("%v: got %t", kind, got)
		}
	}
}

// compareMerging returns how many merged lists it found.
func compareMerging(t *testing.T, path string, ours *Type, theirs *openapi.ResourceSchema) (lists int) {
	const deepest = 12 // a CRD's schema holds itself
	if theirs.IsMissingOrNull() || strings.Count(path, ".") > deepest || strings.HasSuffix(path, "openAPIV3Schema") {
		return 0
	}
	if theirs.Schema.Type.Contains("array") {
		strategy, want := theirs.PatchStrategyAndKeyList()
		var got []string
		if ours != nil {
			for _, key := range ours.Keys {
				got = append(got, key.Name)
			}
		}
		if merges := strings.Contains(strategy, "merge"); merges != (ours != nil && ours.Merge) || merges && fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got the keys %v, want %q by %v", path, got, strategy, want)
		} else if merges {
			lists++
		}
		return lists + compareMerging(t, path+"[]", ours.Item(), theirs.Elements())
	}
	for name := range theirs.Schema.Properties {
		lists += compareMerging(t, path+"."+name, ours.Field(name), theirs.Field(name))
	}
	return lists
}

func TestListsMergeAsInKustomize(t *testing.T) {
	lists := 0
	for kind := range knownKinds() {
		if !strings.HasSuffix(kind.Kind, "List") { // a build takes those apart first
			lists += compareMerging(t, fmt.Sprint(kind), (*Set)(nil).Lookup(kind.APIVersion, kind.Kind), openapi.SchemaForResourceType(kind))
		}
	}
	if lists < 300 {
		t.Errorf("only %d lists were compared", lists)
	}
}

func TestOwnKinds(t *testing.T) {
	fromOpenAPI, err := FromOpenAPI(treetest.Parse(t, `
definitions:
  Bee:
    x-kubernetes-group-version-kind: [{group: a.io, version: v1, kind: Bee}]
    properties:
      self: {$ref: "#/definitions/Bee"}
      pod: {$ref: "#/definitions/io.k8s.api.core.v1.PodSpec"}
paths:
  /apis/a.io/v1/bees: {get: {x-kubernetes-group-version-kind: {group: a.io, version: v1, kind: Bee}}}
  /apis/a.io/v1/namespaces/{namespace}/bees: {get: {x-kubernetes-group-version-kind: {group: a.io, version: v1, kind: Bee}}}`))
	if err != nil {
		t.Fatal(err)
	}
	set := fromOpenAPI.Union(FromCRDs(treetest.Documents(t, `
spec:
  group: a.io
  names: {kind: Hive}
  scope: Cluster
  versions:
  - name: v1
    schema: {openAPIV3Schema: {properties: {cells: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id]}}}}`)))

	bee, hive := set.Lookup("a.io/v1", "Bee"), set.Lookup("a.io/v1", "Hive")
	for claim, holds := range map[string]bool{
		"a definition can hold itself and built-in ones": bee.Field("self").Field("self").Field("pod").Field("containers").Merge,
		"a CRD's list merges in place, by its keys":      hive.Field("cells").Steady && hive.Field("cells").Keys[0].Name == "id",
		"a CRD has the usual metadata":                   hive.Field("metadata").Field("finalizers").Merge,
		"scope comes from paths and from CRDs":           !set.ClusterScoped("a.io/v1", "Bee") && set.ClusterScoped("a.io/v1", "Hive"),
		"built-in kinds stay":                            set.Lookup("v1", "Pod") != nil,
		"a union changes neither set":                    fromOpenAPI.Lookup("a.io/v1", "Hive") == nil,
	} {
		if !holds {
			t.Errorf("not so: %s", claim)
		}
	}
}

func TestTyping(t *testing.T) {
	for _, c := range []struct {
		kind       Kind
		text, want string
	}{
		{String, "80", `"80"`}, {Integer, "80", "80"}, {Integer, "http", `"http"`}, {IntOrString, "80", "80"}, {Boolean, "yes", "true"},
		{Number, "0.5", "0.5"}, {Any, "true", "true"}, {Any, "1.10", `"1.10"`}, {Any, "007", `"007"`},
	} {
		if got := treetest.JSON((&Type{Kind: c.kind}).Infer(&tree.Node{Kind: tree.String, Value: c.text})); got != c.want {
			t.Errorf("%s in a field of kind %d: got %s, want %s", c.text, c.kind, got, c.want)
		}
	}
	pod := treetest.Parse(t, "spec: {hostname: no, hostPID: no, hostIPC: 'no', containers: [{tty: on}]}")
	treetest.Expect(t, (*Set)(nil).Lookup("v1", "Pod").ResolveBooleans(pod), nil, "spec: {hostname: 'no', hostPID: false, hostIPC: 'no', containers: [{tty: true}]}")
}
