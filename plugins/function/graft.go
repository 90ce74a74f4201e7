package function

import (
	"slices"

	"github.com/strake-dev/strake/internal/tree"
)

// A grafter gives the values that a function left alone their positions back.
type grafter struct {
	// keepStyles ignores a new spelling of a value. Otherwise it holds, as in
	// kustomize, since quotes decide the type of what a later patch puts there.
	keepStyles bool
}

// graft returns a tree equal to now, made of before's nodes wherever they agree.
func (g grafter) graft(before, now *tree.Node) *tree.Node {
	switch {
	case before == now || before == nil:
		return now
	case before.IsMap() && now.IsMap():
		return g.mapping(before, now)
	case before.IsList() && now.IsList():
		return g.list(before, now)
	case !tree.Equal(before, now):
		return now
	case g.keepStyles || before.Value == now.Value && (before.Style == tree.Plain) == (now.Style == tree.Plain):
		return before
	}
	respelled := *now
	respelled.Pos = before.Pos
	return &respelled
}

func (g grafter) mapping(before, now *tree.Node) *tree.Node {
	fields := make([]tree.Field, 0, len(now.Fields))
	for old, field := range tree.Join(before, now) {
		switch {
		case field == nil:
		case old == nil:
			fields = append(fields, *field)
		default:
			fields = append(fields, tree.Field{Key: old.Key, Value: g.graft(old.Value, field.Value), Pos: old.Pos})
		}
	}
	if slices.Equal(fields, before.Fields) {
		return before
	}
	return tree.NewMap(before.Pos, fields...)
}

// list pairs entries by what names them, and those that share a name, or have none, in order.
func (g grafter) list(before, now *tree.Node) *tree.Node {
	items := slices.Clone(now.Items)
	old, fresh := before.Items, items
	for len(old) != len(fresh) && min(len(old), len(fresh)) > 0 && tree.Equal(old[len(old)-1], fresh[len(fresh)-1]) {
		fresh[len(fresh)-1] = g.graft(old[len(old)-1], fresh[len(fresh)-1])
		old, fresh = old[:len(old)-1], fresh[:len(fresh)-1]
	}
	for min(len(old), len(fresh)) > 0 && entryName(old[0]) == entryName(fresh[0]) {
		fresh[0] = g.graft(old[0], fresh[0])
		old, fresh = old[1:], fresh[1:]
	}

	waiting := map[string][]*tree.Node{}
	for _, entry := range old {
		waiting[entryName(entry)] = append(waiting[entryName(entry)], entry)
	}
	for i, entry := range fresh {
		if queue := waiting[entryName(entry)]; len(queue) > 0 {
			fresh[i], waiting[entryName(entry)] = g.graft(queue[0], entry), queue[1:]
		} else if len(old) == len(fresh) {
			fresh[i] = g.graft(old[i], entry) // renamed in place
		}
	}
	if slices.Equal(items, before.Items) {
		return before
	}
	return before.WithItems(items)
}

func entryName(entry *tree.Node) string {
	if entry.IsScalar() {
		return entry.Canonical()
	}
	return entry.Get("name").Text()
}
