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

// NewJSON6902 returns the transformer for an entry of patchesJson6902. Unlike
// one under patches, it needs a target's name, and references do not follow its renames.
func NewJSON6902(spec kustomization.Patch, docs []*resource.Node) (resmap.Transformer, error) {
	if spec.Target != nil && spec.Target.Name == "" {
		return nil, diag.Errorf(spec.Target.Pos(), "this target needs a name")
	}
	if len(docs) == 0 || len(docs) == 1 && docs[0].IsEmpty() {
		return nil, diag.Errorf(spec.Pos(), "this patch is empty")
	}
	return newJSONPatch(spec, docs, false)
}

func newJSONPatch(spec kustomization.Patch, docs []*resource.Node, remember bool) (_ resmap.Transformer, err error) {
	if spec.Target == nil {
		return nil, diag.Errorf(spec.Pos(), "a JSON patch needs a target")
	}
	t := jsonPatch{remember: remember}
	if t.operations, err = patch.ParseJSON(docs); err == nil {
		t.target, err = selector.New(*spec.Target)
	}
	return t, err
}

type jsonPatch struct {
	operations patch.JSON
	target     *selector.Selector
	remember   bool
}

func (t jsonPatch) Transform(_ context.Context, m *resmap.ResMap, log *diag.Log) error {
	return editSlots(m, selectTargets(t.target, m, log), t.apply)
}

func (t jsonPatch) apply(r *resource.Resource) (*resource.Resource, error) {
	if t.remember {
		r = r.Remembered()
	}
	// kustomize keeps its own notes on a resource among the annotations, so
	// patches have come to count on that map being there.
	root, meta := r.Root(), r.Meta()
	if r.Annotations().IsNull() && (r.Renamed() || meta.Behavior != "" || meta.Origin != nil || meta.FromHelm) {
		root = root.WithAt(tree.NewMap(root.Pos), "metadata", "annotations")
	}
	root, err := t.operations.Apply(root)
	if err != nil {
		return nil, err
	}
	return withStringAnnotations(r.WithRoot(root))
}
