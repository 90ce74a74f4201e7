package transformers

import (
	"context"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// Affix adds a prefix or a suffix to names.
type Affix struct {
	Text   *resource.Node
	Suffix bool
	Fields Fields
}

// Transform implements [resmap.Transformer].
func (a Affix) Transform(_ context.Context, m *resmap.ResMap, _ *diag.Log) error {
	if a.Text.Text() == "" {
		return nil
	}
	return m.Update(func(r *resource.Resource) (_ *resource.Resource, err error) {
		original := r.OriginalKey().Gvk
		if hasFixedName(original) {
			return r, nil
		}
		for i := 0; i < len(a.Fields) && err == nil; i++ {
			if !a.Fields[i].Selects(original) {
				continue
			}
			if a.Fields[i].Path == "metadata/name" {
				r = r.Remembered().WithMeta(a.record)
			}
			r, err = withRoot(r)(a.Fields[i:i+1].Apply(r.Root(), r.Gvk(), a.Text.Pos, a.add))
		}
		return r, err
	})
}

// hasFixedName is true of the kinds whose names mean something to the cluster.
func hasFixedName(gvk resource.Gvk) bool {
	return gvk.Kind == "Namespace" || gvk.Kind == "CustomResourceDefinition" ||
		gvk.Kind == "APIService" && gvk.Group == "apiregistration.k8s.io"
}

func (a Affix) record(meta *resource.Meta) {
	if a.Suffix {
		meta.Suffixes = append(slices.Clip(meta.Suffixes), a.Text.Value)
	} else {
		meta.Prefixes = append(slices.Clip(meta.Prefixes), a.Text.Value)
	}
}

func (a Affix) add(name *tree.Node) (*tree.Node, error) {
	if a.Suffix {
		return name.WithText(name.Text()+a.Text.Value, a.Text.Pos), checkScalar(name)
	}
	return name.WithText(a.Text.Value+name.Text(), a.Text.Pos), checkScalar(name)
}
