package tree

import (
	"slices"

	"github.com/strake-dev/strake/api/diag"
)

// With returns the map n with key set to value. Anything but a map, nil
// included, counts as an empty one.
func (n *Node) With(key string, value *Node) *Node {
	return n.WithField(NewField(key, value))
}

// WithField is [Node.With] for an entry whose key has a position of its own.
// A key that is there already keeps its position.
func (n *Node) WithField(field Field) *Node {
	if !n.IsMap() {
		return NewMap(field.Pos, field)
	}
	i, found := n.search(field.Key)
	if !found {
		edited := blankMap(len(n.Fields)+1, n.Pos)
		copy(edited.Fields, n.Fields[:i])
		edited.Fields[i] = field
		copy(edited.Fields[i+1:], n.Fields[i:])
		return edited
	}
	if n.Fields[i].Value == field.Value {
		return n
	}
	edited := blankMap(len(n.Fields), n.Pos)
	copy(edited.Fields, n.Fields)
	edited.Fields[i].Value = field.Value
	return edited
}

// blankMap returns a map of size fields. Most maps are small, and copying them is
// most of what an edit does, so a small one comes in one allocation with its fields.
func blankMap(size int, pos diag.Pos) (n *Node) {
	type with[Array any] struct {
		Node
		array Array
	}
	switch {
	case size <= 2:
		both := new(with[[2]Field])
		n, both.Fields = &both.Node, both.array[:size:size]
	case size <= 3:
		both := new(with[[3]Field])
		n, both.Fields = &both.Node, both.array[:size:size]
	case size <= 5:
		both := new(with[[5]Field])
		n, both.Fields = &both.Node, both.array[:size:size]
	default:
		n = &Node{Fields: make([]Field, size)}
	}
	n.Kind, n.Pos = Map, pos
	return n
}

// WithAt returns n with value at the end of keys, making maps on the way.
func (n *Node) WithAt(value *Node, keys ...string) *Node {
	if len(keys) == 0 {
		return value
	}
	return n.With(keys[0], n.Get(keys[0]).WithAt(value, keys[1:]...))
}

// Without returns n without the value at the end of keys, or n if there is none.
func (n *Node) Without(keys ...string) *Node {
	child := n.Get(keys[0])
	if child == nil {
		return n
	}
	if len(keys) > 1 {
		return n.With(keys[0], child.Without(keys[1:]...))
	}
	i, _ := n.search(keys[0])
	return n.withFields(slices.Concat(n.Fields[:i], n.Fields[i+1:]))
}

// WithItem returns the list n with the entry at index replaced.
func (n *Node) WithItem(index int, item *Node) *Node {
	if n.Items[index] == item {
		return n
	}
	items := slices.Clone(n.Items)
	items[index] = item
	return n.WithItems(items)
}

// WithItems returns the list n with other entries.
func (n *Node) WithItems(items []*Node) *Node {
	return &Node{Kind: List, Value: n.Value, Items: items, Pos: n.Pos}
}

// Spliced returns the list n with the entries from start up to end replaced by items.
func (n *Node) Spliced(start, end int, items ...*Node) *Node {
	return n.WithItems(slices.Concat(n.Items[:start], items, n.Items[end:]))
}

// WithText returns a string set at pos, in the style of the scalar n, which may be nil.
func (n *Node) WithText(text string, pos diag.Pos) *Node {
	if n == nil {
		return NewString(text, pos)
	}
	if n.Kind == String && n.Value == text {
		return n
	}
	return &Node{Kind: String, Style: n.Style, Value: text, Pos: pos}
}

// As returns the scalar n with another kind and the same text.
func (n *Node) As(kind Kind) *Node {
	if n.Kind == kind {
		return n
	}
	return &Node{Kind: kind, Value: n.Text(), Pos: n.Pos}
}

// Overlay returns the map n with every entry of the map top set in it, in one
// pass. Either may be nil.
func (n *Node) Overlay(top *Node) *Node {
	if len(top.Pairs()) == 0 {
		return n
	}
	if len(n.Pairs()) == 0 {
		return top
	}
	fields := make([]Field, 0, len(n.Fields)+len(top.Fields))
	for under, over := range Join(n, top) {
		if over != nil {
			fields = append(fields, *over)
		} else {
			fields = append(fields, *under)
		}
	}
	return n.withFields(fields)
}

// Join visits each key of two maps in order, with its entry in each, or nil.
func Join(a, b *Node) func(yield func(a, b *Field) bool) {
	return func(yield func(a, b *Field) bool) {
		left, right := a.Pairs(), b.Pairs()
		for len(left)+len(right) > 0 {
			var l, r *Field
			switch {
			case len(right) == 0 || len(left) > 0 && left[0].Key < right[0].Key:
				l, left = &left[0], left[1:]
			case len(left) == 0 || right[0].Key != left[0].Key:
				r, right = &right[0], right[1:]
			default:
				l, left, r, right = &left[0], left[1:], &right[0], right[1:]
			}
			if !yield(l, r) {
				return
			}
		}
	}
}

// EditChildren passes each value of a map, or each entry of a list with the key
// "", through edit. A nil result removes it. If nothing changes, so that nothing
// need be copied, the result is n itself. An error gains the child's place in its field path.
func (n *Node) EditChildren(edit func(key string, child *Node) (*Node, error)) (*Node, error) {
	if n.IsList() {
		return n.editItems(edit)
	}
	var fields []Field
	for i := range n.Pairs() {
		field := &n.Fields[i]
		value, err := edit(field.Key, field.Value)
		if err != nil {
			return nil, InField(field.Key, err)
		}
		if value != field.Value && fields == nil {
			fields = append(make([]Field, 0, len(n.Fields)), n.Fields[:i]...)
		}
		if value != nil && fields != nil {
			fields = append(fields, Field{field.Key, value, field.Pos})
		}
	}
	if fields == nil {
		return n, nil
	}
	return n.withFields(fields), nil
}

func (n *Node) editItems(edit func(string, *Node) (*Node, error)) (*Node, error) {
	var items []*Node
	for i, old := range n.Items {
		item, err := edit("", old)
		if err != nil {
			return nil, InItem(i, err)
		}
		if item != old && items == nil {
			items = append(make([]*Node, 0, len(n.Items)), n.Items[:i]...)
		}
		if item != nil && items != nil {
			items = append(items, item)
		}
	}
	if items == nil {
		return n, nil
	}
	return n.WithItems(items), nil
}

// MapChildren is [Node.EditChildren] for an edit that cannot fail.
func (n *Node) MapChildren(edit func(key string, child *Node) *Node) *Node {
	edited, _ := n.EditChildren(func(key string, child *Node) (*Node, error) { return edit(key, child), nil })
	return edited
}

// MapScalars passes every scalar in n, at any depth, through edit.
func (n *Node) MapScalars(edit func(*Node) *Node) *Node {
	if n.IsScalar() {
		return edit(n)
	}
	return n.MapChildren(func(_ string, child *Node) *Node { return child.MapScalars(edit) })
}

func (n *Node) withFields(fields []Field) *Node {
	return &Node{Kind: Map, Fields: fields, Pos: n.Pos}
}

// AsStrings returns the map n with each value as a string of the same text, and null as "".
func (n *Node) AsStrings() (*Node, error) {
	if !n.IsMap() {
		return nil, n.Expected("a map of strings")
	}
	return n.EditChildren(func(_ string, value *Node) (*Node, error) {
		if !value.IsScalar() {
			return nil, value.Expected("a string")
		}
		return value.As(String), nil
	})
}
