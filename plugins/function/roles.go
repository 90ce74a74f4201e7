package function

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// The annotations through which a generator asks for what configMapGenerator does.
const (
	needsHashRequest = "kustomize.config.k8s.io/needs-hash"
	behaviorRequest  = "kustomize.config.k8s.io/behavior"
)

// validatedByLabel is all that a validator may change.
const validatedByLabel = "validated-by"

type generator struct{ *function }

func (g generator) Generate(ctx context.Context, log *diag.Log) ([]*resource.Resource, error) {
	config, err := g.sentConfig(ctx)
	if err != nil {
		return nil, err
	}
	s := &shipment{}
	if !g.plainStream { // some generators look for their configuration among the items
		s.originals = []*resource.Resource{g.config}
		s.sent = []*resource.Resource{annotated(config, placeInList(0))}
	}
	items, _, err := g.call(ctx, s.sent, log)
	if err != nil || g.onlyResults {
		return nil, err
	}
	resources, err := g.receive(s, items)
	if err != nil {
		return nil, err
	}
	for i, r := range resources {
		if resources[i], err = grantRequests(r); err != nil {
			return nil, err
		}
	}
	return resources, g.checkUnique(resources)
}

func grantRequests(r *resource.Resource) (*resource.Resource, error) {
	needsHash := r.Meta().NeedsHash
	if request := r.Annotations().Get(needsHashRequest); request != nil {
		asked, err := strconv.ParseBool(request.Text())
		if err != nil {
			return nil, r.Errorf("metadata.annotations["+needsHashRequest+"]", "the function set this to %q, not true or false", request.Text())
		}
		needsHash = needsHash || asked
	}
	behavior := resource.Behavior(r.Annotation(behaviorRequest))
	if behavior != resource.Merge && behavior != resource.Replace {
		behavior = resource.Create
	}
	return r.WithoutAnnotations(func(key string) bool { return key == needsHashRequest || key == behaviorRequest }).
		WithMeta(func(m *resource.Meta) { m.NeedsHash, m.Behavior = needsHash, behavior }), nil
}

func (f *function) checkUnique(resources []*resource.Resource) error {
	seen := make(map[resource.ResId]bool, len(resources))
	for _, r := range resources {
		if seen[r.Key()] {
			return f.config.Errorf("", "the function printed %s twice", r)
		}
		seen[r.Key()] = true
	}
	return nil
}

type transformer struct{ *function }

func (t transformer) Transform(ctx context.Context, m *resmap.ResMap, log *diag.Log) error {
	kept, added, err := t.transform(ctx, m.Resources(), log)
	if err == nil {
		m.Reset(slices.Concat(kept, added))
	}
	return err
}

// transform returns what became of each resource, with nil for one that is gone,
// and the resources under new keys. As in kustomize, the function's own order does not count.
func (f *function) transform(ctx context.Context, resources []*resource.Resource, log *diag.Log) (kept, added []*resource.Resource, err error) {
	s, err := f.ship(ctx, resources)
	if err != nil {
		return nil, nil, err
	}
	items, answered, err := f.call(ctx, s.sent, log)
	switch {
	case err != nil:
		return nil, nil, err
	case f.onlyResults:
		return resources, nil, nil
	case !answered && len(resources) > 0:
		return nil, nil, f.config.Errorf("", "the function printed nothing, which would delete every resource").
			WithHint("make it print the resources that it was given; if it only makes new ones, list it under generators")
	}
	returned, err := f.receive(s, items)
	if err != nil {
		return nil, nil, err
	}
	kept = make([]*resource.Resource, len(resources))
	for _, r := range returned {
		if i, found := s.byKey[r.Key()]; found {
			kept[i] = r
		} else {
			added = append(added, r)
		}
	}
	return kept, added, f.checkUnique(returned)
}

type validator struct{ *function }

func (v validator) Transform(ctx context.Context, m *resmap.ResMap, log *diag.Log) error {
	resources := m.Resources()
	kept, added, err := v.transform(ctx, resources, log)
	if err != nil {
		return err
	}
	if len(added) > 0 {
		return v.overstepped("added %s", added[0])
	}
	for i, r := range resources {
		if kept[i] == nil {
			return v.overstepped("removed %s", r)
		}
		if field, differ := firstDifference(whatMustStay(r), whatMustStay(kept[i])); differ {
			return v.overstepped("changed %s of %s", field, r)
		}
		if label := kept[i].Labels().Get(validatedByLabel); label != nil {
			resources[i] = r.WithRoot(r.Root().WithAt(label, "metadata", "labels", validatedByLabel))
		}
	}
	m.Reset(resources)
	return nil
}

func (v validator) overstepped(format string, args ...any) error {
	return v.config.Errorf("", "the validator "+format, args...).WithHint("list a function that changes resources under transformers")
}

// whatMustStay leaves out what a validator may change, and what passing through a function does.
func whatMustStay(r *resource.Resource) *tree.Node {
	root := annotated(r, nil).WithoutAnnotations(func(key string) bool {
		return resource.IsBookkeeping(key) || key == identity || key == origin || key == transformations
	}).Root().Without("metadata", "labels", validatedByLabel)
	if root.At("metadata", "labels").IsEmpty() {
		return root.Without("metadata", "labels")
	}
	return root
}

func firstDifference(a, b *tree.Node) (field string, differ bool) {
	switch {
	case a == b:
	case a.IsMap() && b.IsMap():
		for left, right := range tree.Join(a, b) {
			if left == nil || right == nil {
				return tree.PathKey(cmp.Or(left, right).Key), true
			}
			if field, differ := firstDifference(left.Value, right.Value); differ {
				return tree.JoinPath(tree.PathKey(left.Key), field), true
			}
		}
	case a.IsList() && b.IsList() && len(a.Items) == len(b.Items):
		for i := range a.Items {
			if field, differ := firstDifference(a.Items[i], b.Items[i]); differ {
				return tree.JoinPath("["+strconv.Itoa(i)+"]", field), true
			}
		}
	default:
		return "", !tree.Equal(a, b)
	}
	return "", false
}
