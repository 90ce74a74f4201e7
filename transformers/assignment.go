package transformers

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldpath"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// An assignment writes a replacement's value into the fields at one path.
type assignment struct {
	value    *tree.Node
	options  kustomization.FieldOptions
	pos      diag.Pos // of the path
	embedded bool     // the fields are inside a string
}

func (a assignment) at(path fieldpath.Dotted, root *tree.Node, t *schema.Type) (*tree.Node, error) {
	w := fieldpath.Write{Create: a.options.Create, Pos: a.pos, Set: a.set}
	w.Inside = func(text *tree.Node, rest fieldpath.Dotted) (*tree.Node, error) {
		w.Found++
		return yamlio.EditEmbedded(text, a.pos, func(doc *tree.Node) (*tree.Node, error) {
			inner := a
			inner.embedded = true
			return inner.at(rest, doc, nil)
		})
	}
	root, err := path.Apply(root, t, &w)
	if err == nil && w.Found == 0 {
		d := diag.Errorf(a.pos, "there is no field %s to replace", path)
		if !a.options.Create {
			d = d.WithHint("to add it, set `create: true` under the target's options")
		}
		return nil, d
	}
	return root, err
}

func (a assignment) set(old *tree.Node, t *schema.Type) (*tree.Node, error) {
	value := a.value
	if delimiter := a.options.Delimiter; delimiter != "" {
		if !value.IsScalar() || checkScalar(old) != nil {
			return nil, diag.Errorf(a.pos, "a delimiter needs a single value on both sides")
		}
		parts := strings.Split(old.Text(), delimiter)
		if i := a.options.Index; i >= 0 && i < len(parts) {
			parts[i] = value.Value
		} else {
			parts = slices.Insert(parts, min(max(i, 0), len(parts)), value.Value)
		}
		value = tree.NewString(strings.Join(parts, delimiter), a.pos)
	}

	switch {
	case !value.IsScalar() && t != nil && t.Kind != schema.Any && t.Kind < schema.Object:
		return nil, diag.Errorf(a.pos, "this field takes a single value, but the source is %s", value.Kind)
	case !value.IsScalar():
		return value, nil
	case old.IsNull():
		return t.Infer(tree.NewString(value.Value, value.Pos)), nil
	case !old.IsScalar():
		return value, nil
	}
	return a.over(old, value, t)
}

// over returns a scalar as it replaces another: with the field's type if that is known, or else with the old value's.
func (a assignment) over(old, value *tree.Node, t *schema.Type) (*tree.Node, error) {
	if typed, decided := t.Conform(value); decided {
		return &tree.Node{Kind: typed.Kind, Style: styleFor(typed.Kind, old), Value: typed.Value, Pos: value.Pos}, nil
	}
	kind := tree.Resolve(value.Value)
	switch {
	case old.Kind == tree.String:
		kind = tree.String
	case kind == old.Kind, a.embedded:
	case (kind == tree.Int || kind == tree.Float) && (old.Kind == tree.Int || old.Kind == tree.Float) && !t.Is(schema.Integer):
	default:
		return nil, diag.Errorf(a.pos, "this field is %s, but the source's value is %s", old.Kind, kind).
			WithNote("the field is set at %s", old.Pos).WithHint("write the field's placeholder as a string")
	}
	return &tree.Node{Kind: kind, Style: styleFor(kind, old), Value: value.Value, Pos: value.Pos}, nil
}

func styleFor(kind tree.Kind, old *tree.Node) tree.Style {
	if kind != tree.String {
		return tree.Plain
	}
	return old.Style
}
