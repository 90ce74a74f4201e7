package prune

import (
	"strconv"

	"github.com/strake-dev/strake/internal/tree"
)

// A pruner works on the tree, not through the server's Go type, so that what stays
// keeps its position and no large integer passes through a float.
type pruner struct {
	stockServer bool
}

type edit func(*tree.Node) (*tree.Node, error)

func (p pruner) schema(n *tree.Node) (*tree.Node, error) {
	return p.object(n, func(key string) shape {
		if key == sensitiveMarker && !p.stockServer {
			return flag
		}
		return schemaKeyword(key)
	})
}

// object keeps the entries of a map that the server would store.
func (p pruner) object(n *tree.Node, shapeOf func(key string) shape) (*tree.Node, error) {
	if n.IsNull() {
		return tree.NewMap(n.Pos), nil
	}
	if !n.IsMap() {
		return nil, n.Expected("a map")
	}
	return n.EditChildren(func(key string, child *tree.Node) (*tree.Node, error) {
		s := shapeOf(key)
		if s == unknown || child.IsNull() {
			return nil, nil
		}
		child, err := p.keyword(s, child)
		if err != nil || s.omitsEmpty() && isZero(child) {
			return nil, err
		}
		return child, nil
	})
}

func (p pruner) keyword(s shape, n *tree.Node) (*tree.Node, error) {
	switch s {
	case text, optionalText, requiredText:
		return keepText(n)
	case flag, optionalFlag:
		return keepIf(n.Kind == tree.Bool, n, "true or false")
	case number:
		return keepIf(isNumber(n), n, "a number")
	case integer:
		_, err := strconv.ParseInt(n.Canonical(), 10, 64)
		return keepIf(isNumber(n) && err == nil, n, "an integer")
	case texts:
		return eachItem(n, keepText)
	case values:
		return keepIf(n.IsList(), n, "a list")
	case schema:
		return p.schema(n)
	case schemas:
		return eachItem(n, p.schema)
	case namedSchemas:
		return eachValue(n, p.schema)
	case schemaOrSchemas:
		if n.IsList() {
			return eachItem(n, p.schema)
		}
		return p.schema(n)
	case schemaOrFlag:
		if n.IsMap() {
			return p.schema(n)
		}
		return keepIf(n.Kind == tree.Bool, n, "a schema, true or false")
	case dependencies:
		return eachValue(n, p.dependency)
	case rules:
		return eachItem(n, func(rule *tree.Node) (*tree.Node, error) { return p.object(rule, ruleKeyword) })
	case externalDocs:
		return p.object(n, docsKeyword)
	default:
		return n, nil
	}
}

func (p pruner) dependency(n *tree.Node) (*tree.Node, error) {
	if n.IsList() {
		return eachItem(n, keepText)
	}
	return p.schema(n)
}

func eachItem(n *tree.Node, edit edit) (*tree.Node, error) {
	if !n.IsList() {
		return nil, n.Expected("a list")
	}
	return n.EditChildren(func(_ string, item *tree.Node) (*tree.Node, error) { return edit(item) })
}

func eachValue(n *tree.Node, edit edit) (*tree.Node, error) {
	if !n.IsMap() {
		return nil, n.Expected("a map")
	}
	return n.EditChildren(func(_ string, value *tree.Node) (*tree.Node, error) { return edit(value) })
}

func keepText(n *tree.Node) (*tree.Node, error) {
	return keepIf(n.Kind == tree.String || n.IsNull(), n, "a string")
}

func keepIf(ok bool, n *tree.Node, wanted string) (*tree.Node, error) {
	if !ok {
		return nil, n.Expected(wanted)
	}
	return n, nil
}

func isNumber(n *tree.Node) bool { return n.Kind == tree.Int || n.Kind == tree.Float }

func isZero(n *tree.Node) bool {
	switch n.Kind {
	case tree.Bool:
		return !n.IsTrue()
	case tree.String:
		return n.Value == ""
	default:
		return n.IsEmpty()
	}
}
