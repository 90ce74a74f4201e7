package build

import (
	"cmp"
	"context"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/version"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
	"github.com/strake-dev/strake/transformers"
)

// Output is a built target. If the build fails, only Diagnostics is set.
type Output struct {
	Resources   *resmap.ResMap
	CRDs        []*resource.Resource // those listed under crds, which are not printed
	Diagnostics diag.List            // all but the error
}

// Build evaluates one target of the session's plan. Several may be built at once.
func (s *Session) Build(ctx context.Context, t *Target) (out Output, err error) {
	defer parallel.Recover(&err)
	defer t.addUsers(-1)
	if t.Err != nil {
		return out, t.Err
	}
	if t.top.Err != nil {
		return out, t.top.Err
	}
	if err := checkCopies(t.copied); err != nil {
		return out, err
	}
	k := t.top.Spec
	sc := scope{origins: len(k.BuildMetadata) > 0, transformations: slices.Contains(k.BuildMetadata, kustomization.TransformerAnnotations)}
	a := s.newAccumulator(sc)
	if err = a.evaluate(ctx, t.top, sc); err == nil {
		err = a.run(ctx, a.log, a.finalSteps(k)...)
	}
	if out.Diagnostics = a.log.List(); err == nil {
		out.Resources, out.CRDs = a.resources.Clone(), a.crds
	}
	return out, err
}

// finalSteps run once, at the top, when every name is final but for its hash.
func (a *accumulator) finalSteps(k *kustomization.Kustomization) []step {
	order := kustomization.SortOptions{Order: cmp.Or(a.Order, kustomization.LegacyOrder)}
	if k.SortOptions != nil {
		order = *k.SortOptions
	}
	metadata := k.At("buildMetadata")
	options := []string{kustomization.OriginAnnotations, kustomization.TransformerAnnotations, kustomization.ManagedByLabel}
	for i, option := range k.BuildMetadata {
		if !slices.Contains(options, option) {
			a.log.Add(diag.Warnf(metadata.Index(i).Pos(), "the buildMetadata option %q is unknown, and is ignored", option).Suggesting(option, options))
		}
	}
	var managedBy map[string]string
	if a.ManagedBy || slices.Contains(k.BuildMetadata, kustomization.ManagedByLabel) {
		managedBy = map[string]string{"app.kubernetes.io/managed-by": "kustomize-" + version.Kustomize}
	}

	return []step{
		{transformers.Hash{}, "name hash", k.Source},
		{transformers.References{Known: a.config.References}, "name reference", k.Source},
		{transformers.Vars{Vars: a.vars, Fields: a.config.Specs[fieldspec.VarReference], Own: k.Pos().File}, "vars", k.At("vars")},
		{transformers.Finish{}, "output", k.Source},
		{transformers.Sort{Options: order}, "sortOptions", order.Source},
		{transformers.Pairs{Values: metadata.Strings(managedBy), Fields: fieldspec.OwnLabels()}, "buildMetadata", metadata},
		{transformers.Provenance{
			Origins:         slices.Contains(k.BuildMetadata, kustomization.OriginAnnotations),
			Transformations: slices.Contains(k.BuildMetadata, kustomization.TransformerAnnotations),
			Pos:             metadata.Pos(),
		}, "buildMetadata", metadata},
	}
}
