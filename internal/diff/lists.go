package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// compareByKey matches entries by the fewest merge keys that tell them apart, or by name
// in a list that has none. It reports false if that leaves any entry in doubt.
func (w *walker) compareByKey(at place, old, current []*tree.Node) bool {
	keys := []schema.Key{{Name: "name"}}
	if at.kind != nil && len(at.kind.Keys) > 0 {
		keys = at.kind.Keys
	}
	for count := 1; count <= len(keys); count++ {
		if at.mask.In("").In(keys[count-1].Name) != nil {
			return false // the key would show in the path
		}
		was, wasDistinct := selectors(old, keys[:count])
		is, isDistinct := selectors(current, keys[:count])
		if wasDistinct && isDistinct {
			w.compareSelected(at, keyed{old, was}, keyed{current, is})
			return true
		}
	}
	return false
}

// selectors returns the path step for each entry, such as name=web.
func selectors(entries []*tree.Node, keys []schema.Key) (steps []string, distinct bool) {
	seen := make(map[string]bool, len(entries))
	for _, entry := range entries {
		parts := make([]string, len(keys))
		for i, key := range keys {
			value := key.Default
			if written := entry.Get(key.Name); written.IsScalar() {
				value = written.Text()
			}
			if value == "" && i == 0 || !entry.IsMap() {
				return nil, false
			}
			parts[i] = key.Name + "=" + value
		}
		step := strings.Join(parts, ",")
		if seen[step] {
			return nil, false
		}
		seen[step], steps = true, append(steps, step)
	}
	return steps, true
}

type keyed struct {
	entries   []*tree.Node
	selectors []string
}

func (k keyed) index() map[string]*tree.Node {
	index := make(map[string]*tree.Node, len(k.entries))
	for i, selector := range k.selectors {
		index[selector] = k.entries[i]
	}
	return index
}

func (k keyed) order() *tree.Node {
	names := make([]*tree.Node, len(k.selectors))
	for i, selector := range k.selectors {
		names[i] = tree.NewString(selector, diag.Pos{})
	}
	return tree.NewList(diag.Pos{}, names...)
}

func (w *walker) compareSelected(at place, old, current keyed) {
	was, is := old.index(), current.index()
	var keptBefore, keptAfter []string
	for _, selector := range old.selectors {
		if is[selector] == nil {
			w.compare(at.entry(selector), was[selector], nil)
		} else {
			keptBefore = append(keptBefore, selector)
		}
	}
	for _, selector := range current.selectors {
		if was[selector] != nil {
			keptAfter = append(keptAfter, selector)
		}
		if !tree.Equal(was[selector], is[selector]) {
			w.compare(at.entry(selector), was[selector], is[selector])
		}
	}
	// Order matters to init containers, and to variables that name each other.
	if !slices.Equal(keptBefore, keptAfter) {
		w.add(place{path: at.path}, Reordered, old.order(), current.order())
	}
}

// compareInOrder keeps the longest run of equal entries, and pairs off those in each gap.
// A removed entry has the index that it had; any other, the one that it has.
func (w *walker) compareInOrder(at place, old, current []*tree.Node) {
	for _, gap := range lcs.DiffLines(fingerprints(old), fingerprints(current)) {
		was, is := old[gap.Start:gap.End], current[gap.ReplStart:gap.ReplEnd]
		for i := range max(len(was), len(is)) {
			switch {
			case i >= len(is):
				w.compare(at.entry(strconv.Itoa(gap.Start+i)), was[i], nil)
			case i >= len(was):
				w.compare(at.entry(strconv.Itoa(gap.ReplStart+i)), nil, is[i])
			case !tree.Equal(was[i], is[i]):
				w.compare(at.entry(strconv.Itoa(gap.ReplStart+i)), was[i], is[i])
			}
		}
	}
}

func fingerprints(values []*tree.Node) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(asJSON(value))
	}
	return texts
}

// asJSON returns nothing for nil. It cannot fail on a value that a build has printed.
func asJSON(value *tree.Node) []byte {
	if value == nil {
		return nil
	}
	text, _ := yamlio.AppendJSON(nil, value)
	return text
}
