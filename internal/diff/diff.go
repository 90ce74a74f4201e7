// Package diff compares built targets, object by object and field by field.
//
// [Compare] finds what differs in one target. A [Collector] gathers that for many
// targets into a [Report], in which a change that they share stands once.
// Sensitive values are hidden as differences are found, so no report holds one.
package diff

import (
	"slices"

	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/sensitive"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// A Build is the output of one target. The zero Build is that of a target that does not exist.
type Build struct {
	Resources []*resource.Resource
	CRDs      []*resource.Resource // known to the build, but not printed
}

// An Action is what happened to a target, an object or a field.
type Action string

// The actions.
const (
	Added     Action = "added"
	Removed   Action = "removed"
	Changed   Action = "changed"
	Reordered Action = "reordered" // of a list, whose values are then the keys of its entries
	Failed    Action = "failed"    // of a target that could not be built
)

// Matching says which objects are one and the same.
type Matching int

// The ways to match.
const (
	ByIdentity Matching = iota // as a cluster would, apart from the hash in a generated name
	ByOrigin                   // also across the prefixes, suffixes and namespaces of two overlays
)

// A Difference is what happened to one object of one target.
type Difference struct {
	action Action
	id     resource.ResId
	origin identity // the same in every overlay of one base
	fields []field

	added *addition // in the place of fields
}

// A field is a [Field], and what is left of it without that which only its own target has.
type field struct{ exact, general Field }

// Compare returns the objects that differ, in the order of after, and then those that are gone.
func Compare(before, after Build, matching Matching) []Difference {
	pairs := slices.DeleteFunc(match(before.Resources, after.Resources, matching), func(p pair) bool {
		return p.old != nil && p.current != nil && tree.Equal(p.old.Root(), p.current.Root())
	})
	if len(pairs) == 0 {
		return nil
	}
	kinds := sensitive.NewKinds(before.Resources, before.CRDs, after.Resources, after.CRDs)
	custom, rehashed := customTypes(after), rehashedNames(pairs)

	differences := make([]Difference, len(pairs))
	for i, p := range pairs {
		r := p.latest()
		at := place{kind: r.Schemas().Lookup(r.APIVersion(), r.Kind()), mask: kinds.Of(r)}
		if at.kind == nil {
			at.kind = custom(r)
		}
		d := Difference{action: Changed, id: r.ID(), origin: identityOf(r.OriginalKey())}
		d.origin.namespace = ""
		w := walker{rehashed: rehashed}
		switch {
		case p.old == nil:
			d.action, d.added = Added, &addition{at, at.mask.Apply(r.Root()), r.Pos().String()}
		case p.current == nil:
			w.compare(at, r.Root(), nil)
			d.action, w.fields[0].general = Removed, Field{Action: Removed}
		default:
			w.compare(at, p.old.Root(), r.Root())
		}
		d.fields = w.fields
		differences[i] = d
	}
	return differences
}

// customTypes finds the type of a custom resource in the build's own CRDs, which it reads only when asked.
func customTypes(b Build) func(*resource.Resource) *schema.Type {
	crds, sets := map[resource.Gvk]*tree.Node{}, map[resource.Gvk]*schema.Set{}
	for _, r := range b.Resources {
		if spec := r.Root().Get("spec"); r.Kind() == "CustomResourceDefinition" {
			crds[resource.Gvk{Group: spec.Get("group").Text(), Kind: spec.At("names", "kind").Text()}] = r.Root()
		}
	}
	return func(r *resource.Resource) *schema.Type {
		name := resource.Gvk{Group: r.Gvk().Group, Kind: r.Kind()}
		if crds[name] != nil && sets[name] == nil {
			sets[name] = schema.FromCRDs([]*tree.Node{crds[name]})
		}
		return sets[name].Lookup(r.APIVersion(), r.Kind())
	}
}
