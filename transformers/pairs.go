package transformers

import (
	"context"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// Pairs sets labels or annotations.
type Pairs struct {
	Values *resource.Node // a map of strings
	Fields Fields         // the maps to set them in
}

// Transform implements [resmap.Transformer].
func (p Pairs) Transform(_ context.Context, m *resmap.ResMap, _ *diag.Log) error {
	if p.Values.IsEmpty() {
		return nil
	}
	return m.Update(func(r *resource.Resource) (*resource.Resource, error) {
		return withRoot(r)(p.Fields.Apply(r.Root(), r.Gvk(), p.Values.Pos, p.set))
	})
}

func (p Pairs) set(old *tree.Node) (*tree.Node, error) {
	switch {
	case old == nil || old.IsMap():
		return old.Overlay(p.Values), nil
	case old.IsNull():
		return old, nil
	}
	return nil, old.Expected("a map")
}
