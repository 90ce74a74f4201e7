// Package sensitive finds the values that no report may show: those of a Secret, and
// those that a CRD marks with x-kubernetes-sensitive-data.
package sensitive

import (
	"slices"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// Hidden stands in the place of a sensitive value.
const Hidden = "***"

const (
	marker      = "x-kubernetes-sensitive-data"
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
)

// A Mask says which parts of a value are sensitive. Even nil, which
// marks nothing, hides a Secret wherever it stands, as in a template.
type Mask struct {
	all        bool
	properties map[string]*Mask
	others     *Mask // for a list's entries, or a map's free keys
}

// Kinds knows the masks of custom resources. It is not safe for concurrent use.
type Kinds struct {
	definitions map[groupKind][]*tree.Node
	masks       map[groupKind]*Mask
}

type groupKind struct{ group, kind string }

// NewKinds takes note of the CRDs and XRDs among some resources.
func NewKinds(resources ...[]*resource.Resource) Kinds {
	k := Kinds{map[groupKind][]*tree.Node{}, map[groupKind]*Mask{}}
	for _, r := range slices.Concat(resources...) {
		if r.Kind() != "CustomResourceDefinition" && r.Kind() != "CompositeResourceDefinition" {
			continue
		}
		spec := r.Root().Get("spec")
		for _, names := range []string{"names", "claimNames"} {
			if kind := spec.At(names, "kind").Text(); kind != "" {
				name := groupKind{spec.Get("group").Text(), kind}
				k.definitions[name] = append(k.definitions[name], spec)
			}
		}
	}
	return k
}

// Of returns the mask of an object. What any definition marks, in any version, is sensitive in all.
func (k Kinds) Of(r *resource.Resource) *Mask {
	name := groupKind{r.Gvk().Group, r.Kind()}
	m, known := k.masks[name]
	if known {
		return m
	}
	for _, spec := range k.definitions[name] {
		m = m.union(fromSchema(spec.At("validation", "openAPIV3Schema")))
		for _, version := range spec.Get("versions").Entries() {
			m = m.union(fromSchema(version.At("schema", "openAPIV3Schema")))
		}
	}
	if m != nil {
		m = m.union(under("metadata", "annotations", lastApplied))
	}
	k.masks[name] = m
	return m
}

func fromSchema(schema *tree.Node) *Mask {
	if !schema.IsMap() {
		return nil
	}
	if schema.Get(marker).IsScalar() && schema.Get(marker).AsOldBool().IsTrue() {
		return under()
	}
	m := &Mask{others: fromSchema(schema.Get("items")).union(fromSchema(schema.Get("additionalProperties")))}
	for _, property := range schema.Get("properties").Pairs() {
		m.add(property.Key, fromSchema(property.Value))
	}
	if m.others == nil && m.properties == nil {
		return nil
	}
	return m
}

// under returns the mask that hides all at the end of keys.
func under(keys ...string) *Mask {
	m := &Mask{all: len(keys) == 0}
	if !m.all {
		m.add(keys[0], under(keys[1:]...))
	}
	return m
}

// add is only for a mask that is being made.
func (m *Mask) add(key string, inner *Mask) {
	if inner == nil {
		return
	}
	if m.properties == nil {
		m.properties = map[string]*Mask{}
	}
	m.properties[key] = m.properties[key].union(inner)
}

func (m *Mask) union(other *Mask) *Mask {
	switch {
	case other == nil, m.HidesAll():
		return m
	case m == nil, other.all:
		return other
	}
	both := &Mask{others: m.others.union(other.others)}
	for _, part := range []*Mask{m, other} {
		for key, inner := range part.properties {
			both.add(key, inner)
		}
	}
	return both
}

// HidesAll reports whether every value under m is sensitive.
func (m *Mask) HidesAll() bool { return m != nil && m.all }

// Seeing returns m for the value n, which may be a Secret. Call it before [Mask.In].
func (m *Mask) Seeing(n *tree.Node) *Mask {
	if version := n.Get("apiVersion").Text(); n.Get("kind").Text() != "Secret" || version != "v1" && version != "" {
		return m
	}
	return m.union(under("data")).union(under("stringData")).union(under("metadata", "annotations", lastApplied))
}

// In returns the mask of a map's value, or with the key "", of a list's entries.
func (m *Mask) In(key string) *Mask {
	if m == nil || m.all {
		return m
	}
	return m.properties[key].union(m.others)
}

// Apply returns n with [Hidden] in the place of each sensitive value, or n itself if it has none.
func (m *Mask) Apply(n *tree.Node) *tree.Node {
	if n.IsNull() || n.IsScalar() && m == nil {
		return n
	}
	if n.IsScalar() { // under any mask, since a value of the wrong shape may still hold the secret
		return tree.NewString(Hidden, n.Pos)
	}
	m = m.Seeing(n)
	return n.MapChildren(func(key string, child *tree.Node) *tree.Node { return m.In(key).Apply(child) })
}
