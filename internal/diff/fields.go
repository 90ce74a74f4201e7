package diff

import (
	"cmp"

	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/sensitive"
	"github.com/strake-dev/strake/internal/tree"
)

// A Field is one value that differs.
type Field struct {
	Path      string // such as spec.containers[name=web].image; "" for a whole object
	Action    Action
	Old, New  *tree.Node // nil where there is none
	Sensitive bool       // some of its values are hidden
}

// A place is where in an object two values stand.
type place struct {
	path string
	kind *schema.Type
	mask *sensitive.Mask
}

func (p place) field(key string) place {
	return place{tree.JoinPath(p.path, tree.PathKey(key)), p.kind.Field(key), p.mask.In(key)}
}

func (p place) entry(selector string) place {
	return place{p.path + "[" + selector + "]", p.kind.Item(), p.mask.In("")}
}

// A walker gathers the fields that differ in one object.
type walker struct {
	rehashed map[string]string
	fields   []field
}

// compare takes two values that differ. Either may be nil.
func (w *walker) compare(at place, old, current *tree.Node) {
	at.mask = at.mask.Seeing(old).Seeing(current)
	switch {
	case old.IsMap() && current.IsMap():
		for a, b := range tree.Join(old, current) {
			if was, is := valueOf(a), valueOf(b); !tree.Equal(was, is) {
				w.compare(at.field(cmp.Or(a, b).Key), was, is)
			}
		}
	case old.IsList() && current.IsList():
		if !w.compareByKey(at, old.Items, current.Items) {
			w.compareInOrder(at, old.Items, current.Items)
		}
	case old == nil:
		w.add(at, Added, nil, current)
	case current == nil:
		w.add(at, Removed, old, nil)
	default:
		w.add(at, Changed, old, current)
	}
}

func valueOf(field *tree.Field) *tree.Node {
	if field == nil {
		return nil
	}
	return field.Value
}

func (w *walker) add(at place, action Action, old, current *tree.Node) {
	f := Field{Path: at.path, Action: action, Old: at.mask.Apply(old), New: at.mask.Apply(current)}
	f.Sensitive = f.Old != old || f.New != current
	general := f
	if was, is := w.rehashed[f.Old.Text()], w.rehashed[f.New.Text()]; was != "" && is != "" {
		general.Old, general.New = tree.NewString(was, old.Pos), tree.NewString(is, current.Pos)
	}
	w.fields = append(w.fields, field{f, general})
}
