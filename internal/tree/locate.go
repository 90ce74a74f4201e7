package tree

import (
	"strconv"
	"strings"

	"github.com/strake-dev/strake/api/diag"
)

// InField puts a map key in front of the field path of err. Paths are built
// this way, on the way out, so that success pays nothing for them.
func InField(key string, err error) error {
	return inside(PathKey(key), err)
}

// InItem puts a list index in front of the field path of err.
func InItem(index int, err error) error {
	return inside("["+strconv.Itoa(index)+"]", err)
}

func inside(step string, err error) error {
	return diag.Amend(err, func(d *diag.Diagnostic) { d.Field = JoinPath(step, d.Field) })
}

// PathKey returns key as one step of a field path, in brackets if it needs them.
func PathKey(key string) string {
	if key == "" || strings.ContainsAny(key, ".[") {
		return "[" + key + "]"
	}
	return key
}

// JoinPath returns the field path that follows outer, then inner.
func JoinPath(outer, inner string) string {
	if outer == "" || inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}

// A Location is how far a field path leads into a tree.
type Location struct {
	Node   *Node    // the value at the path, or the last one on the way that exists
	KeyPos diag.Pos // where the key of Node stands; for a list entry, the entry
	Found  bool     // whether Node is at the end of the path
}

// Pos is the best place to point at: a scalar itself, or else the key above the
// list, the map or the gap.
func (l Location) Pos() diag.Pos {
	if l.Found && l.Node.IsScalar() && !l.Node.IsBlank() {
		return l.Node.Pos
	}
	return l.KeyPos
}

// Locate follows a path as the API server writes it, such as
// spec.containers[0].env or metadata.labels[app.kubernetes.io/name]. It also
// takes [name=web] for a list entry, and a key with dots outside brackets.
func (n *Node) Locate(path string) Location {
	at := Location{Node: n, KeyPos: n.Pos}
	for path != "" {
		field, rest := at.Node.step(strings.TrimPrefix(path, "."))
		if field.Value == nil {
			return at
		}
		at.Node, at.KeyPos, path = field.Value, field.Pos, rest
	}
	at.Found = true
	return at
}

// step takes the longest start of path that names a child of n.
func (n *Node) step(path string) (child Field, rest string) {
	for end := len(path); end > 0; end-- {
		if end < len(path) && path[end] != '.' && path[end] != '[' {
			continue
		}
		if child = n.child(path[:end]); child.Value == nil && end > 1 && path[0] == '[' && path[end-1] == ']' {
			child = n.child(path[1 : end-1])
		}
		if child.Value != nil {
			return child, path[end:]
		}
	}
	return Field{}, path
}

func (n *Node) child(name string) Field {
	if field := n.Field(name); field != nil {
		return *field
	}
	if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(n.Items) {
		return NewField(name, n.Items[i])
	}
	if key, value, ok := strings.Cut(name, "="); ok {
		for _, item := range n.Items {
			if found := item.Get(key); found != nil && found.Text() == value {
				return NewField(name, item)
			}
		}
	}
	return Field{}
}

// Expected returns the error for a node that is not of the wanted shape.
func (n *Node) Expected(wanted string) *diag.Diagnostic {
	return diag.Errorf(n.Pos, "expected %s, found %s", wanted, n.Kind)
}
