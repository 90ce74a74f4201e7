package resmap

import (
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// MergeWithoutOverride joins maps in order, skipping nil ones. Two resources
// with one key are an error that names both files.
func MergeWithoutOverride(maps ...*ResMap) (*ResMap, error) {
	joined := &ResMap{}
	if err := joined.AppendAll(maps...); err != nil {
		return nil, err
	}
	return joined, nil
}

// MergeWithOverride joins maps in order as [ResMap.Absorb] does, skipping nil ones.
func MergeWithOverride(maps ...*ResMap) (*ResMap, error) {
	joined := &ResMap{}
	for _, m := range maps {
		if m == nil {
			continue
		}
		if err := joined.Absorb(m.Resources()...); err != nil {
			return nil, err
		}
	}
	return joined, nil
}

// Absorb adds resources according to their [resource.Behavior]. One that is to
// merge or replace needs exactly one resource that has or had its identity, and
// takes that one's place, name and history. Any other must be new.
func (m *ResMap) Absorb(resources ...*resource.Resource) error {
	for _, r := range resources {
		if err := m.absorb(r); err != nil {
			return diag.At(r.Pos(), err)
		}
	}
	return nil
}

func (m *ResMap) absorb(r *resource.Resource) error {
	behavior := r.Meta().Behavior
	overrides := behavior == resource.Merge || behavior == resource.Replace
	slots := m.Find(r.ID())
	switch {
	case len(slots) > 1:
		return m.Ambiguous(r.String(), slots)
	case len(slots) == 0 && overrides:
		d := m.NotFound(r.ID())
		d.Message += " to " + string(behavior)
		return d
	case len(slots) == 0:
		return m.Append(r)
	case !overrides:
		return diag.Errorf(r.Pos(), "%s already exists", r).
			WithNote("it is defined at %s", m.slots[slots[0]].Pos()).
			WithHint("set `behavior: merge` or `behavior: replace`")
	}
	old := m.slots[slots[0]]
	overridden, err := override(old, r)
	if err != nil {
		return old.Explain(err)
	}
	m.Set(slots[0], overridden)
	return nil
}

func override(old, r *resource.Resource) (*resource.Resource, error) {
	oldMetadata := old.Root().Get("metadata")
	metadata := r.Root().Get("metadata").With("name", oldMetadata.Get("name")).Without("namespace")
	if old.Namespace() != "" {
		metadata = metadata.With("namespace", oldMetadata.Get("namespace"))
	}
	metadata, err := overlayStrings(oldMetadata, metadata, "labels", "annotations")
	if err != nil {
		return nil, tree.InField("metadata", err)
	}

	root, meta := r.Root().With("metadata", metadata), r.Meta()
	if meta.Behavior == resource.Merge {
		if root, err = mergeContent(old, root); err != nil {
			return nil, err
		}
	}
	return old.WithRoot(root).WithMeta(func(kept *resource.Meta) {
		kept.NeedsHash = kept.NeedsHash && meta.NeedsHash
		if meta.Behavior == resource.Replace || kept.Origin == nil {
			kept.Origin = meta.Origin
		}
	}), nil
}

// mergeContent gives root all of old that it does not set itself.
func mergeContent(old *resource.Resource, root *tree.Node) (*tree.Node, error) {
	under := old.Root()
	if old.IsSecret() {
		plain, err := asStrings(under.Get("stringData"))
		if err != nil {
			return nil, tree.InField("stringData", err)
		}
		if data := under.Get("data").Overlay(plain.MapChildren(encodeValue)); data != nil {
			under = under.With("data", data)
		}
		if kind := under.Get("type"); !kind.IsNull() && root.Get("type") == defaultSecretType {
			root = root.Without("type")
		}
		under = under.Without("stringData")
	}
	// A key that moves between data and binaryData must not end up in both.
	for _, sides := range [][2]string{{"data", "binaryData"}, {"binaryData", "data"}} {
		if own := root.Get(sides[0]); own != nil && under.Get(sides[1]) != nil {
			under = under.With(sides[1], under.Get(sides[1]).MapChildren(func(key string, value *tree.Node) *tree.Node {
				if own.Get(key) != nil {
					return nil
				}
				return value
			}))
		}
	}
	root, err := overlayStrings(under, root, "data", "binaryData")
	if err != nil {
		return nil, err
	}
	root = root.With("metadata", withoutEmpty(under.Get("metadata")).Overlay(root.Get("metadata")))
	return withoutEmpty(under).Overlay(root), nil
}

func withoutEmpty(n *tree.Node) *tree.Node {
	return n.MapChildren(func(_ string, value *tree.Node) *tree.Node {
		if value.IsEmpty() || value.IsScalar() && value.Value == "" {
			return nil
		}
		return value
	})
}

// overlayStrings returns top with the maps under keys laid over those of under.
func overlayStrings(under, top *tree.Node, keys ...string) (*tree.Node, error) {
	for _, key := range keys {
		below, err := asStrings(under.Get(key))
		if err != nil {
			return nil, tree.InField(key, err)
		}
		if merged := below.Overlay(top.Get(key)); merged.IsEmpty() {
			top = top.Without(key)
		} else {
			top = top.With(key, merged)
		}
	}
	return top, nil
}

func asStrings(pairs *tree.Node) (*tree.Node, error) {
	if pairs.IsNull() {
		return nil, nil
	}
	return pairs.AsStrings()
}
