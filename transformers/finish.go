package transformers

import (
	"context"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// Finish makes resources fit to print. It drops those that are local to the build
// and the annotations that tools keep for themselves, and gives values the types
// that kubectl would: annotations are strings, and yes in a boolean field is true.
type Finish struct{}

// Transform implements [resmap.Transformer].
func (Finish) Transform(_ context.Context, m *resmap.ResMap, _ *diag.Log) error {
	err := m.Update(func(r *resource.Resource) (*resource.Resource, error) {
		if err := r.CheckIdentity(); err != nil || r.IsLocalConfig() {
			return nil, err
		}
		r, err := withStringAnnotations(r)
		if err != nil {
			return nil, err
		}
		r = r.WithoutAnnotations(resource.IsBookkeeping)
		return r.WithRoot(r.Schemas().Lookup(r.APIVersion(), r.Kind()).ResolveBooleans(r.Root())), nil
	})
	if err != nil {
		return err
	}
	return m.CheckUnique()
}

// withStringAnnotations turns each annotation into a string, and removes the map if it is empty.
func withStringAnnotations(r *resource.Resource) (*resource.Resource, error) {
	annotations := r.Annotations()
	if annotations.IsEmpty() || annotations.IsScalar() && annotations.Value == "" {
		return r.WithRoot(r.Root().Without("metadata", "annotations")), nil
	}
	annotations, err := annotations.AsStrings()
	if err != nil {
		return nil, tree.InField("metadata", tree.InField("annotations", err))
	}
	return r.WithRoot(r.Root().WithAt(annotations, "metadata", "annotations")), nil
}
