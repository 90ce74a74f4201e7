package fieldpath

import (
	"strconv"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

// A Slashed path, such as spec/containers/image, is a series of keys. It passes
// through every entry of any list on its way. A key that ends in [] is a list,
// and so is never created.
type Slashed []string

// ParseSlashed reads the path of a field spec.
func ParseSlashed(path string) Slashed { return split(path, "/") }

// A Walk edits the values that a path leads to.
type Walk struct {
	// Edit gets each value, or nil for one that is to be created.
	Edit func(*tree.Node) (*tree.Node, error)

	// Skip, if not nil, can pass over a value by looking at the map that holds it.
	Skip func(parent *tree.Node) bool

	Create bool
	Pos    diag.Pos // of what is created
}

// Apply returns n with the values at p edited.
func (p Slashed) Apply(n *tree.Node, w *Walk) (*tree.Node, error) {
	switch {
	case len(p) == 0:
		return w.Edit(n)
	case n.IsNull():
		return n, nil
	case n.IsList():
		return n.EditChildren(func(_ string, item *tree.Node) (*tree.Node, error) { return p.Apply(item, w) })
	case !n.IsMap():
		return nil, n.Expected("a map or a list")
	}

	key, isList := strings.CutSuffix(p[0], "[]")
	old := n.Get(key)
	if old == nil && !isKey(key) {
		return nil, diag.Errorf(w.Pos, "the field spec's path %q cannot have %q in it", strings.Join(p, "/"), p[0]).
			WithHint("its path is keys only, and passes through every entry of a list")
	}
	child := old
	switch {
	case old != nil && len(p) == 1 && w.Skip != nil && w.Skip(n):
		return n, nil
	case !old.IsNull():
	case isList && old != nil:
		child = tree.NewList(old.Pos) // as in kustomize, a null list becomes an empty one
	case w.Create && !isList && len(p) > 1:
		child = tree.NewMap(w.Pos)
	case w.Create && !isList:
		child = nil
	case old == nil:
		return n, nil
	}
	child, err := p[1:].Apply(child, w)
	switch {
	case err != nil:
		return nil, tree.InField(key, err)
	case child == old:
		return n, nil
	}
	return n.With(key, child), nil
}

// isKey is false for what can only be meant as a way into a list.
func isKey(step string) bool {
	if step == "" || step == "*" || step[0] == '[' {
		return false
	}
	if step[0] > '9' {
		return true
	}
	_, err := strconv.Atoi(step)
	return err != nil
}
