package diff

import (
	"cmp"
	"strings"

	"github.com/strake-dev/strake/resource"
)

// A pair is one object before and after. Either may be nil.
type pair struct{ old, current *resource.Resource }

func (p pair) latest() *resource.Resource { return cmp.Or(p.current, p.old) }

// An identity leaves out the version, unless it is set on purpose, since a cluster serves one object in all.
type identity struct{ group, version, kind, namespace, name string }

func identityOf(key resource.ResId) identity {
	return identity{group: key.Group, kind: key.Kind, namespace: key.Namespace, name: key.Name}
}

// match pairs objects by ever looser identities. Each pass takes only what those before it left.
func match(before, after []*resource.Resource, matching Matching) []pair {
	passes := []func(*resource.Resource) identity{
		func(r *resource.Resource) identity {
			id := identityOf(r.Key())
			id.version = r.Gvk().Version
			return id
		},
		func(r *resource.Resource) identity {
			id := identityOf(r.Key())
			id.name = unhashedName(r)
			return id
		},
	}
	if matching == ByOrigin {
		passes = append(passes,
			func(r *resource.Resource) identity {
				return identity{group: r.Gvk().Group, kind: r.Kind(), name: unhashedName(r)}
			},
			func(r *resource.Resource) identity { return identityOf(r.OriginalKey()) })
	}

	pairs := make([]pair, len(after))
	taken := make([]bool, len(before))
	for _, identify := range passes {
		waiting := map[identity][]int{}
		for i, r := range before {
			if !taken[i] {
				waiting[identify(r)] = append(waiting[identify(r)], i)
			}
		}
		for i, r := range after {
			if pairs[i].current = r; pairs[i].old != nil {
				continue
			}
			if queue := waiting[identify(r)]; len(queue) > 0 {
				pairs[i].old, taken[queue[0]], waiting[identify(r)] = before[queue[0]], true, queue[1:]
			}
		}
	}
	for i, r := range before {
		if !taken[i] {
			pairs = append(pairs, pair{old: r})
		}
	}
	return pairs
}

func unhashedName(r *resource.Resource) string {
	if dash := strings.LastIndexByte(r.Name(), '-'); r.Meta().NeedsHash && dash > 0 {
		return r.Name()[:dash]
	}
	return r.Name()
}

// rehashedNames maps each name whose hash has changed to the hash alone, which is all that overlays share of it.
func rehashedNames(pairs []pair) map[string]string {
	names := map[string]string{}
	for _, p := range pairs {
		if p.old == nil || p.current == nil || p.old.Name() == p.current.Name() {
			continue
		}
		if stem := unhashedName(p.old); stem == unhashedName(p.current) {
			for _, name := range []string{p.old.Name(), p.current.Name()} {
				names[name] = "*" + name[len(stem):]
			}
		}
	}
	return names
}
