package compose

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"
)

func expect(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestComposedMetadata(t *testing.T) {
	f := serve(t, literal)
	claimed := replace(app, "name: shop,", "name: shop, uid: abc, labels: {crossplane.io/claim-name: c, crossplane.io/claim-namespace: team},")
	list := newList(t, f.spec()+", ownerReferences: true", claimed,
		composition("a", "App", composing("b: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: other}}")))
	expect(t, `apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: b
  generateName: shop-
  labels:
    crossplane.io/claim-name: c
    crossplane.io/claim-namespace: team
    crossplane.io/composite: shop
  name: shop-277acb52f8c1
  namespace: store
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: App
    name: shop
    uid: abc
`, asYAML(t, mustRun(t, list)...))
	expect(t, `warning shop: composed resource "b" (ConfigMap): metadata.namespace: "other" is replaced by the composite's namespace`, said(list))
	expect(t, 2, len(list.Items))
}

func TestInventedUIDsStayOutUnlessAskedFor(t *testing.T) {
	f := serve(t, literal)
	items := []string{app, composition("a", "App", composing("b: "+configMap))}
	if got := asYAML(t, mustRun(t, newList(t, f.spec(), items...))...); strings.Contains(got, "uid") {
		t.Error(got)
	}
	expect(t, "ea7f7547-e64d-5a32-8d7e-8b270e0cbd0b", at(f.requests[0].Observed.Composite.Resource, "metadata.uid"))

	list := newList(t, f.spec()+", ownerReferences: true", items...)
	mustRun(t, list)
	expect(t, "warning c: the owners' UIDs are invented, so a cluster would delete the composed resources as orphans", said(list))
}

func TestLongNamesAreCut(t *testing.T) {
	expect(t, strings.Repeat("x", 50)+"-277acb52f8c1", generateName(strings.Repeat("x", 63)+"-", "abc", "b"))
}

func TestBookkeepingIsHiddenAndKept(t *testing.T) {
	const marks = `annotations: {mine: x, config.kubernetes.io/index: "0", config.k8s.io/id: "1", kustomize.config.k8s.io/id: k,
  internal.config.kubernetes.io/previousNames: old, config.kubernetes.io/local-config: "true"}, `
	f := serve(t, literal)
	list := newList(t, f.spec()+", keepComposites: true", replace(app, "name: shop", marks+"name: shop"),
		"{apiVersion: v1, kind: ConfigMap, metadata: {"+marks+"name: cm}}",
		composition("a", "App", "requirements: {requiredResources: [{requirementName: r, apiVersion: v1, kind: ConfigMap, name: cm}]}"))
	before := asYAML(t, list.Items...)
	mustRun(t, list)
	expect(t, before, asYAML(t, list.Items...))
	for _, seen := range []*fnv1.Resource{f.requests[0].Observed.Composite, f.requests[0].RequiredResources["r"].Items[0]} {
		expect(t, map[string]any{"mine": "x"}, at(seen.Resource, "metadata.annotations"))
	}
}

func TestNumbers(t *testing.T) {
	f := serve(t, literal)
	with := func(numbers string) string {
		return composition("a", "App", composing("b: {apiVersion: v1, kind: Thing, numbers: ["+numbers+"]}"))
	}
	got := mustRun(t, newList(t, f.spec(), app, with(`0, -3, 1000000, 123456789012, 9007199254740992, 1152921504606846976, 0.5, 1e30, "7"`)))
	text, _ := got[0].MarshalJSON()
	if want := `[0,-3,1000000,123456789012,9007199254740992,1152921504606846976,0.5,1e+30,"7"]`; !strings.Contains(string(text), want) {
		t.Errorf("got %s, want %s", text, want)
	}
	mustFail(t, newList(t, f.spec(), app, with("9007199254740993")), "numbers[0]: the integer 9007199254740993 was rounded to 9007199254740992")

	f = serve(t, func(*request) *response {
		thing := object(configMap)
		thing.Fields["n"] = structpb.NewNumberValue(math.NaN())
		return &response{Desired: &fnv1.State{Resources: map[string]*fnv1.Resource{"b": {Resource: thing}}}}
	})
	mustFail(t, newList(t, f.spec(), app, with("")), "cannot hold the number NaN")
}

func TestSelection(t *testing.T) {
	f := serve(t, literal)
	const reference, selector = "compositionRef: {name: b}", "compositionSelector: {matchLabels: {flavour: c}}"
	const byDefault, enforced = "defaultCompositionRef: {name: a}, ", "enforcedCompositionRef: {name: d}, "
	modern := func(fields string) string { return "crossplane: {" + fields + "}" }
	for _, c := range []struct{ xrd, spec, want, failure string }{
		{xrd: byDefault, want: "a"},
		{xrd: byDefault, spec: modern(selector), want: "c"},
		{xrd: byDefault, spec: modern(reference + ", " + selector), want: "b"},
		{xrd: byDefault + enforced, spec: modern(reference), want: "d"},
		{xrd: "scope: LegacyCluster, ", spec: reference, want: "b"},
		{failure: "Crossplane would pick one at random: a, b, c, d"},
		{spec: modern("compositionRef: {name: zzz}"), failure: `spec.crossplane.compositionRef.name: the build has no Composition named "zzz"`},
		{spec: modern("compositionRef: {name: other}"), failure: "is for example.org/v1 Other, not example.org/v1 App"},
		{spec: modern("compositionSelector: {matchLabels: {flavour: other}}"), failure: "has these labels"},
	} {
		items := []string{replace(app, "spec: {}", "spec: {"+c.spec+"}"), replace(appXRD, "group:", c.xrd+"group:"), composition("other", "Other", "")}
		for _, name := range []string{"a", "b", "c", "d"} {
			items = append(items, composition(name, "App", composing(name+": "+configMap)))
		}
		if list := newList(t, f.spec(), items...); c.failure != "" {
			mustFail(t, list, c.failure)
		} else {
			expect(t, c.want, mustRun(t, list)[0].Annotation(resourceNameAnnotation))
		}
	}
}

func TestCompositesAreDefaultedAndValidated(t *testing.T) {
	f := serve(t, literal)
	for _, version := range []string{"v1", "v1beta1"} {
		mustRun(t, newList(t, f.spec(), replace(app, "v1", version), appXRD, composition("a", "App", "")))
		seen := f.requests[len(f.requests)-1].Observed.Composite.Resource
		expect(t, "example.org/v1", at(seen, "apiVersion"))
		expect(t, map[string]any{"size": 2.0, "crossplane": map[string]any{"compositionRef": map[string]any{"name": "a"}}}, at(seen, "spec"))
	}

	invalid := []string{replace(app, "spec: {}", "spec: {size: 0}"), appXRD, composition("a", "App", "")}
	mustFail(t, newList(t, f.spec(), invalid...), `in.yaml:2:96: App "store/shop": spec.size`)
	expect(t, 2, len(f.requests))
	for mode, warnings := range map[string]int{"warn": 1, "ignore": 0} {
		list := newList(t, f.spec()+", validate: "+mode, invalid...)
		mustRun(t, list)
		expect(t, warnings, len(list.Results))
	}
}

func TestClusterScopedCompositeHasNoNamespace(t *testing.T) {
	f := serve(t, literal)
	got := mustRun(t, newList(t, f.spec(), app, replace(appXRD, "group:", "scope: Cluster, group:"),
		composition("a", "App", composing("b: {apiVersion: v1, kind: Namespace}"))))
	expect(t, "", got[0].Namespace())
	expect(t, nil, at(f.requests[0].Observed.Composite.Resource, "metadata.namespace"))
}

func TestBadComposedResources(t *testing.T) {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: disks.example.org},
  spec: {group: example.org, scope: Namespaced, names: {kind: Disk, plural: disks}, versions: [{name: v1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}]}}`
	const named = "{apiVersion: v1, kind: ConfigMap, metadata: {name: taken, namespace: store}}"
	f := serve(t, literal)
	for composed, want := range map[string]string{
		"{apiVersion: example.org/v1, kind: Disk, size: big}": `in.yaml:2:1: App "store/shop": composed resource "b" (Disk): size`,
		"{data: {}}":                        "without an apiVersion or a kind",
		"{apiVersion: v1, kind: Namespace}": "cannot compose a cluster-scoped resource",
		replace(named, "taken", "Not_This"): `"Not_This" is not a valid name`,
		named:                               "the build has this object already",
	} {
		mustFail(t, newList(t, f.spec(), app, crd, named, composition("a", "App", composing("b: "+composed))), want)
	}
	mustFail(t, newList(t, f.spec(), append(manyApps(2), composition("a", "App", composing("b: "+named)))...), `App "store/shop0" composes this object too`)
}

func TestNestedComposites(t *testing.T) {
	const inner = "{apiVersion: example.org/v1, kind: Inner}"
	f := serve(t, literal)
	outer := composition("a", "App", composing("x: "+inner+", y: "+inner))
	got := mustRun(t, newList(t, f.spec(), app, outer, composition("b", "Inner", composing("leaf: "+configMap))))
	expect(t, 2, len(got))
	for _, r := range got {
		expect(t, "ConfigMap store shop", r.Kind()+" "+r.Namespace()+" "+r.Labels().Get(compositeLabel).Text())
	}

	cycle := composition("b", "Inner", composing("x: "+inner+", y: "+inner+", z: "+inner))
	mustFail(t, newList(t, f.spec(), app, outer, cycle), `"x/x/x/x/x/x/x/x/x/x" (Inner): composites nest more than 10 deep`)
}

func TestWhatCannotBeExpandedIsKeptWithAWarning(t *testing.T) {
	claim := replace(app, "App", "Claim")
	list := newList(t, "", app, claim, replace(appXRD, "group:", "scope: LegacyCluster, claimNames: {kind: Claim, plural: claims}, group:"))
	mustRun(t, list)
	expect(t, 3, len(list.Items))
	expect(t, "warning shop: the build has no Composition for this kind, so it is not expanded\nwarning shop: a claim is not expanded", said(list))
}

func TestObservedResources(t *testing.T) {
	observed := func(kind, name, key, link string) string {
		return fmt.Sprintf(`{%s, status: {id: 7}, metadata: {name: %s, namespace: store, %s,
  annotations: {config.kubernetes.io/local-config: "true", crossplane.io/composition-resource-name: %s}}}`, kind, name, link, key)
	}
	const inner, leaf = "apiVersion: example.org/v1, kind: Inner", "apiVersion: v1, kind: ConfigMap"
	f := serve(t, literal)
	list := newList(t, f.spec(), app,
		composition("a", "App", composing("x: {"+inner+"}")), composition("b", "Inner", composing("leaf: "+configMap)),
		observed(inner, "old-inner", "x", "labels: {crossplane.io/composite: shop}"),
		observed(leaf, "old-leaf", "leaf", "ownerReferences: [{"+inner+", name: old-inner, controller: true}]"),
		observed(leaf, "stray", "leaf", "labels: {crossplane.io/composite: nobody}"))
	got := mustRun(t, list)
	expect(t, 1, len(got))
	expect(t, "old-leaf", got[0].Name())
	expect(t, 7.0, at(f.requests[0].Observed.Resources["x"].Resource, "status.id"))
	expect(t, 7.0, at(f.requests[1].Observed.Composite.Resource, "status.id"))
	expect(t, "warning stray: this observed resource belongs to no composite in the build", said(list))
}

func TestKeptCompositeGetsItsStatus(t *testing.T) {
	f := serve(t, func(*request) *response {
		return &response{
			Desired:    &fnv1.State{Composite: &fnv1.Resource{Resource: object("{spec: {ignored: 1}, status: {port: 80}}")}},
			Conditions: []*fnv1.Condition{{Type: "Sized", Status: fnv1.Status_STATUS_CONDITION_TRUE, Reason: "Fits"}},
		}
	})
	list := newList(t, f.spec()+", keepComposites: true", app, composition("a", "App", "", ""))
	mustRun(t, list)
	expect(t, `apiVersion: example.org/v1
kind: App
metadata:
  name: shop
  namespace: store
spec: {}
status:
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Fits
    status: "True"
    type: Sized
  port: 80
`, asYAML(t, list.Items[0]))
}

func TestCompositesRunTogetherAndKeepTheirOrder(t *testing.T) {
	const count = 8
	var arrived sync.WaitGroup
	arrived.Add(count)
	f := serve(t, func(r *request) *response {
		arrived.Done()
		arrived.Wait()
		return literal(r)
	})
	got := mustRun(t, newList(t, f.spec()+", timeout: 20s", append(manyApps(count), composition("a", "App", composing("b: "+configMap)))...))
	for i := range count {
		expect(t, fmt.Sprint("shop", i), got[i].Labels().Get(compositeLabel).Text())
	}
}

func TestBadConfigurations(t *testing.T) {
	for spec, want := range map[string]string{
		"keepComposite: true":     "did you mean `keepComposites`?",
		"timeout: soon":           `compose.yaml:4:17: Compose "c": spec.timeout: "soon" is not a length of time`,
		"validate: strict":        "use auto, warn or ignore",
		"functions: [{name: fn}]": "exactly one of command, image and endpoint",
		"functions: [{name: a, image: x}, {name: a, image: x}]": "listed twice",
		"functions: [{name: a, image: x, env: {A: b}}]":         "only a command takes variables",
		"": `Composition "a": spec.pipeline[0].functionRef.name: the build has no Function named "fn"`,
	} {
		mustFail(t, newList(t, spec, append(manyApps(3), composition("a", "App", ""))...), want)
	}
}
