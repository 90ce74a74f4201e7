package compose

import (
	"slices"
	"sync/atomic"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/resource"
)

// isObserved reports whether an item stands for a composed resource that exists already.
func isObserved(r *resource.Resource) bool {
	return r.IsLocalConfig() && r.Annotation(resourceNameAnnotation) != ""
}

// observations are the observed resources of a build, by the composite that each names.
type observations struct {
	byOwner map[ownerKey][]*observation
}

type observation struct {
	*resource.Resource
	claimed atomic.Bool
}

// An ownerKey has no kind if it comes from a label, which gives only a name.
type ownerKey struct {
	crossplane.GroupKind
	name      string
	namespace string // empty for a composite that may compose in any
}

func newObservations(items []*resource.Resource) *observations {
	o := &observations{byOwner: map[ownerKey][]*observation{}}
	for _, r := range items {
		if !isObserved(r) {
			continue
		}
		key := ownerKey{name: r.Labels().Get(compositeLabel).Text()}
		if owner := controllerOf(r); owner != nil {
			gvk := resource.NewGvk(owner.Get("apiVersion").Text(), owner.Get("kind").Text())
			key = ownerKey{GroupKind: crossplane.GroupKindOf(gvk), name: owner.Get("name").Text()}
		}
		seen := &observation{Resource: r}
		for _, key.namespace = range slices.Compact([]string{"", r.Namespace()}) {
			o.byOwner[key] = append(o.byOwner[key], seen)
		}
	}
	return o
}

func controllerOf(r *resource.Resource) *resource.Node {
	for _, owner := range r.Root().At("metadata", "ownerReferences").Entries() {
		if owner.Get("controller").IsTrue() {
			return owner
		}
	}
	return nil
}

// of returns what a composite has composed so far, by name in its pipeline.
func (o *observations) of(x *composite) (map[string]*resource.Resource, error) {
	keys := []ownerKey{{crossplane.GroupKindOf(x.Gvk()), x.Name(), x.Namespace()}}
	if x.lineage.parent == nil { // a nested composite passes on its parent's label
		keys = append(keys, ownerKey{name: x.label(), namespace: x.Namespace()})
	}
	found := map[string]*resource.Resource{}
	for _, key := range keys {
		for _, seen := range o.byOwner[key] {
			name := seen.Annotation(resourceNameAnnotation)
			if other := found[name]; other != nil {
				return nil, seen.Errorf("", "%s is also observed as %q of %s", other, name, x)
			}
			found[name] = seen.Resource
			seen.claimed.Store(true)
		}
	}
	return found, nil
}

// unclaimed returns a warning for each observed resource that no function saw.
func (o *observations) unclaimed() diag.List {
	var warnings diag.List
	for _, group := range o.byOwner {
		for _, seen := range group {
			if !seen.claimed.Load() {
				d := seen.Errorf("", "this observed resource belongs to no composite in the build").
					WithHint("name its composite in a controller owner reference, or in the label %s", compositeLabel)
				warnings = append(warnings, withSeverity(diag.Warning, d))
			}
		}
	}
	return warnings
}
