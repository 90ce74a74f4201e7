package transformers

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldpath"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// BindVar ties a var to the resource that it names now, whatever that is called later.
func BindVar(m *resmap.ResMap, v kustomization.Var) error {
	id := v.ObjRef.ResId
	if apiVersion := v.ObjRef.APIVersion; strings.Contains(apiVersion, "/") {
		id.Gvk = resource.NewGvk(apiVersion, id.Kind)
	} else if apiVersion != "" {
		id.Version = apiVersion
	}
	find := m.Find
	if id.Namespace == "" {
		find = m.FindByGVKN
	}
	slots := find(id)
	if len(slots) > 1 {
		return diag.At(v.Pos(), m.Ambiguous("the var "+v.Name, slots))
	}
	for _, slot := range slots {
		m.Set(slot, m.At(slot).WithMeta(func(meta *resource.Meta) { meta.Vars = append(slices.Clip(meta.Vars), v.Name) }))
	}
	return nil
}

// Vars replaces $(NAME) in Fields by the value of the var of that name, and $$ by $.
// Each var must have been bound by [BindVar].
type Vars struct {
	Vars   []kustomization.Var
	Fields Fields

	// Own is the file whose vars get a warning if nothing uses them. A base's may be there for other overlays.
	Own *diag.File
}

type varValue struct {
	*tree.Node
	used atomic.Bool
}

type varValues map[string]*varValue

// Transform implements [resmap.Transformer].
func (t Vars) Transform(_ context.Context, m *resmap.ResMap, log *diag.Log) error {
	if len(t.Vars) == 0 {
		return nil
	}
	values, err := t.read(m)
	if err != nil {
		return err
	}
	err = m.Update(func(r *resource.Resource) (*resource.Resource, error) {
		root, err := t.Fields.Visit(r.Root(), r.Gvk(), values.expandField)
		if err != nil || root == r.Root() {
			return r, err
		}
		return r.WithRoot(expandCopies(r, root)), nil
	})
	for _, v := range t.Vars {
		if value := values[v.Name]; !value.IsScalar() {
			log.Add(diag.Warnf(v.Pos(), "the var %s is %s, and so is not replaced", v.Name, value.Kind))
		} else if err == nil && !value.used.Load() && v.Pos().File == t.Own {
			log.Add(diag.Warnf(v.Pos(), "the var %s is never used", v.Name))
		}
	}
	return err
}

// expandCopies gives a common label or annotation that held a var its new value
// in selectors and templates too, though those are not among the fields of vars.
func expandCopies(before *resource.Resource, after *tree.Node) *tree.Node {
	expanded := map[*tree.Node]*tree.Node{}
	for _, key := range []string{"labels", "annotations"} {
		for old, now := range tree.Join(before.Root().At("metadata", key), after.At("metadata", key)) {
			if old != nil && now != nil && old.Value != now.Value && old.Value.Pos.File != before.Pos().File {
				expanded[old.Value] = now.Value
			}
		}
	}
	if len(expanded) == 0 {
		return after
	}
	return after.MapScalars(func(n *tree.Node) *tree.Node { return cmp.Or(expanded[n], n) })
}

func (t Vars) read(m *resmap.ResMap) (varValues, error) {
	sources := map[string]*resource.Resource{}
	for _, r := range m.All() {
		for _, name := range r.Meta().Vars {
			sources[name] = r
		}
	}
	values := make(varValues, len(t.Vars))
	for _, v := range t.Vars {
		source := sources[v.Name]
		if source == nil {
			return nil, diag.Errorf(v.At("objref").Pos(), "the var %s needs %s, which is not in the build", v.Name, v.ObjRef.ResId)
		}
		path := orName(v.FieldRef.FieldPath)
		value := fieldpath.ParseVar(path).Get(source.Root())
		if value == nil {
			return nil, diag.Errorf(v.At("fieldref").Pos(), "the var %s needs %s, which %s does not have", v.Name, path, source)
		}
		if value.IsNull() {
			value = tree.NewString(value.Value, value.Pos)
		}
		values[v.Name] = &varValue{Node: value}
	}
	return values, nil
}

func (values varValues) expandField(n *tree.Node) (*tree.Node, error) {
	if n.IsScalar() {
		return values.expand(n), nil
	}
	return n.EditChildren(func(_ string, child *tree.Node) (*tree.Node, error) {
		if n.IsList() && child.Kind != tree.String {
			return nil, child.Expected("a string")
		}
		return values.expand(child), nil
	})
}

// expand replaces the vars in a string. One that is nothing but a var takes that var's type.
func (values varValues) expand(n *tree.Node) *tree.Node {
	if n.Kind != tree.String || !strings.Contains(n.Value, "$") {
		return n
	}
	var text strings.Builder
	for rest := n.Value; ; {
		before, after, found := strings.Cut(rest, "$")
		text.WriteString(before)
		if !found {
			return n.WithText(text.String(), n.Pos)
		}
		name, afterName, closed := "", "", false
		if strings.HasPrefix(after, "(") {
			name, afterName, closed = strings.Cut(after[1:], ")")
		}
		value := values[name]
		switch {
		case !closed:
			text.WriteByte('$')
			rest = strings.TrimPrefix(after, "$")
			continue
		case value == nil || !value.IsScalar():
			text.WriteString("$(" + name + ")")
		case len(n.Value) == len("$()")+len(name):
			value.used.Store(true)
			return value.Node
		default:
			value.used.Store(true)
			text.WriteString(varText(value.Node))
		}
		rest = afterName
	}
}

func varText(value *tree.Node) string {
	if value.Kind == tree.Bool {
		return strconv.FormatBool(value.IsTrue())
	}
	return value.Value
}
