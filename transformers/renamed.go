package transformers

import (
	"slices"

	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// A renamedIndex finds resources by a name that they once had.
type renamedIndex struct {
	byName map[string][]*resource.Resource
	kinds  map[string]bool
	moves  map[move]bool

	// These are only for crowded names.
	byPlace map[place][]*resource.Resource
	byAffix map[affixPlace][]*resource.Resource
}

// A place is an earlier name in a namespace: the one that the resource is in
// now, the one that it started in, or, if that is empty, any.
type place struct {
	name, namespace string
	original        bool
}

// An affixPlace is the part of a place with one last prefix, or one last suffix, which may be none.
type affixPlace struct {
	place
	affix  string
	suffix bool
}

// crowded is how many resources of one name are worth an index, as when one base is included many times.
const crowded = 16

func lastAffixes(r *resource.Resource) (prefix, suffix string) {
	meta := r.Meta()
	if len(meta.Prefixes) > 0 {
		prefix = meta.Prefixes[len(meta.Prefixes)-1]
	}
	if len(meta.Suffixes) > 0 {
		suffix = meta.Suffixes[len(meta.Suffixes)-1]
	}
	return prefix, suffix
}

// A move says that some resource started in one namespace and is now in another, or, if that is empty, in any.
type move struct{ from, to string }

func indexRenamed(m *resmap.ResMap) *renamedIndex {
	x := &renamedIndex{
		byName: make(map[string][]*resource.Resource, m.Len()), byPlace: map[place][]*resource.Resource{},
		byAffix: map[affixPlace][]*resource.Resource{}, kinds: map[string]bool{}, moves: map[move]bool{},
	}
	var last move
	for _, r := range m.All() {
		if moved := (move{r.OriginalKey().Namespace, r.Key().Namespace}); moved != last {
			x.moves[moved], x.moves[move{moved.from, ""}], last = true, true, moved
		}
		previous := r.Meta().Previous
		for i, key := range previous {
			x.kinds[key.Kind] = true
			if !slices.ContainsFunc(previous[:i], func(earlier resource.ResId) bool { return earlier.Name == key.Name }) {
				x.byName[key.Name] = append(x.byName[key.Name], r)
			}
		}
	}
	for name, resources := range x.byName {
		for i := 0; i < len(resources) && len(resources) > crowded; i++ {
			x.addToCrowd(name, resources[i])
		}
	}
	return x
}

func (x *renamedIndex) addToCrowd(name string, r *resource.Resource) {
	prefix, suffix := lastAffixes(r)
	for _, p := range placesOf(name, r) {
		x.byPlace[p] = append(x.byPlace[p], r)
		for _, key := range [...]affixPlace{{p, prefix, false}, {p, suffix, true}} {
			x.byAffix[key] = append(x.byAffix[key], r)
		}
	}
}

func placesOf(name string, r *resource.Resource) [3]place {
	return [...]place{{name, "", false}, {name, r.Key().Namespace, false}, {name, r.OriginalKey().Namespace, true}}
}

// in returns the resources in a place.
func (x *renamedIndex) in(p place) []*resource.Resource {
	named := x.byName[p.name]
	if len(named) > crowded {
		return x.byPlace[p]
	}
	elsewhere := func(r *resource.Resource) bool {
		places := placesOf(p.name, r)
		return !slices.Contains(places[:], p)
	}
	if !slices.ContainsFunc(named, elsewhere) {
		return named
	}
	return slices.DeleteFunc(slices.Clone(named), elsewhere)
}

// near returns the resources in a place, or fewer that include all whose affixes may agree with those of from.
func (x *renamedIndex) near(p place, from *resource.Resource) []*resource.Resource {
	nearest := x.in(p)
	if len(nearest) <= crowded {
		return nearest
	}
	prefix, suffix := lastAffixes(from)
	for _, key := range [...]affixPlace{{p, prefix, false}, {p, suffix, true}} {
		same, none := x.byAffix[key], x.byAffix[affixPlace{p, "", key.suffix}]
		if key.affix != "" && len(same)+len(none) < len(nearest) {
			nearest = slices.Concat(same, none)
		}
	}
	return nearest
}

func (x *renamedIndex) hasKind(kind string) bool { return x.kinds[kind] }
