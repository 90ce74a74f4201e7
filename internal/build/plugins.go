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

// builtinVersion is the apiVersion of the plugins that kustomize has built in.
const builtinVersion = "builtin"

// pluginConfigs returns the objects that entries under generators, transformers or
// validators stand for. A folder is built first, and inline ones go before all others.
func (ev evaluation) pluginConfigs(ctx context.Context, entries []Entry) ([]*resource.Resource, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	inline := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !e.Inline })
	others := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Inline })

	apart := ev
	apart.accumulator = ev.newAccumulator(scope{openAPI: ev.accumulator.openAPI})
	apart.log = ev.log
	if err := apart.include(ctx, append(inline, others...)); err != nil {
		return nil, err
	}
	ev.accumulator.openAPI = apart.accumulator.openAPI
	return apart.resources.Resources(), nil
}

func pluginOrigin(config *resource.Resource) *resource.Origin {
	file := config.Meta().Origin
	if file == nil {
		return nil
	}
	return &resource.Origin{Repo: file.Repo, Ref: file.Ref, ConfiguredIn: file.Path, ConfiguredBy: config.ID()}
}

func (ev evaluation) pluginGenerator(ctx context.Context, config *resource.Resource) (resmap.Generator, error) {
	if config.APIVersion() == builtinVersion {
		return ev.builtinGenerator(ctx, config)
	}
	return ev.Functions.Generator(config, ev.Root.Dir)
}

// pluginSteps returns the steps for each configuration, all of them before any runs.
func (ev evaluation) pluginSteps(ctx context.Context, configs []*resource.Resource,
	function func(*resource.Resource, string) (resmap.Transformer, error),
) (steps [][]step, err error) {
	steps = make([][]step, len(configs))
	for i, config := range configs {
		if config.APIVersion() == builtinVersion {
			steps[i], err = ev.builtinTransformer(ctx, config)
		} else {
			steps[i] = []step{{name: config.Kind(), at: kustomization.SourceOf(config.Root())}}
			steps[i][0].Transformer, err = function(config, ev.Root.Dir)
		}
		if err != nil {
			return nil, diag.At(config.Pos(), err)
		}
	}
	return steps, nil
}

func (ev evaluation) runPlugins(ctx context.Context) error {
	configs, err := ev.pluginConfigs(ctx, ev.Transformers)
	if err != nil || configs == nil {
		return err
	}
	steps, err := ev.pluginSteps(ctx, configs, ev.Functions.Transformer)
	logs := ev.pluginLogs(configs)
	for i := 0; i < len(configs) && err == nil; i++ {
		if next := i + 1; next < len(configs) && logs[i] == logs[next] && !ev.Trace {
			steps[i], steps[next] = joinImages(steps[i], steps[next])
		}
		if err = ev.run(ctx, logs[i], steps[i]...); err == nil {
			err = ev.credit(pluginOrigin(configs[i]))
		}
		if err == nil && configs[i].APIVersion() != builtinVersion {
			err = ev.bindSchemas(ctx)
		}
	}
	return err
}

// pluginLogs returns where each transformer's warnings go. Built-in ones that come
// from elsewhere tend to be shared like components, and so may well match nothing.
func (ev evaluation) pluginLogs(configs []*resource.Resource) []*diag.Log {
	own := map[string]bool{ev.Spec.Pos().FileName(): true}
	for _, e := range ev.Transformers {
		if e.Path != "" {
			own[ev.Root.Display(e.Path)] = true
		}
	}
	logs := make([]*diag.Log, len(configs))
	for i, config := range configs {
		if config.APIVersion() != builtinVersion || !ev.Spec.IsComponent() && own[config.Pos().FileName()] {
			logs[i] = ev.log
		}
	}
	return logs
}

// joinImages moves one plugin's change of images into the next, if that changes
// images too. Each is a pass over every value, and trees often have one for each image.
func joinImages(first, second []step) (_, _ []step) {
	if len(first) != 1 || len(second) != 1 {
		return first, second
	}
	a, firstIsImages := first[0].Transformer.(transformers.Images)
	b, secondIsImages := second[0].Transformer.(transformers.Images)
	sameField := func(x, y fieldspec.Spec) bool { return x.Gvk == y.Gvk && x.Path == y.Path }
	if !firstIsImages || !secondIsImages || !slices.EqualFunc(a.Fields, b.Fields, sameField) {
		return first, second
	}
	a.Changes = append(a.Changes, b.Changes...)
	return nil, []step{{a, second[0].name, second[0].at}}
}

func (ev evaluation) validate(ctx context.Context) error {
	configs, err := ev.pluginConfigs(ctx, ev.Validators)
	if err != nil {
		return err
	}
	steps, err := ev.pluginSteps(ctx, configs, ev.Functions.Validator)
	for i := 0; i < len(configs) && err == nil; i++ {
		before := ev.resources.Clone()
		if err = ev.run(ctx, ev.log, steps[i]...); err != nil || configs[i].APIVersion() != builtinVersion {
			continue // a function's runner has made the check below
		}
		if changed := withoutMarks(before).ErrorIfNotEqual(withoutMarks(ev.resources)); changed != nil {
			return diag.Errorf(configs[i].Pos(), "a validator may not change resources, but after this one %w", changed)
		}
	}
	return err
}

// withoutMarks leaves out the one label that a validator may set.
func withoutMarks(m *resmap.ResMap) *resmap.ResMap {
	resources := m.Resources()
	for i, r := range resources {
		if r = r.WithRoot(r.Root().Without("metadata", "labels", "validated-by")); r.Labels().IsEmpty() {
			r = r.WithRoot(r.Root().Without("metadata", "labels"))
		}
		resources[i] = r
	}
	unmarked := &resmap.ResMap{}
	unmarked.Reset(resources)
	return unmarked
}
