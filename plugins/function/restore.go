package function

import (
	"context"
	"strconv"

	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// batch is how many resources are worth a core of their own.
const batch = 32

// A shipment is the resources that one run of a function was given.
type shipment struct {
	originals  []*resource.Resource
	sent       []*resource.Resource // the same, with their annotations
	byKey      map[resource.ResId]int
	byIdentity map[string]int
}

func (f *function) ship(ctx context.Context, resources []*resource.Resource) (*shipment, error) {
	sent, err := withProvenance(ctx, resources...)
	if err != nil {
		return nil, err
	}
	s := &shipment{
		originals:  resources,
		sent:       sent,
		byKey:      make(map[resource.ResId]int, len(resources)),
		byIdentity: make(map[string]int, len(resources)),
	}
	err = parallel.Batches(len(resources), batch, func(i int) error {
		notes := append(historyOf(resources[i]), identityOf(resources[i]))
		if !f.plainStream {
			notes = append(notes, placeInList(i)...)
		}
		sent[i] = annotated(sent[i], notes)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, r := range s.sent {
		s.byKey[r.Key()], s.byIdentity[r.Annotation(identity)] = i, i
	}
	return s, nil
}

// sourceOf returns the resource that an item was made from, or nil if it is new.
func (s *shipment) sourceOf(item *resource.Resource) *resource.Resource {
	for _, key := range []string{itemID, legacyID} {
		if id, err := strconv.Atoi(item.Annotation(key)); err == nil && id >= 1 && id <= len(s.originals) {
			return s.originals[id-1]
		}
	}
	if i, found := s.byIdentity[item.Annotation(identity)]; found {
		return s.originals[i]
	}
	if i, found := s.byKey[item.Key()]; found {
		return s.originals[i]
	}
	return nil
}

// receive turns the items that a function returned into resources of the build.
func (f *function) receive(s *shipment, items []*resource.Resource) ([]*resource.Resource, error) {
	roots := make([]*resource.Node, len(items))
	for i, item := range items {
		roots[i] = item.Root()
	}
	resources, err := resource.FromDocuments(roots)
	if err != nil {
		return nil, f.explain(inOutput(err))
	}
	schemas := f.config.Schemas()
	if len(s.originals) > 0 {
		schemas = s.originals[0].Schemas()
	}
	return resources, parallel.Batches(len(resources), batch, func(i int) error {
		item := resources[i].WithSchemas(schemas)
		resources[i] = f.restore(item, s.sourceOf(item))
		return nil
	})
}

// restore moves an item's history back into its Meta, and gives it the positions of source, which may be nil.
func (f *function) restore(item, source *resource.Resource) *resource.Resource {
	var meta resource.Meta
	var before *tree.Node
	if source != nil {
		meta, before = source.Meta(), annotated(source, nil).Root()
		if source.Key() != item.Key() {
			meta.Vars = nil
		}
	}
	// The annotations decide, since a function that renames by editing text edits them too.
	// Where they are gone the earlier names stay, so that references still follow.
	meta.NeedsHash, meta.FromHelm = false, false
	if item.Annotation(origin) == "" {
		meta.Origin = nil
	}
	if item.Annotation(transformations) == "" {
		meta.Transformations = nil
	}
	item = item.WithMeta(func(m *resource.Meta) { *m = meta }).WithRecordedMeta()
	item = annotated(item, nil).WithoutAnnotations(func(key string) bool {
		return wasSentAlong(key) || key == origin && meta.Origin != nil || key == transformations && meta.Transformations != nil
	})
	if written := before.At("metadata", "annotations", transformations); written != nil && meta.Transformations != nil {
		item = item.WithAnnotation(transformations, written.Text(), written.Pos) // the part that was there before this build
	}
	return item.WithRoot(grafter{keepStyles: f.ownStyles}.graft(before, item.Root()))
}
