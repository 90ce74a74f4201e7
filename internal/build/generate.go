package build

import (
	"context"
	"path"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/plugins/helm"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// A generatorStep is a generator with what asked for it.
type generatorStep struct {
	resmap.Generator
	name   string
	at     kustomization.Source
	origin *resource.Origin
}

// generate runs the layer's generators side by side, and absorbs their resources in order.
func (ev evaluation) generate(ctx context.Context) error {
	steps, err := ev.generators(ctx)
	if err != nil {
		return err
	}
	workers := 1 // literals and files are too little work to share
	if len(steps) > len(ev.Spec.ConfigMapGenerator)+len(ev.Spec.SecretGenerator) {
		workers = waitingWorkers
	}
	generated := make([][]*resource.Resource, len(steps))
	err = parallel.Workers(workers, len(steps), func(i int) (err error) {
		generated[i], err = steps[i].Generate(ctx, ev.log)
		return diag.At(steps[i].at.Pos(), err)
	})
	for i := 0; i < len(steps) && err == nil; i++ {
		for j, r := range generated[i] {
			if steps[i].origin != nil && r.Meta().Origin == nil {
				generated[i][j] = r.WithMeta(func(m *resource.Meta) { m.Origin = steps[i].origin })
			}
		}
		ev.trace(steps[i].name, steps[i].at)
		err = ev.resources.Absorb(generated[i]...)
	}
	return err
}

func (ev evaluation) generators(ctx context.Context) ([]generatorStep, error) {
	k, load := ev.Spec, ev.loader(ctx, ev.Layer)
	var steps []generatorStep
	for _, args := range k.ConfigMapGenerator {
		generator := configMapGenerator{load, k.GeneratorOptions, args}
		steps = append(steps, generatorStep{generator, "configMapGenerator", args.Source, ev.builtinOrigin("ConfigMapGenerator")})
	}
	for _, args := range k.SecretGenerator {
		generator := secretGenerator{load, k.GeneratorOptions, args}
		steps = append(steps, generatorStep{generator, "secretGenerator", args.Source, ev.builtinOrigin("SecretGenerator")})
	}
	charts, globals := helm.Charts(k)
	for _, chart := range charts {
		generator, err := ev.helm().Generator(chart, globals, ev.Root.Dir, load, ev.scope.helmNamespace)
		if err != nil {
			return nil, diag.At(chart.Pos(), err)
		}
		steps = append(steps, generatorStep{generator, "helmCharts", chart.Source, ev.builtinOrigin("HelmChartInflationGenerator")})
	}

	configs, err := ev.pluginConfigs(ctx, ev.Generators)
	for _, config := range configs {
		generator, err := ev.pluginGenerator(ctx, config)
		if err != nil {
			return nil, diag.At(config.Pos(), err)
		}
		steps = append(steps, generatorStep{generator, config.Kind(), kustomization.SourceOf(config.Root()), pluginOrigin(config)})
	}
	return steps, err
}

// builtinOrigin is what buildMetadata shows for a field of the kustomization, which kustomize runs as a plugin of this kind.
func (ev evaluation) builtinOrigin(kind string) *resource.Origin {
	if !ev.scope.origins {
		return nil
	}
	folder := ev.scope.origin
	return &resource.Origin{
		Repo: folder.Repo, Ref: folder.Ref, ConfiguredIn: path.Join(folder.Path, ev.FileName),
		ConfiguredBy: resource.ResId{Gvk: resource.Gvk{Version: builtinVersion, Kind: kind}},
	}
}

type configMapGenerator struct {
	load    resmap.Loader
	options *kustomization.GeneratorOptions
	args    kustomization.ConfigMapArgs
}

func (g configMapGenerator) Generate(_ context.Context, log *diag.Log) ([]*resource.Resource, error) {
	checkBehavior(g.args, log)
	return resourcesOf(resmap.FromConfigMapArgs(g.load, g.options, g.args))
}

type secretGenerator struct {
	load    resmap.Loader
	options *kustomization.GeneratorOptions
	args    kustomization.SecretArgs
}

func (g secretGenerator) Generate(_ context.Context, log *diag.Log) ([]*resource.Resource, error) {
	checkBehavior(g.args.ConfigMapArgs, log)
	return resourcesOf(resmap.FromSecretArgs(g.load, g.options, g.args))
}

func resourcesOf(m *resmap.ResMap, err error) ([]*resource.Resource, error) {
	if err != nil {
		return nil, err
	}
	return m.Resources(), nil
}

func checkBehavior(args kustomization.ConfigMapArgs, log *diag.Log) {
	behavior, known := string(args.Behavior), []string{string(resource.Create), string(resource.Merge), string(resource.Replace)}
	if behavior != "" && !slices.Contains(known, behavior) {
		log.Add(diag.Warnf(args.At("behavior").Pos(), "the behavior %q is not create, merge or replace, and is taken as create", behavior).
			Suggesting(behavior, known))
	}
}

// helm keeps charts from being pulled into a remote checkout, which other builds share.
func (ev evaluation) helm() helm.Options {
	options := ev.Helm
	options.ReadOnly = options.ReadOnly || ev.Checkout != ""
	return options
}
