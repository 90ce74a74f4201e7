package transformers

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldpath"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/selector"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// ValueAdd writes one value into fields, or into the file paths that they hold.
type ValueAdd struct {
	Value   *resource.Node
	Targets []ValueAddTarget
}

// A ValueAddTarget is a field of the selected resources, or of all of them.
type ValueAddTarget struct {
	kustomization.Source
	Selector  kustomization.Selector `json:"selector"`
	FieldPath string                 `json:"fieldPath"`

	// FilePathPosition, counting from 1, makes the value a new part of the path in the field.
	FilePathPosition int `json:"filePathPosition"`
}

// Transform implements [resmap.Transformer].
func (t ValueAdd) Transform(_ context.Context, m *resmap.ResMap, _ *diag.Log) error {
	for _, target := range t.Targets {
		if target.FieldPath == "" || target.FilePathPosition < 0 {
			return diag.Errorf(target.Pos(), "a target needs a fieldPath, and its filePathPosition cannot be negative")
		}
		selected, err := selector.New(target.Selector)
		if err != nil {
			return err
		}
		edit := Namespace{Name: t.Value}.move
		if target.FieldPath != "metadata/namespace" {
			edit = t.writer(target)
		}
		if err := editSlots(m, selected.Select(m), edit); err != nil {
			return err
		}
	}
	return nil
}

func (t ValueAdd) writer(target ValueAddTarget) func(*resource.Resource) (*resource.Resource, error) {
	set := func(old *tree.Node, fieldType *schema.Type) (*tree.Node, error) {
		text := t.Value.Value
		if target.FilePathPosition > 0 {
			text = insertPathPart(old.Text(), target.FilePathPosition-1, text)
		}
		value := tree.NewString(text, t.Value.Pos)
		if old == nil || old.Style == tree.Plain {
			value = fieldType.Infer(value)
		}
		return value, checkScalar(old)
	}
	steps := fieldpath.ParseValueAdd(target.FieldPath)
	return func(r *resource.Resource) (*resource.Resource, error) {
		w := fieldpath.Write{Set: set, Create: true, Exact: true, Pos: target.At("fieldPath").Pos()}
		return withRoot(r)(steps.Apply(r.Root(), r.Schemas().Lookup(r.APIVersion(), r.Kind()), &w))
	}
}

func insertPathPart(filePath string, position int, part string) string {
	relative, absolute := strings.CutPrefix(filePath, "/")
	parts := strings.Split(relative, "/")
	joined := path.Join(slices.Insert(parts, min(position, len(parts)), part)...)
	if absolute {
		return "/" + joined
	}
	return joined
}
