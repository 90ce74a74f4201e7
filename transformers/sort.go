package transformers

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// Sort puts resources in their order of output.
type Sort struct {
	Options kustomization.SortOptions
}

// Transform implements [resmap.Transformer].
func (s Sort) Transform(_ context.Context, m *resmap.ResMap, _ *diag.Log) error {
	kinds := s.Options.LegacySortOptions
	switch order := s.Options.Order; {
	case order == kustomization.FIFOOrder && kinds != nil:
		return diag.Errorf(s.Options.At("legacySortOptions").Pos(), "legacySortOptions needs `order: legacy`")
	case order == kustomization.FIFOOrder:
	case order != kustomization.LegacyOrder:
		return diag.Errorf(s.Options.At("order").Pos(), "sortOptions.order must be legacy or fifo")
	case kinds != nil:
		sortByKind(m, fieldspec.NewKindOrder(kinds.OrderFirst, kinds.OrderLast))
	default:
		sortByKind(m, fieldspec.DefaultKindOrder())
	}
	return nil
}

// A kindGroup is the resources of one group, version and kind.
type kindGroup struct {
	resource.Gvk
	rank    int
	name    string
	members []sortEntry
}

type sortEntry struct {
	key      string
	resource *resource.Resource
}

func sortByKind(m *resmap.ResMap, order fieldspec.KindOrder) {
	var groups []*kindGroup
	byGvk := map[resource.Gvk]*kindGroup{}
	for _, r := range m.All() {
		group := byGvk[r.Gvk()]
		if group == nil {
			group = &kindGroup{Gvk: r.Gvk(), rank: order.Rank(r.Kind()), name: fieldspec.SortName(r.Gvk())}
			byGvk[r.Gvk()], groups = group, append(groups, group)
		}
		group.members = append(group.members, sortEntry{cmp.Or(r.Namespace(), "~X") + "|" + cmp.Or(r.Name(), "~N"), r})
	}
	slices.SortFunc(groups, func(a, b *kindGroup) int {
		if a.Kind == "Namespace" && b.Kind == "Namespace" && (a.Group == "" || b.Group == "") {
			return strings.Compare(b.name, a.name) // real namespaces go before custom kinds of that name
		}
		return cmp.Or(a.rank-b.rank, strings.Compare(a.name, b.name))
	})

	sorted := make([]*resource.Resource, 0, m.Len())
	for _, group := range groups {
		slices.SortFunc(group.members, func(a, b sortEntry) int { return strings.Compare(a.key, b.key) })
		for _, member := range group.members {
			sorted = append(sorted, member.resource)
		}
	}
	m.Reset(sorted)
}
