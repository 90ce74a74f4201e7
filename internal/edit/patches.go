package edit

import (
	"errors"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
)

var errPathOrPatch = errors.New("give either --path or --patch")

// AddPatch adds a patch, unless it is there already.
func (f *File) AddPatch(patch kustomization.Patch) error {
	if (patch.Path == "") == (patch.Patch == "") {
		return errPathOrPatch
	}
	patches := f.items("patches")
	if i := slices.IndexFunc(patches, isPatch(patch)); i >= 0 {
		f.warn(patches[i].Pos, "this patch is already listed")
		return nil
	}
	f.setItems("patches", append(patches, patchNode(patch)))
	return nil
}

// RemovePatch removes the patches that equal patch in every field.
func (f *File) RemovePatch(patch kustomization.Patch) error {
	if patch.Path != "" && patch.Patch != "" {
		return errPathOrPatch
	}
	if f.removeItems("patches", isPatch(patch)) == 0 {
		f.warn(diag.Pos{}, "no patch is listed with exactly this content and target")
	}
	return nil
}

func isPatch(patch kustomization.Patch) func(*tree.Node) bool {
	wanted := patchNode(patch)
	return func(item *tree.Node) bool {
		listed := decoded[kustomization.Patch](item)
		// An empty target is not the same as none: it selects everything.
		return get(item, "options").IsNull() && (listed.Target == nil) == (wanted.Get("target") == nil) && tree.Equal(patchNode(listed), wanted)
	}
}

func patchNode(patch kustomization.Patch) *tree.Node {
	return with(withTexts(nil, "path", patch.Path, "patch", patch.Patch), "target", selectorNode(patch.Target))
}

func selectorNode(s *kustomization.Selector) *tree.Node {
	if s == nil {
		return nil
	}
	return withTexts(nil, "group", s.Group, "version", s.Version, "kind", s.Kind, "name", s.Name, "namespace", s.Namespace,
		"labelSelector", s.LabelSelector, "annotationSelector", s.AnnotationSelector)
}

// decoded reads a part of a kustomization, all of which was checked when it was opened.
func decoded[T any](n *tree.Node) (value T) {
	_ = kustomization.Decoder{}.Decode(n, &value)
	return value
}
