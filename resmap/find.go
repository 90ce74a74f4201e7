package resmap

import (
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// holder returns a resource whose current key is key, unless it is the one in the slot except.
func (m *ResMap) holder(key resource.ResId, except Slot) *resource.Resource {
	match := func(r *resource.Resource) bool { return r.Name() == key.Name && r.Key() == key }
	for _, slot := range m.search(match, probe{byKey, []term{keyTerm(key)}}) {
		if slot != except {
			return m.slots[slot]
		}
	}
	return nil
}

// Get returns the resource that has the identity id now, or nil.
func (m *ResMap) Get(id resource.ResId) *resource.Resource {
	id.Namespace = id.EffectiveNamespace()
	if r := m.holder(id, -1); r != nil {
		return r
	}
	id.Namespace = resource.NoNamespace
	return m.holder(id, -1)
}

// Find returns the slots of the resources that have the identity id, or had it before a rename.
func (m *ResMap) Find(id resource.ResId) []Slot {
	id.Namespace = id.EffectiveNamespace()
	unscoped := id
	unscoped.Namespace = resource.NoNamespace
	return m.search(func(r *resource.Resource) bool {
		return r.AnyKey(func(key resource.ResId) bool { return key == id || key == unscoped })
	}, probe{byPast, []term{keyTerm(id), keyTerm(unscoped)}})
}

// FindByGVKN is [ResMap.Find] in every namespace.
func (m *ResMap) FindByGVKN(id resource.ResId) []Slot {
	return m.Search(Query{Name: id.Name, Kind: id.Kind}, func(r *resource.Resource) bool {
		return r.AnyKey(func(key resource.ResId) bool { return key.Name == id.Name && key.Gvk == id.Gvk })
	})
}

// DemandOneMatch is [ResMap.Find] where anything but one match is an error.
func (m *ResMap) DemandOneMatch(id resource.ResId) (Slot, error) {
	slots := m.Find(id)
	switch len(slots) {
	case 1:
		return slots[0], nil
	case 0:
		return 0, m.NotFound(id)
	}
	return 0, m.Ambiguous(id.String(), slots)
}

// NotFound returns an error, without a position, that says what is closest to a missing resource.
func (m *ResMap) NotFound(id resource.ResId) *diag.Diagnostic {
	d := diag.Errorf(diag.Pos{}, "there is no %s in the build", id)
	var names []string
	for _, r := range m.All() {
		named := r.AnyKey(func(key resource.ResId) bool { return key.Name == id.Name })
		switch {
		case id.Kind != "" && r.Kind() != id.Kind:
		case named && !id.Selects(r.Gvk()):
			return d.WithHint("the one at %s has the apiVersion %s", r.Pos(), r.APIVersion())
		case named:
			return d.WithHint("the one at %s is in the namespace %q", r.Pos(), r.ID().EffectiveNamespace())
		default:
			names = append(names, r.OriginalKey().Name)
		}
	}
	return d.Suggesting(id.Name, names)
}

// Ambiguous returns an error, without a position, for something that should have matched one resource.
func (m *ResMap) Ambiguous(what string, slots []Slot) *diag.Diagnostic {
	const shown = 5
	d := diag.Errorf(diag.Pos{}, "%s matches %d resources, but must match one", what, len(slots))
	for _, slot := range slots[:min(len(slots), shown)] {
		d = d.WithNote("%s, from %s", m.slots[slot], m.slots[slot].Pos())
	}
	return d
}

// A Query narrows a search to the resources that have, or once had, each value that is not empty.
type Query struct {
	Name, Kind, Namespace string
	NameStart             string
	Labels, Annotations   []Pair
}

// A Pair asks for a label or annotation with any of the values.
type Pair struct {
	Key    string
	Values []string
}

// Search returns, in order, the slots of the resources that match accepts. The
// query only saves time: match may still be asked about resources outside it.
func (m *ResMap) Search(q Query, match func(*resource.Resource) bool) []Slot {
	const longestStart = 32 // which bounds the number of indexes
	start := q.NameStart[:min(len(q.NameStart), longestStart)]
	probes := []probe{
		{byName, []term{{a: q.Name}}}, {byKind, []term{{a: q.Kind}}}, {byNamespace, []term{{a: q.Namespace}}},
		{byNameStart + facet(len(start)), []term{{a: start}}},
	}
	probes = slices.DeleteFunc(probes, func(p probe) bool { return p.terms[0].a == "" })
	for i, pair := range slices.Concat(q.Labels, q.Annotations) {
		p := probe{facet: byLabel}
		if i >= len(q.Labels) {
			p.facet = byAnnotation
		}
		for _, value := range pair.Values {
			p.terms = append(p.terms, term{a: pair.Key, b: value})
		}
		probes = append(probes, p)
	}
	return m.search(match, probes...)
}
