package patch

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/tree"
)

// followInstructions applies the directives that kubectl writes into a patch to the merged map.
func followInstructions(merged, patch *tree.Node, t *schema.Type) (*tree.Node, error) {
	for _, field := range patch.Fields {
		if field.Key == patchKey || !isInstruction(field.Key) {
			continue
		}
		if !field.Value.IsList() {
			return nil, tree.InField(field.Key, field.Value.Expected("a list"))
		}
		_, key, _ := strings.Cut(field.Key, "/")
		list := merged.Get(key)
		switch {
		case field.Key == retainKey:
			merged = retain(merged, patch, field.Value)
		case !list.IsList():
		case strings.HasPrefix(field.Key, orderPrefix):
			merged = merged.With(key, reorder(list, field.Value, t.Field(key)))
		default:
			unwanted := ranks(field.Value, nil)
			merged = merged.With(key, list.WithItems(slices.DeleteFunc(slices.Clone(list.Items), func(item *tree.Node) bool {
				return item.IsScalar() && unwanted[item.Text()] > 0
			})))
		}
	}
	return merged, nil
}

// retain drops the keys that are neither listed nor set by the patch.
func retain(merged, patch, keys *tree.Node) *tree.Node {
	wanted := ranks(keys, nil)
	return merged.MapChildren(func(key string, value *tree.Node) *tree.Node {
		if wanted[key] == 0 && patch.Get(key) == nil {
			return nil
		}
		return value
	})
}

// reorder puts the entries that order names first, in that order.
func reorder(list, order *tree.Node, t *schema.Type) *tree.Node {
	rank := ranks(order, t)
	items := slices.Clone(list.Items)
	slices.SortStableFunc(items, func(a, b *tree.Node) int { return rank[primaryKey(b, t)] - rank[primaryKey(a, t)] })
	return list.WithItems(items)
}

// ranks numbers a list's entries downward to 1, so that one that is absent ranks last.
func ranks(list *tree.Node, t *schema.Type) map[string]int {
	rank := make(map[string]int, len(list.Items))
	for i, item := range slices.Backward(list.Items) {
		rank[primaryKey(item, t)] = len(list.Items) - i
	}
	return rank
}
