package fieldspec

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	kusttest "sigs.k8s.io/kustomize/api/testutils/kusttest"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/strake-dev/strake/internal/tree/treetest"
	"github.com/strake-dev/strake/resource"
)

// entriesOf counts how often each field is listed for each use.
func entriesOf(c *Config) map[string]int {
	entries := map[string]int{}
	for use, specs := range c.Specs {
		for _, spec := range specs {
			entries[fmt.Sprintf("use %d: %v %s, create %t", use, spec.Gvk, spec.Path, spec.Create)]++
		}
	}
	for _, reference := range c.References {
		for _, spec := range reference.Fields {
			entries[fmt.Sprintf("names %v: %v %s", reference.Target, spec.Gvk, spec.Path)]++
		}
	}
	return entries
}

func TestDefaultsMatchKustomize(t *testing.T) {
	harness := kusttest.MakeHarness(t)
	harness.WriteLegacyConfigs("defaults.yaml")
	text, err := harness.GetFSys().ReadFile("defaults.yaml")
	if err != nil {
		t.Fatal(err)
	}
	theirs, err := Parse(treetest.Parse(t, string(text)))
	if err != nil {
		t.Fatal(err)
	}
	// kustomize's entry for IngressClass has a version that none can have. Overlooked has one that works.
	theirs.References = slices.DeleteFunc(theirs.References, func(r Reference) bool { return r.Target.Kind == "IngressClass" })
	want := entriesOf(theirs)
	for _, entry := range slices.Collect(maps.Keys(want)) {
		want[entry] = 1 // one Ingress field is there twice, to no effect
	}
	if diff := cmp.Diff(want, entriesOf(Defaults())); diff != "" {
		t.Error(diff)
	}

	targets := func(c *Config) (kinds []resource.Gvk) {
		for _, reference := range c.References {
			kinds = append(kinds, reference.Target)
		}
		return kinds
	}
	if diff := cmp.Diff(targets(theirs), targets(Defaults())); diff != "" {
		t.Errorf("references are followed in another order:\n%s", diff)
	}
}

func TestKindOrderMatchesKustomize(t *testing.T) {
	var gvks []resource.Gvk
	for _, kind := range append(slices.Collect(maps.Keys(DefaultKindOrder())), "", "Pod", "Job", "Ingress") {
		gvks = append(gvks, resource.Gvk{Kind: kind}, v1(kind), apps(kind))
	}
	for _, a := range gvks {
		for _, b := range gvks {
			want := resid.Gvk{Group: a.Group, Version: a.Version, Kind: a.Kind}.IsLessThan(resid.Gvk{Group: b.Group, Version: b.Version, Kind: b.Kind})
			if got := compareKinds(a, b) < 0; got != want {
				t.Fatalf("%v before %v: got %t", a, b, got)
			}
		}
	}
}
