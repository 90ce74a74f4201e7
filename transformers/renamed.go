package transformers

import (
	"slices"

	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// A renamedIndex finds resources by a name that they once had.
type renamedIndex struct {
	byPlace map[place][]*resource.Resource
	byAffix map[affixPlace][]*resource.Resource // only for crowded places
	kinds   map[string]bool
	moves   map[move]bool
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

// crowded is how many resources in one place are worth an index, as when one base is included many times.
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
	x := &renamedIndex{byPlace: map[place][]*resource.Resource{}, kinds: map[string]bool{}, moves: map[move]bool{}}
	for _, r := range m.All() {
		from, to := r.OriginalKey().Namespace, r.Key().Namespace
		x.moves[move{from, to}], x.moves[move{from, ""}] = true, true
		previous := r.Meta().Previous
		for i, key := range previous {
			x.kinds[key.Kind] = true
			if slices.ContainsFunc(previous[:i], func(earlier resource.ResId) bool { return earlier.Name == key.Name }) {
				continue
			}
			for _, p := range [...]place{{key.Name, "", false}, {key.Name, to, false}, {key.Name, from, true}} {
				x.byPlace[p] = append(x.byPlace[p], r)
			}
		}
	}
	x.byAffix = map[affixPlace][]*resource.Resource{}
	for p, resources := range x.byPlace {
		for i := 0; i < len(resources) && len(resources) > crowded; i++ {
			prefix, suffix := lastAffixes(resources[i])
			for _, key := range [...]affixPlace{{p, prefix, false}, {p, suffix, true}} {
				x.byAffix[key] = append(x.byAffix[key], resources[i])
			}
		}
	}
	return x
}

// near returns the resources in a place, or fewer that include all whose affixes may agree with those of from.
func (x *renamedIndex) near(p place, from *resource.Resource) []*resource.Resource {
	nearest := x.byPlace[p]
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
