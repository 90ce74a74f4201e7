package patch

import (
	"cmp"
	"slices"

	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/tree"
)

// primaryKey returns the first part of an entry's identity, or "" if it has none.
func primaryKey(entry *tree.Node, t *schema.Type) string {
	if t == nil || len(t.Keys) == 0 {
		return entry.Text()
	}
	return keyValue(entry, t.Keys[0])
}

func keyValue(entry *tree.Node, key schema.Key) string {
	return cmp.Or(entry.Get(key.Name).Text(), key.Default)
}

// sameEntry reports whether two entries with one primary key agree on the other
// keys. With loose set, a key that one of them lacks agrees with anything.
func sameEntry(a, b *tree.Node, t *schema.Type, loose bool) bool {
	for _, key := range t.Keys[min(1, len(t.Keys)):] {
		x, y := keyValue(a, key), keyValue(b, key)
		if x != y && (!loose || x != "" && y != "") {
			return false
		}
	}
	return true
}

// lastWins reports whether t is a list of environment variables, in which a repeated name overrides the earlier one.
func lastWins(t *schema.Type) bool {
	return t.Item().Field("valueFrom") != nil && len(t.Keys) == 1 && t.Keys[0].Name == "name"
}

// collapse drops from a merged list only what says nothing: blank entries, exact
// repeats, and environment variables that a later one overrides.
func collapse(list *tree.Node, t *schema.Type) *tree.Node {
	if !needsCollapsing(list, t) {
		return list
	}
	var items []*tree.Node
	byKey := map[string][]int{}
	for _, item := range list.Items {
		key := primaryKey(item, t)
		earlier := byKey[key]
		switch {
		case isBlankEntry(item):
		case key != "" && earlier != nil && lastWins(t):
			items[earlier[0]] = item
		case key == "" || !slices.ContainsFunc(earlier, func(i int) bool { return tree.Equal(items[i], item) }):
			byKey[key] = append(earlier, len(items))
			items = append(items, item)
		}
	}
	return list.WithItems(items)
}

func needsCollapsing(list *tree.Node, t *schema.Type) bool {
	seen := map[string]bool{}
	for _, item := range list.Items {
		key := primaryKey(item, t)
		if seen[key] || isBlankEntry(item) {
			return true
		}
		seen[key] = true
	}
	return false
}

func isBlankEntry(item *tree.Node) bool {
	return item.IsNull() || item.IsMap() && !slices.ContainsFunc(item.Fields, func(f tree.Field) bool { return !f.Value.IsBlank() })
}
