package edit

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/edit/yamledit"
	"github.com/strake-dev/strake/internal/tree"
)

// spelling returns a field's name as n has it, since any letter case is accepted.
func spelling(n *tree.Node, name string) string {
	if i := slices.IndexFunc(n.Pairs(), func(field tree.Field) bool { return strings.EqualFold(field.Key, name) }); i >= 0 && n.Get(name) == nil {
		return n.Fields[i].Key
	}
	return name
}

func get(n *tree.Node, name string) *tree.Node { return n.Get(spelling(n, name)) }

// with sets a field, or removes it if the value is empty. A map or key that it makes has no position, and so counts as new.
func with(n *tree.Node, name string, value *tree.Node) *tree.Node {
	if !n.IsMap() {
		n = tree.NewMap(diag.Pos{})
	}
	name = spelling(n, name)
	if isNothing(value) {
		if isNothing(n.Get(name)) {
			return n
		}
		return n.Without(name)
	}
	return n.WithField(tree.Field{Key: name, Value: value})
}

func isNothing(n *tree.Node) bool { return n.IsEmpty() || n.IsScalar() && n.Value == "" }

// withTexts is [with] for strings, given as name, value, name, value.
func withTexts(n *tree.Node, pairs ...string) *tree.Node {
	for pair := range slices.Chunk(pairs, 2) {
		n = with(n, pair[0], yamledit.String(pair[1]))
	}
	return n
}

func literal(kind tree.Kind, text string) *tree.Node { return &tree.Node{Kind: kind, Value: text} }

func isTrue(n *tree.Node) bool { return !n.IsNull() && n.AsOldBool().IsTrue() }

func listOf(items []*tree.Node) *tree.Node { return tree.NewList(diag.Pos{}, items...) }

// appended adds items to the list in a field.
func appended(n *tree.Node, name string, items ...*tree.Node) *tree.Node {
	return with(n, name, listOf(slices.Concat(get(n, name).Entries(), items)))
}

func textNodes(texts ...string) []*tree.Node {
	nodes := make([]*tree.Node, len(texts))
	for i, text := range texts {
		nodes[i] = yamledit.String(text)
	}
	return nodes
}

// items returns a copy of a top-level list.
func (f *File) items(field string) []*tree.Node { return slices.Clone(get(f.root, field).Entries()) }

func (f *File) setItems(field string, items []*tree.Node) {
	f.root = with(f.root, field, listOf(items))
}

// removeItems returns how many it removed.
func (f *File) removeItems(field string, unwanted func(*tree.Node) bool) int {
	items := f.items(field)
	kept := slices.DeleteFunc(items, unwanted)
	f.setItems(field, kept)
	return len(items) - len(kept)
}

// move replaces an older field with items in a newer list, which takes its place in the file if it has none.
func (f *File) move(from, to string, items []*tree.Node) {
	old := f.root.Field(spelling(f.root, from))
	if old == nil {
		return
	}
	if f.root = f.root.Without(old.Key); get(f.root, to) != nil {
		f.setItems(to, items)
	} else if len(items) > 0 {
		f.root = f.root.WithField(tree.Field{Key: to, Value: listOf(items), Pos: old.Pos})
	}
}

// fold puts the items of an older list at the end of the one that replaced it, where a build reads them.
func (f *File) fold(from, to string) { f.move(from, to, append(f.items(to), f.items(from)...)) }
