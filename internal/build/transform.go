package build

import (
	"context"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
	"github.com/strake-dev/strake/transformers"
)

// A step is a transformer with the instruction that asked for it.
type step struct {
	resmap.Transformer
	name string
	at   kustomization.Source
}

// A stage is the steps for one field of a kustomization. kustomize runs that
// field as some number of plugins of one kind, which buildMetadata shows.
type stage struct {
	steps   []step
	kind    string
	plugins int
}

// transform runs the layer's own transformers, and then those under transformers.
func (ev evaluation) transform(ctx context.Context, edits *edits) error {
	stages, err := ev.stages(edits)
	if err == nil {
		err = ev.bindSchemas(ctx)
	}
	if err != nil {
		return err
	}
	// A component serves many overlays, and may well match nothing in this one.
	unmatched := ev.log
	if ev.Spec.IsComponent() {
		unmatched = nil
	}
	var ran []*resource.Origin
	for _, s := range stages {
		if err := ev.run(ctx, unmatched, s.steps...); err != nil {
			return err
		}
		if ev.scope.origins && s.plugins > 0 {
			ran = append(ran, slices.Repeat([]*resource.Origin{ev.builtinOrigin(s.kind)}, s.plugins)...)
		}
	}
	if err := ev.credit(ran...); err != nil {
		return err
	}
	return ev.runPlugins(ctx)
}

func (a *accumulator) run(ctx context.Context, log *diag.Log, steps ...step) error {
	for _, s := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		a.trace(s.name, s.at)
		if err := s.Transform(ctx, a.resources, log); err != nil {
			return diag.At(s.at.Pos(), err)
		}
	}
	return nil
}

func (ev evaluation) stages(e *edits) ([]stage, error) {
	k, specs := ev.Spec, &ev.config.Specs
	labels, err := ev.labelSteps()
	if err != nil {
		return nil, err
	}
	var replicas []step
	for _, replica := range k.Replicas {
		replicas = append(replicas, step{transformers.Replicas{Replica: replica, Fields: specs[fieldspec.Replicas]}, "replicas", replica.Source})
	}
	images := slices.Concat(k.Images, k.ImageTags)

	// single is the stage for a field that is one step, if it is set at all.
	single := func(field, kind string, plugins int, t func(kustomization.Source) resmap.Transformer) stage {
		if plugins == 0 {
			return stage{}
		}
		return stage{[]step{{t(k.At(field)), field, k.At(field)}}, kind, plugins}
	}
	return []stage{
		{e.strategic, "PatchStrategicMergeTransformer", min(1, len(e.strategic))},
		{e.patches, "PatchTransformer", len(e.patches)},
		single("namespace", "NamespaceTransformer", min(1, len(k.Namespace)), func(at kustomization.Source) resmap.Transformer {
			return transformers.Namespace{Name: at.String(k.Namespace), Fields: specs[fieldspec.Namespace]}
		}),
		single("namePrefix", "PrefixTransformer", min(1, len(k.NamePrefix)), func(at kustomization.Source) resmap.Transformer {
			return transformers.Affix{Text: at.String(k.NamePrefix), Fields: specs[fieldspec.NamePrefix]}
		}),
		single("nameSuffix", "SuffixTransformer", min(1, len(k.NameSuffix)), func(at kustomization.Source) resmap.Transformer {
			return transformers.Affix{Text: at.String(k.NameSuffix), Suffix: true, Fields: specs[fieldspec.NameSuffix]}
		}),
		{labels, "LabelTransformer", len(labels)},
		single("commonAnnotations", "AnnotationsTransformer", min(1, len(k.CommonAnnotations)), func(at kustomization.Source) resmap.Transformer {
			return transformers.Pairs{Values: at.Strings(k.CommonAnnotations), Fields: specs[fieldspec.CommonAnnotations]}
		}),
		{e.json6902, "PatchJson6902Transformer", len(e.json6902)},
		{replicas, "ReplicaCountTransformer", len(replicas)},
		single("images", "ImageTagTransformer", len(images), func(kustomization.Source) resmap.Transformer {
			return transformers.Images{Changes: images, Fields: specs[fieldspec.Images]}
		}),
		{e.replacements, "ReplacementTransformer", min(1, len(k.Replacements))},
	}, nil
}

func (ev evaluation) labelSteps() (steps []step, err error) {
	k, specs := ev.Spec, &ev.config.Specs
	if len(k.Labels)+len(k.CommonLabels) == 0 {
		return nil, nil
	}
	for _, label := range k.Labels {
		lists := []fieldspec.Specs{specs[fieldspec.Labels]}
		if label.IncludeSelectors {
			lists = append(lists, specs[fieldspec.CommonLabels])
		} else {
			if label.IncludeTemplates {
				lists = append(lists, specs[fieldspec.TemplateLabels])
			}
			if label.IncludeVolumeClaimTemplates {
				lists = append(lists, specs[fieldspec.VolumeClaimTemplateLabels])
			}
			lists = append(lists, fieldspec.OwnLabels())
		}
		fields := fieldspec.Compile(label.Fields)
		for _, more := range lists {
			if len(fields) == 0 && ev.config == fieldspec.Defaults() {
				fields = more // the defaults have nothing that a merge would drop
			} else if fields, err = fields.Merge(more); err != nil {
				return nil, err
			}
		}
		steps = append(steps, step{transformers.Pairs{Values: label.At("pairs").Strings(label.Pairs), Fields: fields}, "labels", label.Source})
	}
	at := k.At("commonLabels")
	return append(steps, step{transformers.Pairs{Values: at.Strings(k.CommonLabels), Fields: specs[fieldspec.CommonLabels]}, "commonLabels", at}), nil
}

// credit records on every resource that some transformers ran. A resource without an origin was made by the first.
func (ev evaluation) credit(origins ...*resource.Origin) error {
	if !ev.scope.origins || len(origins) == 0 || origins[0] == nil {
		return nil
	}
	return ev.resources.Update(func(r *resource.Resource) (*resource.Resource, error) {
		return r.WithMeta(func(m *resource.Meta) {
			ran := origins
			if m.Origin == nil {
				m.Origin, ran = ran[0], ran[1:]
			}
			if ev.scope.transformations && len(ran) > 0 {
				m.Transformations = slices.Concat(m.Transformations, ran)
			}
		}), nil
	})
}
