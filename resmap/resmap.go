// Package resmap holds the resources of one build, in load order.
//
// Start with [New], [FromFiles] or [FromConfigMapArgs], and join maps with
// [MergeWithoutOverride] or [MergeWithOverride]. Lookups use indexes that are
// built when first needed, so they take about constant time.
//
// Concurrent reads are safe. To change a shared ResMap, first call
// [ResMap.Clone], which is cheap since resources themselves never change.
package resmap

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// MaxResources is how many resources a ResMap may hold.
const MaxResources = yamlio.MaxDocuments

// A ResMap is an ordered set of resources, keyed by [resource.Resource.Key].
// The zero value is an empty one.
type ResMap struct {
	slots   []*resource.Resource // nil where one was removed
	removed int
	cause   *resource.Cause

	// mayCollide is set by whatever changes a key unchecked. Without it, a
	// base passes up through any number of overlays with no look at its keys.
	mayCollide bool

	mu      sync.Mutex // guards the building of indexes
	indexes []*index   // by facet; nil until needed
}

// A Slot is a resource's place in a ResMap. It stays valid while others are added and removed.
type Slot int32

// A Transformer changes the resources of a build. It returns what stops it, and
// adds to log what the user should know in any case.
type Transformer interface {
	Transform(ctx context.Context, m *ResMap, log *diag.Log) error
}

// A Generator makes resources, which join a build as in [ResMap.Absorb].
type Generator interface {
	Generate(ctx context.Context, log *diag.Log) ([]*resource.Resource, error)
}

// New returns a ResMap of resources whose keys all differ.
func New(resources ...*resource.Resource) (*ResMap, error) {
	m := &ResMap{}
	if err := m.Append(resources...); err != nil {
		return nil, err
	}
	return m, nil
}

// Len returns the number of resources.
func (m *ResMap) Len() int { return len(m.slots) - m.removed }

// All yields the resources in order. It is safe to call [ResMap.Set] meanwhile.
func (m *ResMap) All() iter.Seq2[Slot, *resource.Resource] {
	return func(yield func(Slot, *resource.Resource) bool) {
		for i, r := range m.slots {
			if r != nil && !yield(Slot(i), r) {
				return
			}
		}
	}
}

// Resources returns the resources in order, in a new slice.
func (m *ResMap) Resources() []*resource.Resource {
	return withoutGaps(slices.Clone(m.slots))
}

func withoutGaps(slots []*resource.Resource) []*resource.Resource {
	return slices.DeleteFunc(slots, func(r *resource.Resource) bool { return r == nil })
}

// IDs returns the resources' identities in order. Sort them with [resource.ResId.Compare].
func (m *ResMap) IDs() []resource.ResId {
	ids := make([]resource.ResId, 0, m.Len())
	for _, r := range m.All() {
		ids = append(ids, r.ID())
	}
	return ids
}

// At returns the resource in a slot, or nil if it was removed.
func (m *ResMap) At(slot Slot) *resource.Resource { return m.slots[slot] }

// Append adds resources at the end. A key that is taken is an error that names both files.
func (m *ResMap) Append(resources ...*resource.Resource) error {
	if total := m.Len() + len(resources); total > MaxResources {
		return diag.Errorf(resources[len(resources)-1].Pos(), "the build has more than %d resources", MaxResources)
	}
	m.slots = slices.Grow(m.slots, len(resources))
	for _, r := range resources {
		if other := m.holder(r.Key(), -1); other != nil {
			return collision(other, r)
		}
		r = m.traced(r)
		m.reindex(Slot(len(m.slots)), nil, r)
		m.slots = append(m.slots, r)
	}
	return nil
}

// AppendAll is [ResMap.Append] for the resources of other maps, skipping nil ones.
func (m *ResMap) AppendAll(others ...*ResMap) error {
	if len(m.slots) == 0 && len(others) == 1 && others[0] != nil && !others[0].mayCollide {
		m.replace(others[0].Resources())
		return nil
	}
	var resources []*resource.Resource
	for _, other := range others {
		if other != nil {
			resources = append(resources, other.slots...)
		}
	}
	return m.Append(withoutGaps(resources)...)
}

// Set puts r in a slot, or empties the slot if r is nil. Two resources may share
// a key for a while, as when patches swap two names; [ResMap.CheckUnique] tells if any still do.
func (m *ResMap) Set(slot Slot, r *resource.Resource) {
	old := m.slots[slot]
	switch {
	case r == old:
		return
	case r == nil:
		m.removed++
	case old == nil:
		m.removed--
	}
	if r != nil {
		r = m.traced(r)
		m.reindex(slot, old, r)
	}
	m.slots[slot], m.mayCollide = r, m.mayCollide || hasNewKey(old, r)
}

func hasNewKey(before, after *resource.Resource) bool {
	return after != nil && after != before && (before == nil || after.Key() != before.Key())
}

// Update passes every resource through edit, on all cores. A nil result removes it.
func (m *ResMap) Update(edit func(*resource.Resource) (*resource.Resource, error)) error {
	const batch = 128
	edited := make([]*resource.Resource, len(m.slots))
	err := parallel.Batches(len(m.slots), batch, func(i int) (err error) {
		if r := m.slots[i]; r != nil {
			if edited[i], err = edit(r); err != nil {
				return r.Explain(err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i := 0; i < len(edited) && !m.mayCollide; i++ {
		m.mayCollide = hasNewKey(m.slots[i], edited[i])
	}
	m.replace(edited)
	return nil
}

// Reset makes resources, a slice that it keeps, the whole content. As with
// [ResMap.Set], a nil stands for an empty slot and keys are not checked.
func (m *ResMap) Reset(resources []*resource.Resource) {
	m.mayCollide = true
	m.replace(resources)
}

func (m *ResMap) replace(resources []*resource.Resource) {
	m.slots, m.removed, m.indexes = resources, 0, nil
	for i, r := range resources {
		if r == nil {
			m.removed++
		} else {
			resources[i] = m.traced(r)
		}
	}
}

// CheckUnique returns an error if two resources share a key.
func (m *ResMap) CheckUnique() error {
	if !m.mayCollide {
		return nil
	}
	for slot, r := range m.All() {
		if other := m.holder(r.Key(), slot); other != nil {
			return collision(r, other)
		}
	}
	return nil
}

func collision(first, second *resource.Resource) error {
	d := diag.Errorf(second.Pos(), "%s is defined twice", second.ID())
	if first.Pos().Compare(second.Pos()) == 0 {
		return d.WithHint("this file is included more than once; include it once, or give each copy its own name or namespace")
	}
	return d.WithNote("it is also defined at %s", first.Pos()).WithHint("to change a resource, use a patch")
}

// Clone returns a copy that can be changed on its own.
func (m *ResMap) Clone() *ResMap {
	return &ResMap{slots: m.Resources(), mayCollide: m.mayCollide}
}

// Filter returns a new ResMap of the resources that keep accepts.
func (m *ResMap) Filter(keep func(*resource.Resource) bool) *ResMap {
	kept := m.Clone()
	kept.slots = slices.DeleteFunc(kept.slots, func(r *resource.Resource) bool { return !keep(r) })
	return kept
}

// Trace credits cause with each later change, in the resource's [resource.Meta.LastStep].
func (m *ResMap) Trace(cause resource.Cause) { m.cause = &cause }

func (m *ResMap) traced(r *resource.Resource) *resource.Resource {
	if m.cause == nil {
		return r
	}
	last := r.Meta().LastStep
	if last != nil && last.Root == r.Root() {
		return r
	}
	return r.WithMeta(func(meta *resource.Meta) {
		meta.LastStep = &resource.Step{Cause: *m.cause, Root: r.Root(), Before: last}
	})
}

// ErrorIfNotEqual returns the first difference between two maps, whatever their order.
func (m *ResMap) ErrorIfNotEqual(other *ResMap) error {
	for _, r := range m.All() {
		twin := other.holder(r.Key(), -1)
		if twin == nil {
			return fmt.Errorf("%s is only in the first map", r)
		}
		if !tree.Equal(r.Root(), twin.Root()) {
			return fmt.Errorf("%s differs", r)
		}
	}
	for _, r := range other.All() {
		if m.holder(r.Key(), -1) == nil {
			return fmt.Errorf("%s is only in the second map", r)
		}
	}
	return nil
}
