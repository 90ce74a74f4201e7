package build

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/remote"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/transformers"
)

// edits are the steps of a layer that have YAML of their own to read.
type edits struct {
	strategic, patches, json6902, replacements []step
}

func hasEdits(k *kustomization.Kustomization) bool {
	return len(k.PatchesStrategicMerge)+len(k.Patches)+len(k.PatchesJson6902)+len(k.Replacements) > 0
}

func (ev evaluation) readEdits(ctx context.Context) (e *edits, err error) {
	k := ev.Spec
	e = &edits{}
	if e.strategic, err = ev.readStrategic(ctx, k.PatchesStrategicMerge, k.At("patchesStrategicMerge")); err != nil {
		return nil, err
	}
	e.patches, err = readEach(k.Patches, func(_ int, p kustomization.Patch) ([]step, error) { return ev.readPatch(ctx, p) })
	if err != nil {
		return nil, err
	}
	e.json6902, err = readEach(k.PatchesJson6902, func(_ int, p kustomization.Patch) ([]step, error) { return ev.readJSON6902(ctx, p, "patch") })
	if err != nil {
		return nil, err
	}
	e.replacements, err = ev.readReplacements(ctx, k.Replacements)
	return e, err
}

func readEach[T any](specs []T, read func(int, T) ([]step, error)) ([]step, error) {
	steps := make([][]step, len(specs))
	err := parallel.For(len(specs), func(i int) (err error) {
		steps[i], err = read(i, specs[i])
		return err
	})
	return slices.Concat(steps...), err
}

func (ev evaluation) readStrategic(ctx context.Context, entries []string, at kustomization.Source) ([]step, error) {
	found := make([]bool, len(entries))
	steps, err := readEach(entries, func(i int, entry string) (_ []step, err error) {
		var docs []*tree.Node
		if IsInline(entry) {
			docs, err = ev.Cache.parseInline(at.Index(i).Inline(entry))
		} else {
			docs, err = ev.documents(ctx, ev.Layer, entry, at.Index(i))
		}
		if err != nil {
			return nil, err
		}
		found[i] = len(docs) > 0
		t, err := transformers.NewStrategicMerge(docs)
		return []step{{t, "patchesStrategicMerge", at.Index(i)}}, err
	})
	if err == nil && len(entries) > 0 && !slices.Contains(found, true) {
		return nil, diag.Errorf(at.Pos(), "these patches are all empty")
	}
	return steps, err
}

func (ev evaluation) readPatch(ctx context.Context, p kustomization.Patch) (steps []step, err error) {
	// kustomize trims an inline patch, which takes the last line break from a block at its end.
	text := *p.At("patch").Inline(p.Patch)
	if text.Value = strings.TrimRightFunc(text.Value, unicode.IsSpace); text.Style != tree.Literal {
		text.Value = strings.TrimSpace(text.Value)
	}
	paths := []string{p.Path}
	if !remote.IsHTTP(p.Path) {
		if paths, err = ev.Root.Expand(p.Path); err != nil {
			return nil, diag.At(p.At("path").Pos(), err)
		}
	}
	return readEach(paths, func(_ int, path string) ([]step, error) {
		docs, err := ev.patchDocuments(ctx, path, &text, p.Source)
		if err != nil {
			return nil, err
		}
		if len(docs) == 0 && path != "" {
			ev.log.Add(diag.Warnf(p.At("path").Pos(), "%s has no patch in it", path))
		}
		t, err := transformers.NewPatch(p, docs)
		return []step{{t, "patches", p.Source}}, err
	})
}

func (ev evaluation) readJSON6902(ctx context.Context, p kustomization.Patch, textField string) ([]step, error) {
	docs, err := ev.patchDocuments(ctx, p.Path, p.At(textField).Inline(p.Patch), p.Source)
	if err != nil {
		return nil, err
	}
	t, err := transformers.NewJSON6902(p, docs)
	return []step{{t, "patchesJson6902", p.Source}}, err
}

func (ev evaluation) patchDocuments(ctx context.Context, path string, text *tree.Node, at kustomization.Source) ([]*tree.Node, error) {
	switch {
	case (path == "") == (text.Value == ""):
		return nil, diag.Errorf(at.Pos(), "a patch needs either a path or inline text, and not both")
	case path == "":
		return ev.Cache.parseInline(text)
	}
	return ev.documents(ctx, ev.Layer, path, at.At("path"))
}

func (ev evaluation) readReplacements(ctx context.Context, fields []kustomization.ReplacementField) ([]step, error) {
	return readEach(fields, func(_ int, field kustomization.ReplacementField) (steps []step, err error) {
		specs := []kustomization.Replacement{field.Replacement}
		if field.Path != "" {
			if specs, err = ev.readReplacementFile(ctx, field); err != nil {
				return nil, err
			}
		}
		for _, spec := range specs {
			var t resmap.Transformer
			if t, err = transformers.NewReplacement(spec); err != nil {
				return nil, err
			}
			steps = append(steps, step{t, "replacements", spec.Source})
		}
		return steps, nil
	})
}

func (ev evaluation) readReplacementFile(ctx context.Context, field kustomization.ReplacementField) (specs []kustomization.Replacement, err error) {
	if field.From != nil || len(field.Targets) > 0 {
		return nil, diag.Errorf(field.Pos(), "a replacement is either a path or inline, not both")
	}
	docs, err := ev.documents(ctx, ev.Layer, field.Path, field.At("path"))
	if err == nil && len(docs) == 0 {
		err = diag.Errorf(field.At("path").Pos(), "%s is empty", field.Path)
	}
	for i := 0; i < len(docs) && err == nil; i++ {
		list := docs[i]
		if !list.IsList() {
			list = tree.NewList(list.Pos, list)
		}
		for j := 0; j < len(list.Items) && err == nil; j++ {
			specs = append(specs, kustomization.Replacement{Source: kustomization.SourceOf(list.Items[j])})
			err = kustomization.Decoder{ScalarsAsStrings: true}.Decode(list.Items[j], &specs[len(specs)-1])
		}
	}
	return specs, err
}
