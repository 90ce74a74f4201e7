package transformers

import (
	"context"
	"sync/atomic"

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
	set := (&pairSetter{values: p.Values}).set
	return m.Update(func(r *resource.Resource) (*resource.Resource, error) {
		return withRoot(r)(p.Fields.Apply(r.Root(), r.Gvk(), p.Values.Pos, set))
	})
}

// A pairSetter remembers its last result. Neighbours that got their labels from
// one kustomization share one map, and so go on sharing it.
type pairSetter struct {
	values *tree.Node
	last   atomic.Pointer[struct{ before, after *tree.Node }]
}

func (s *pairSetter) set(old *tree.Node) (*tree.Node, error) {
	switch last := s.last.Load(); {
	case last != nil && last.before == old:
		return last.after, nil
	case old == nil || old.IsMap():
		after := old.Overlay(s.values)
		s.last.Store(&struct{ before, after *tree.Node }{old, after})
		return after, nil
	case old.IsNull():
		return old, nil
	}
	return nil, old.Expected("a map")
}
