package schema

import "github.com/strake-dev/strake/internal/tree"

// Conform returns a scalar that is being written into a field of type t, with
// that type if its text allows. It reports whether t had a say.
func (t *Type) Conform(value *tree.Node) (_ *tree.Node, decided bool) {
	if t == nil || !value.IsScalar() || value.IsNull() {
		return value, false
	}
	if t.Kind == String {
		return value.As(tree.String), true
	}
	written := tree.Resolve(value.Value)
	switch {
	case t.Kind == Boolean && written == tree.Bool,
		t.Kind == Number && written == tree.Float,
		(t.Kind == Integer || t.Kind == Number || t.Kind == IntOrString) && written == tree.Int:
		return value.As(written), true
	case t.Kind == Boolean:
		word := value.AsOldBool()
		return word, word != value
	case t.Kind == IntOrString && written == tree.String:
		return value, true
	}
	return value, false
}

// Infer types a scalar for a new field. Where t has no say, the text decides as
// it would in a file, unless a string would then print as other text.
func (t *Type) Infer(value *tree.Node) *tree.Node {
	value, decided := t.Conform(value)
	if decided || value.Kind != tree.String {
		return value
	}
	if typed := value.As(tree.Resolve(value.Value)); typed.Canonical() == value.Value {
		return typed
	}
	return value
}

// ResolveBooleans returns n with each unquoted yes, no, on or off in a boolean
// field turned into the boolean that kubectl would send.
func (t *Type) ResolveBooleans(n *tree.Node) *tree.Node {
	switch {
	case t == nil:
		return n
	case t.Kind == Boolean:
		return n.AsOldBool()
	}
	return n.MapChildren(func(key string, child *tree.Node) *tree.Node {
		if _, word := tree.OldBool(child.Value); child.IsScalar() && !word {
			return child
		}
		if n.IsList() {
			return t.Item().ResolveBooleans(child)
		}
		return t.Field(key).ResolveBooleans(child)
	})
}
