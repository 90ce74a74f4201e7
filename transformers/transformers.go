// Package transformers holds the built-in transforms, one to a file. Each is a
// [resmap.Transformer] that may be applied to any number of maps, at once if need be.
//
// A value that a transform writes takes the position of the instruction that asked for it.
package transformers

import (
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// Fields says which fields, in which kinds, a transform works on.
type Fields = fieldspec.Specs

// NewFields compiles field specs.
func NewFields(specs ...kustomization.FieldSpec) Fields { return fieldspec.Compile(specs) }

// withRoot is [resource.Resource.WithRoot] for the outcome of an edit that can fail.
func withRoot(r *resource.Resource) func(*tree.Node, error) (*resource.Resource, error) {
	return func(root *tree.Node, err error) (*resource.Resource, error) {
		if err != nil {
			return nil, err
		}
		return r.WithRoot(root), nil
	}
}

// checkScalar refuses a list or a map where a single value is about to be written.
func checkScalar(n *tree.Node) error {
	if n != nil && !n.IsScalar() {
		return n.Expected("a single value")
	}
	return nil
}

// editSlots passes some resources through edit, on all cores if there are many. A nil result removes one.
func editSlots(m *resmap.ResMap, slots []resmap.Slot, edit func(*resource.Resource) (*resource.Resource, error)) error {
	const batch = 32
	edited := make([]*resource.Resource, len(slots))
	err := parallel.Batches(len(slots), batch, func(i int) (err error) {
		r := m.At(slots[i])
		edited[i], err = edit(r)
		return r.Explain(err)
	})
	for i := 0; i < len(slots) && err == nil; i++ {
		m.Set(slots[i], edited[i])
	}
	return err
}
