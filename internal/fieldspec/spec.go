// Package fieldspec says which fields each transformer works on: the defaults
// for Kubernetes' own kinds, and what a kustomization adds to them.
package fieldspec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldpath"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// A Spec is a field in the kinds that its Gvk selects.
type Spec struct {
	resource.Gvk
	Path   string
	Steps  fieldpath.Slashed
	Create bool
	Pos    diag.Pos // none for a default
}

// Specs is a list of fields. It is never changed in place.
type Specs []Spec

// Compile returns field specs as a kustomization wrote them.
func Compile(written []kustomization.FieldSpec) Specs {
	specs := make(Specs, len(written))
	for i, w := range written {
		specs[i] = Spec{w.Gvk, w.Path, fieldpath.ParseSlashed(w.Path), w.Create, w.Pos()}
	}
	return specs
}

// Apply returns root, an object of the kind gvk, with edit applied to each of
// the fields. It gets nil for a field that is to be created at pos.
func (s Specs) Apply(root *tree.Node, gvk resource.Gvk, pos diag.Pos, edit func(*tree.Node) (*tree.Node, error)) (_ *tree.Node, err error) {
	for i := 0; i < len(s) && err == nil; i++ {
		if spec := &s[i]; spec.Selects(gvk) {
			root, err = spec.Steps.Apply(root, &fieldpath.Walk{Edit: edit, Create: spec.Create, Pos: cmp.Or(pos, spec.Pos)})
		}
	}
	return root, err
}

// Visit is [Specs.Apply] for the fields that exist, whether or not their specs would create them.
func (s Specs) Visit(root *tree.Node, gvk resource.Gvk, edit func(*tree.Node) (*tree.Node, error)) (_ *tree.Node, err error) {
	for i := 0; i < len(s) && err == nil; i++ {
		if spec := &s[i]; spec.Selects(gvk) {
			root, err = spec.Steps.Apply(root, &fieldpath.Walk{Edit: edit, Pos: spec.Pos})
		}
	}
	return root, err
}

// Merge returns s followed by what is new in more. As in kustomize, a spec is
// not new if s has its path for any of the kinds that it selects.
func (s Specs) Merge(more Specs) (Specs, error) {
	if same(s, more) {
		return s, nil
	}
	s = slices.Clip(s)
	for _, spec := range more {
		i := slices.IndexFunc(s, func(known Spec) bool { return known.Path == spec.Path && spec.Selects(known.Gvk) })
		if i < 0 {
			s = append(s, spec)
		} else if s[i].Create != spec.Create {
			return nil, diag.Errorf(cmp.Or(spec.Pos, s[i].Pos), "two field specs for %s disagree on create", spec.Path).
				WithHint("the built-in specs count too; change `create` here, or remove this spec")
		}
	}
	return s, nil
}

func same[T any](a, b []T) bool {
	return len(b) == 0 || len(a) == len(b) && &a[0] == &b[0]
}

// sorted orders entries by kind, which decides what a later merge keeps, and the order of renames.
func sorted[T any](entries []T, gvk func(T) resource.Gvk) []T {
	compare := func(a, b T) int { return compareKinds(gvk(a), gvk(b)) }
	if slices.IsSortedFunc(entries, compare) {
		return entries
	}
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, compare)
	return entries
}

func (s Specs) sorted() Specs { return sorted(s, func(spec Spec) resource.Gvk { return spec.Gvk }) }

func compareKinds(a, b resource.Gvk) int {
	if a == b {
		return 0
	}
	if order := DefaultKindOrder().Rank(a.Kind) - DefaultKindOrder().Rank(b.Kind); order != 0 {
		return order
	}
	return strings.Compare(SortName(a), SortName(b))
}
