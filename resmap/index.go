package resmap

import (
	"hash/maphash"
	"slices"

	"github.com/strake-dev/strake/resource"
)

// A facet is one way to look resources up.
type facet int

const (
	byKey  facet = iota // the current key
	byPast              // each key, current or previous
	byName
	byKind
	byNamespace
	byLabel
	byAnnotation
	byNameStart // plus n: the first n bytes of each name
)

// A term is a value of a facet.
type term struct{ a, b, c string }

func keyTerm(key resource.ResId) term { return term{key.Name, key.Kind, key.Namespace} }

// terms yields what r is to be found under.
func (f facet) terms(r *resource.Resource, yield func(term)) {
	switch f {
	case byKey:
		yield(keyTerm(r.Key()))
	case byLabel, byAnnotation:
		for _, pair := range f.pairs(r).Pairs() {
			yield(term{a: pair.Key, b: pair.Value.Text()})
		}
	default:
		r.AnyKey(func(key resource.ResId) bool {
			switch f {
			case byName:
				yield(term{a: key.Name})
			case byKind:
				yield(term{a: key.Kind})
			case byNamespace:
				yield(term{a: key.Namespace})
			case byPast:
				yield(keyTerm(key))
			default:
				yield(term{a: key.Name[:min(len(key.Name), int(f-byNameStart))]})
			}
			return false
		})
		if f == byNamespace {
			yield(term{a: r.ID().EffectiveNamespace()}) // differs from its key's if r is cluster-scoped
		}
	}
}

func (f facet) pairs(r *resource.Resource) *resource.Node {
	if f == byLabel {
		return r.Labels()
	}
	return r.Annotations()
}

// unchanged reports cheaply that an edit gave a resource no new term.
func (f facet) unchanged(before, after *resource.Resource) bool {
	if f == byLabel || f == byAnnotation {
		return f.pairs(before) == f.pairs(after)
	}
	return before.Key() == after.Key() && before.OriginalKey() == after.OriginalKey()
}

// An index lists the slots that have, or once had, each term. Nothing is ever
// removed from it and terms are known only by their hashes, so callers check what it returns.
type index struct {
	seed    maphash.Seed
	chains  map[uint64]chain
	entries []entry
}

type chain struct{ last, length int32 }

type entry struct {
	slot     Slot
	previous int32
}

func (x *index) add(t term, slot Slot) {
	hash := maphash.Comparable(x.seed, t)
	c := x.chains[hash]
	if c.length > 0 && x.entries[c.last].slot == slot {
		return
	}
	x.entries = append(x.entries, entry{slot, c.last})
	x.chains[hash] = chain{int32(len(x.entries) - 1), c.length + 1}
}

func (x *index) find(t term) chain { return x.chains[maphash.Comparable(x.seed, t)] }

func (x *index) appendSlots(slots []Slot, c chain) []Slot {
	for at := c.last; c.length > 0; c.length-- {
		slots = append(slots, x.entries[at].slot)
		at = x.entries[at].previous
	}
	return slots
}

func (m *ResMap) index(f facet) *index {
	m.mu.Lock()
	defer m.mu.Unlock()
	if int(f) >= len(m.indexes) {
		m.indexes = append(m.indexes, make([]*index, int(f)+1-len(m.indexes))...)
	}
	if m.indexes[f] == nil {
		size := cap(m.slots)
		x := &index{seed: maphash.MakeSeed(), chains: make(map[uint64]chain, size), entries: make([]entry, 0, size)}
		for slot, r := range m.All() {
			f.terms(r, func(t term) { x.add(t, slot) })
		}
		m.indexes[f] = x
	}
	return m.indexes[f]
}

func (m *ResMap) reindex(slot Slot, before, after *resource.Resource) {
	for i, x := range m.indexes {
		if f := facet(i); x != nil && (before == nil || !f.unchanged(before, after)) {
			f.terms(after, func(t term) { x.add(t, slot) })
		}
	}
}

// scanUpTo is the size below which looking at every resource beats building an index.
const scanUpTo = 16

// A probe asks for the resources that have any of some terms.
type probe struct {
	facet facet
	terms []term
}

// search returns, in order, the slots of the resources that match accepts. It
// asks only about those that the narrowest probe finds.
func (m *ResMap) search(match func(*resource.Resource) bool, probes ...probe) []Slot {
	var narrowest *probe
	fewest := int32(len(m.slots))
	for i := 0; i < len(probes) && fewest > scanUpTo; i++ {
		count := int32(0)
		for _, t := range probes[i].terms {
			count += m.index(probes[i].facet).find(t).length
		}
		if count < fewest {
			narrowest, fewest = &probes[i], count
		}
	}

	var slots []Slot
	if narrowest == nil {
		for slot, r := range m.All() {
			if match(r) {
				slots = append(slots, slot)
			}
		}
		return slots
	}
	x := m.index(narrowest.facet)
	for _, t := range narrowest.terms {
		slots = x.appendSlots(slots, x.find(t))
	}
	slices.Sort(slots)
	return slices.DeleteFunc(slices.Compact(slots), func(slot Slot) bool { return m.slots[slot] == nil || !match(m.slots[slot]) })
}
