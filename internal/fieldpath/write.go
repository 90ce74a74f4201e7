package fieldpath

import (
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/tree"
)

// A Write sets every value that a [Dotted] path leads to.
type Write struct {
	// Set gets each value, or nil for one that is to be created, and its field's type if that is known.
	Set func(old *tree.Node, t *schema.Type) (*tree.Node, error)

	// Inside, if not nil, follows the rest of the path into a string that holds YAML or JSON.
	Inside func(text *tree.Node, rest Dotted) (*tree.Node, error)

	Create bool
	Exact  bool     // [field=value] picks the first entry with that value, and is no pattern
	Pos    diag.Pos // of the instruction

	Found int // how many values were set
}

// Apply returns n, of type t, with the values at p set. In a path, * picks every
// entry of a list, and the value in [field=value] may match anywhere in the field.
func (p Dotted) Apply(n *tree.Node, t *schema.Type, w *Write) (*tree.Node, error) {
	if len(p) == 0 {
		w.Found++
		return w.Set(n, t)
	}
	s := p[0]
	if n.IsNull() {
		if !w.Create {
			return n, nil
		}
		if n = tree.NewMap(w.Pos); s.picks || s.text == "*" || s.index() >= 0 && !t.Is(schema.Object) {
			n = tree.NewList(w.Pos)
		}
	}
	switch {
	case n.IsList():
		return p.applyToList(n, t.Item(), w)
	case n.Kind == tree.String && w.Inside != nil:
		return w.Inside(n, p)
	case n.IsScalar():
		return nil, diag.Errorf(w.Pos, "the path goes on to %s, but this is %s", s.text, n.Kind)
	case (s.picks || s.text == "*") && n.Get(s.text) == nil:
		return nil, diag.Errorf(w.Pos, "%s picks from a list, but this is a map", s.text)
	}

	old := n.Get(s.text)
	if old == nil && !w.Create {
		return n, nil
	}
	child, err := p[1:].Apply(old, t.Field(s.text), w)
	if err != nil {
		return nil, tree.InField(s.text, err)
	}
	return n.With(s.text, child), nil
}

func (p Dotted) applyToList(list *tree.Node, t *schema.Type, w *Write) (*tree.Node, error) {
	s := p[0]
	i := s.index()
	if w.Exact && (s.picks || s.text == "-") {
		i = s.pickOne(list.Items)
	}
	switch {
	case i >= 0 && i < len(list.Items):
		item, err := p[1:].Apply(list.Items[i], t, w)
		if err != nil {
			return nil, tree.InItem(i, err)
		}
		return list.WithItem(i, item), nil
	case i == len(list.Items) && w.Create:
		return p.appendEntry(list, nil, t, w)
	case i >= 0:
		return nil, diag.Errorf(w.Pos, "there is no entry %d in this list of %d", i, len(list.Items))
	case !s.picks && s.text != "*":
		return nil, diag.Errorf(w.Pos, "%s is a key, but this is a list", s.text).
			WithHint("pick an entry by its index, by [name=value], or all of them by *")
	case s.badPattern != nil && !w.Exact:
		return nil, diag.At(w.Pos, s.badPattern)
	}

	picked := false
	list, err := list.EditChildren(func(_ string, item *tree.Node) (*tree.Node, error) {
		if subject := s.subject(item); s.picks && (w.Exact || subject == nil || !s.pattern.Match(subject.Text())) {
			return item, nil
		}
		picked = true
		return p[1:].Apply(item, t, w)
	})
	if err != nil || picked || !s.picks || !w.Create {
		return list, err
	}
	return p.createPicked(list, t, w)
}

// createPicked adds the entry that [field=value] would have picked.
func (p Dotted) createPicked(list *tree.Node, t *schema.Type, w *Write) (*tree.Node, error) {
	s := p[0]
	if !w.Exact && !s.pattern.Match(s.value) {
		return nil, diag.Errorf(w.Pos, "%s matches no entry, and none can be created from a pattern", s.text).
			WithHint("to create the entry, write its plain value")
	}
	entry := tree.NewString(s.value, w.Pos)
	if s.field == "" {
		return p.appendEntry(list, t.Infer(entry), t, w)
	}
	return p.appendEntry(list, tree.NewMap(w.Pos, tree.NewField(s.field, t.Field(s.field).Infer(entry))), t, w)
}

func (p Dotted) appendEntry(list, entry *tree.Node, t *schema.Type, w *Write) (*tree.Node, error) {
	entry, err := p[1:].Apply(entry, t, w)
	if err != nil {
		return nil, tree.InItem(len(list.Items), err)
	}
	return list.Spliced(len(list.Items), len(list.Items), entry), nil
}
