package patch

import (
	"strconv"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

// A pointer is an RFC 6901 path, such as /spec/containers/0.
type pointer struct {
	steps   []string
	written *tree.Node
}

func parsePointer(operation *tree.Node, key string) (pointer, error) {
	p := pointer{written: operation.Get(key)}
	switch {
	case p.written.IsNull():
		return p, diag.Errorf(operation.Pos, "this operation has no %s", key)
	case p.written.Kind != tree.String:
		return p, p.written.Expected("a path such as /spec/replicas")
	case p.written.Value == "":
		return p, nil
	case p.written.Value[0] != '/':
		return p, diag.Errorf(p.written.Pos, "the path %s must start with a slash", p.written.Value).
			WithHint("write /%s", p.written.Value)
	}
	p.steps = strings.Split(p.written.Value[1:], "/")
	for i, step := range p.steps {
		p.steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return p, nil
}

func (p pointer) get(n *tree.Node) (_ *tree.Node, err error) {
	for depth := range p.steps {
		if n, _, err = p.child(n, depth); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// isMissingKey reports whether p leads to a map that lacks only the last step, which a test takes for null.
func (p pointer) isMissingKey(root *tree.Node) bool {
	if len(p.steps) == 0 {
		return false
	}
	last := len(p.steps) - 1
	parent, _ := pointer{p.steps[:last], p.written}.get(root)
	return parent.IsMap() && parent.Get(p.steps[last]) == nil
}

// child takes the step at depth, and also returns its index if n is a list.
func (p pointer) child(n *tree.Node, depth int) (*tree.Node, int, error) {
	if i, ok := index(p.steps[depth], len(n.Items)); ok {
		return n.Items[i], i, nil
	}
	if child := n.Get(p.steps[depth]); child != nil {
		return child, 0, nil
	}
	return nil, 0, p.missing(n, depth)
}

func index(step string, length int) (int, bool) {
	if length == 0 {
		return 0, false
	}
	i, err := strconv.Atoi(step)
	if i < 0 {
		i += length
	}
	return i, err == nil && i >= 0 && i < length
}

func (p pointer) missing(n *tree.Node, depth int) error {
	written := strings.Split(p.written.Value, "/")
	parent, step := strings.Join(written[:depth+1], "/"), p.steps[depth]
	d := diag.Errorf(p.written.Pos, "%s/%s does not exist", parent, written[depth+1])
	switch {
	case n.IsList():
		return d.WithNote("%s is a list of %d", parent, len(n.Items))
	case !n.IsMap():
		return d.WithNote("%s is %s", parent, n.Kind)
	case depth+1 < len(p.steps) && (strings.HasSuffix(parent, "/labels") || strings.HasSuffix(parent, "/annotations")):
		return d.WithHint("write a slash inside a key as ~1")
	}
	return d.Suggesting(step, n.Keys())
}

// editParent returns n with edit applied to the map or list that holds the value at p.
func (p pointer) editParent(n *tree.Node, depth int, edit func(parent *tree.Node, depth int) (*tree.Node, error)) (*tree.Node, error) {
	if depth == len(p.steps)-1 {
		return edit(n, depth)
	}
	child, i, err := p.child(n, depth)
	if err == nil {
		child, err = p.editParent(child, depth+1, edit)
	}
	switch {
	case err != nil:
		return nil, err
	case n.IsList():
		return n.WithItem(i, child), nil
	}
	return n.With(p.steps[depth], child), nil
}

func (p pointer) add(root, value *tree.Node) (*tree.Node, error) {
	return p.set(root, value, func(list *tree.Node, step string) *tree.Node {
		i, ok := index(step, len(list.Items)+1)
		if step == "-" {
			i = len(list.Items)
		} else if !ok {
			return nil
		}
		return list.Spliced(i, i, value)
	})
}

func (p pointer) replace(root, value *tree.Node) (*tree.Node, error) {
	return p.set(root, value, func(list *tree.Node, step string) *tree.Node {
		if i, ok := index(step, len(list.Items)); ok {
			return list.WithItem(i, value)
		}
		return nil
	})
}

func (p pointer) set(root, value *tree.Node, inList func(list *tree.Node, step string) *tree.Node) (*tree.Node, error) {
	if p.steps == nil {
		return value, nil
	}
	return p.editParent(root, 0, func(parent *tree.Node, depth int) (*tree.Node, error) {
		if parent.IsMap() {
			return parent.WithField(tree.Field{Key: p.steps[depth], Value: value, Pos: p.written.Pos}), nil
		}
		if parent.IsList() {
			if edited := inList(parent, p.steps[depth]); edited != nil {
				return edited, nil
			}
		}
		return nil, p.missing(parent, depth)
	})
}

func (p pointer) remove(root *tree.Node) (*tree.Node, error) {
	if p.steps == nil {
		return nil, diag.Errorf(p.written.Pos, "a JSON patch cannot remove the whole object").
			WithHint("use a strategic merge patch with `$patch: delete`")
	}
	return p.editParent(root, 0, func(parent *tree.Node, depth int) (*tree.Node, error) {
		_, i, err := p.child(parent, depth)
		switch {
		case err != nil:
			return nil, err
		case parent.IsList():
			return parent.Spliced(i, i+1), nil
		}
		return parent.Without(p.steps[depth]), nil
	})
}
