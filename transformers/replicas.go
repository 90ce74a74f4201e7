package transformers

import (
	"context"
	"slices"
	"strconv"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// Replicas sets the size of the workloads that have, or once had, a name.
type Replicas struct {
	Replica kustomization.Replica
	Fields  Fields
}

// Transform implements [resmap.Transformer].
func (t Replicas) Transform(_ context.Context, m *resmap.ResMap, _ *diag.Log) error {
	name := t.Replica.Name
	slots := m.Search(resmap.Query{Name: name}, func(r *resource.Resource) bool {
		return r.AnyKey(func(key resource.ResId) bool { return key.Name == name && t.scales(key.Gvk) })
	})
	if len(slots) == 0 {
		var names []string
		for _, r := range m.All() {
			if t.scales(r.Gvk()) {
				names = append(names, r.OriginalKey().Name)
			}
		}
		return diag.Errorf(t.Replica.At("name").Pos(), "there is no workload named %q whose replicas can be set", name).Suggesting(name, names)
	}
	count := t.Replica.At("count").String(strconv.FormatInt(t.Replica.Count, 10)).As(tree.Int)
	return editSlots(m, slots, func(r *resource.Resource) (*resource.Resource, error) {
		return withRoot(r)(t.Fields.Apply(r.Root(), r.Gvk(), count.Pos, func(old *tree.Node) (*tree.Node, error) {
			return count, checkScalar(old)
		}))
	})
}

func (t Replicas) scales(gvk resource.Gvk) bool {
	return slices.ContainsFunc(t.Fields, func(spec fieldspec.Spec) bool { return spec.Selects(gvk) })
}
