package transformers

import (
	"context"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/patch"
	"github.com/strake-dev/strake/internal/selector"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// NewPatch returns the transformer for an entry of patches, given the documents
// of its file or inline text. Lists are a JSON patch, and maps are strategic merge patches.
func NewPatch(spec kustomization.Patch, docs []*resource.Node) (resmap.Transformer, error) {
	if len(docs) > 0 && docs[0].IsList() && !docs[0].IsEmpty() {
		return newJSONPatch(spec, docs, true)
	}
	patches, err := resource.FromDocuments(docs)
	if err != nil {
		return nil, explainBadPatch(err, docs[0])
	}
	t := strategicMerge{patches: patches, options: spec.Options}
	if spec.Target == nil || len(patches) == 0 {
		return t, nil
	}
	if len(patches) > 1 {
		return nil, diag.Errorf(patches[1].Pos(), "a patch with a target must be one document").
			WithNote("the target is at %s", spec.Target.Pos())
	}
	t.patches[0], t.statesVersion = withStringMetadata(patches[0]), true
	t.target, err = selector.New(*spec.Target)
	return t, err
}

// NewStrategicMerge returns the transformer for the documents under patchesStrategicMerge.
func NewStrategicMerge(docs []*resource.Node) (resmap.Transformer, error) {
	patches, err := resource.FromDocuments(docs)
	for i, p := range patches {
		patches[i] = withStringMetadata(p)
	}
	return strategicMerge{patches: patches, statesVersion: true}, err
}

func explainBadPatch(err error, first *tree.Node) error {
	return diag.Amend(err, func(d *diag.Diagnostic) {
		switch {
		case first.Get("op") != nil:
			d.Hint = "a JSON patch is a list: start each operation with a dash"
		case d.Hint == "" && first.IsMap():
			d.Hint = "a strategic merge patch needs a kind and a metadata.name, even when it has a target"
		}
	})
}

// withStringMetadata reads a patch's labels and annotations as strings. A null still deletes one.
func withStringMetadata(p *resource.Resource) *resource.Resource {
	root := p.Root()
	for _, key := range []string{"labels", "annotations"} {
		if pairs := root.At("metadata", key); pairs.IsBlank() || pairs.IsMap() && pairs.IsEmpty() {
			root = root.Without("metadata", key)
		} else if pairs.IsMap() {
			root = root.WithAt(pairs.MapChildren(func(_ string, value *tree.Node) *tree.Node {
				if !value.IsScalar() || value.IsNull() && !value.IsBlank() {
					return value
				}
				return value.As(tree.String)
			}), "metadata", key)
		}
	}
	return p.WithRoot(root)
}

type strategicMerge struct {
	patches []*resource.Resource
	target  *selector.Selector // nil if each patch names its own
	options kustomization.PatchOptions

	// statesVersion gives a resource without an apiVersion a null one, as kustomize does for all but untargeted patches.
	statesVersion bool
}

func (t strategicMerge) Transform(ctx context.Context, m *resmap.ResMap, log *diag.Log) error {
	for _, p := range t.patches {
		slots, err := t.targets(p, m, log)
		if err == nil {
			err = ctx.Err()
		}
		if err == nil {
			err = editSlots(m, slots, func(r *resource.Resource) (*resource.Resource, error) { return t.apply(p, r) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t strategicMerge) targets(p *resource.Resource, m *resmap.ResMap, log *diag.Log) ([]resmap.Slot, error) {
	if t.target != nil {
		return selectTargets(t.target, m, log), nil
	}
	slot, err := m.DemandOneMatch(p.ID())
	return []resmap.Slot{slot}, diag.Amend(err, func(d *diag.Diagnostic) {
		d.Pos, d.Message = p.Root().Locate("metadata.name").Pos(), "cannot apply this patch: "+d.Message
	})
}

func selectTargets(target *selector.Selector, m *resmap.ResMap, log *diag.Log) []resmap.Slot {
	slots := target.Select(m)
	if len(slots) == 0 && log != nil {
		log.Add(target.Unmatched("patch", m))
	}
	return slots
}

// apply merges p into r, which keeps its identity as far as the options demand.
func (t strategicMerge) apply(p, r *resource.Resource) (*resource.Resource, error) {
	change := p.Root().Without("apiVersion").Without("metadata", "namespace")
	apiVersion := r.Root().Get("apiVersion")
	if !apiVersion.IsNull() {
		change = change.With("apiVersion", apiVersion) // if r's kind is unknown, the patch's own says how lists merge
	}
	root, err := patch.Strategic(r.Root(), change, r.Schemas())
	if root == nil {
		return nil, err
	}
	restore := func(keys ...string) {
		if old := r.Root().At(keys...); old.Text() != "" {
			root = root.WithAt(old, keys...)
		} else {
			root = root.Without(keys...)
		}
	}
	if apiVersion.IsNull() && t.statesVersion {
		root = root.With("apiVersion", &tree.Node{Kind: tree.Null, Value: "null", Pos: p.Pos()})
	}
	restore("metadata", "namespace")
	if !t.options.AllowKindChange {
		restore("kind")
	}
	if !t.options.AllowNameChange {
		restore("metadata", "name")
	}
	if t.options.AllowKindChange || t.options.AllowNameChange {
		r = r.Remembered()
	}
	return r.WithRoot(root), nil
}
