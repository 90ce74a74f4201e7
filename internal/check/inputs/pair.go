package inputs

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/resource"
)

// Several previous kustomizations are often one for each cluster, with objects
// of the same names. An object must not be compared with another cluster's.

// counterparts finds a previous kustomization by the end of its path.
type counterparts map[string][]*check.Target

func indexCounterparts(previous []check.Target) counterparts {
	index := counterparts{}
	for i := range previous {
		if t := &previous[i]; !t.Loose {
			for _, ending := range endings(t.Name) {
				index[ending] = append(index[ending], t)
			}
		}
	}
	return index
}

// of returns the objects of the one kustomization whose path ends most like name.
func (c counterparts) of(name string) []*resource.Resource {
	for _, ending := range endings(name) {
		if found := c[ending]; len(found) == 1 {
			return found[0].Resources
		}
	}
	return nil
}

// endings returns a/b/c, b/c and c for a/b/c.
func endings(name string) (all []string) {
	for rest, more := filepath.ToSlash(filepath.Clean(name)), true; more; _, rest, more = strings.Cut(rest, "/") {
		all = append(all, rest)
	}
	return all
}

// unambiguous returns the previous objects that any target may replace: all but
// those that several kustomizations hold.
func unambiguous(previous []check.Target) []*resource.Resource {
	holders := map[resource.ResId]int{}
	for _, t := range previous {
		if !t.Loose {
			for _, r := range t.Resources {
				holders[r.Key()]++
			}
		}
	}
	return slices.DeleteFunc(Objects(previous), func(r *resource.Resource) bool { return holders[r.Key()] > 1 })
}
