package build

import (
	"cmp"
	"context"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
	"github.com/strake-dev/strake/transformers"
)

// An accumulator holds a kustomization's resources while it and its components work on them.
type accumulator struct {
	*Session
	resources *resmap.ResMap
	inherited
	openAPI *Layer
	log     *diag.Log
}

// inherited is what passes from a base to its overlays, beside its resources.
type inherited struct {
	config     *fieldspec.Config
	vars       []kustomization.Var
	crds       []*resource.Resource
	crdSchemas *schema.Set
}

// An evaluation is one layer at work on an accumulator.
type evaluation struct {
	*accumulator
	*Layer
	scope scope
}

// evaluate takes the accumulator through one kustomization, in kustomize's order.
func (a *accumulator) evaluate(ctx context.Context, l *Layer, sc scope) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	a.log.Add(l.warnings...)
	if a.openAPI == nil && l.openAPI != nil {
		a.openAPI = l
	}
	sc.helmNamespace = cmp.Or(l.Spec.Namespace, sc.helmNamespace)
	ev := evaluation{a, l, sc}

	// Patches depend on nothing, so they are read while the bases build.
	var edits *edits
	tasks := []func() error{
		func() error { return ev.include(ctx, l.Resources) },
		func() (err error) { edits, err = ev.readEdits(ctx); return err },
	}
	workers := 1
	if len(l.Resources) > 0 && hasEdits(l.Spec) {
		workers = 2
	}
	if err := parallel.Workers(workers, len(tasks), func(i int) error { return tasks[i]() }); err != nil {
		return err
	}
	for _, stage := range []func(context.Context) error{
		ev.configure,
		ev.generate,
		ev.applyComponents,
		func(ctx context.Context) error { return ev.transform(ctx, edits) },
		ev.validate,
	} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return ev.bindVars()
}

// include adds the resources of files and bases, which it gets side by side.
func (ev evaluation) include(ctx context.Context, entries []Entry) error {
	scopes := make([]scope, len(entries))
	for i, e := range entries {
		scopes[i] = ev.scopeOf(e)
		if e.Layer != nil {
			ev.accumulator.openAPI = cmp.Or(ev.accumulator.openAPI, e.Layer.firstOpenAPI)
		}
	}
	parts := make([]*builtBase, len(entries))
	err := parallel.For(len(entries), func(i int) (err error) {
		switch e := entries[i]; {
		case e.Err != nil:
			return e.Err
		case e.Layer != nil:
			parts[i], err = ev.base(ctx, e, scopes[i])
		default:
			var read []*resource.Resource
			read, err = ev.readResources(ctx, e, scopes[i])
			parts[i] = &builtBase{resources: &resmap.ResMap{}}
			parts[i].resources.Reset(read)
		}
		return err
	})
	if err != nil {
		return err
	}

	resources := make([]*resmap.ResMap, len(parts))
	for i, part := range parts {
		resources[i] = part.resources
		ev.log.Add(part.warnings...)
		if err := ev.inherit(part.inherited); err != nil {
			return err
		}
	}
	ev.trace("resources", ev.Spec.At("resources"))
	return ev.resources.AppendAll(resources...)
}

func (ev evaluation) scopeOf(e Entry) scope {
	if e.Inline {
		e.Name = ev.FileName
	}
	sc := ev.scope.entering(e)
	sc.openAPI = ev.accumulator.openAPI
	return sc
}

func (ev evaluation) readResources(ctx context.Context, e Entry, sc scope) ([]*resource.Resource, error) {
	docs, err := ev.entryDocuments(ctx, e)
	if err != nil {
		return nil, diag.At(e.At.Pos(), err)
	}
	resources, err := resource.FromDocuments(docs)
	for i, r := range resources {
		if resources[i] = r.WithRecordedMeta(); sc.origins {
			resources[i] = resources[i].WithMeta(func(m *resource.Meta) { m.Origin = &sc.origin })
		}
	}
	return resources, err
}

func (ev evaluation) entryDocuments(ctx context.Context, e Entry) (_ []*resource.Node, err error) {
	file := e.Fetched
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case e.Inline:
		return ev.Cache.parseInline(e.At.Inline(e.Name))
	case file == nil:
		if file, err = ev.Root.Read(e.Path); err != nil {
			return nil, err
		}
	}
	return ev.Cache.parse(file)
}

func (a *accumulator) inherit(from inherited) (err error) {
	a.config, err = a.config.Merge(from.config)
	a.vars = append(a.vars, from.vars...)
	a.crdSchemas = a.crdSchemas.Union(from.crdSchemas)
	for _, crd := range from.crds {
		if !slices.ContainsFunc(a.crds, func(known *resource.Resource) bool { return known.Root() == crd.Root() }) {
			a.crds = append(a.crds, crd)
		}
	}
	return err
}

func (ev evaluation) applyComponents(ctx context.Context) error {
	for _, e := range ev.Components {
		switch {
		case e.Err != nil:
			return e.Err
		case e.Layer == nil:
			return diag.Errorf(e.At.Pos(), "a component is a folder, but this is a file")
		case e.Layer.Err != nil:
			return diag.At(e.At.Pos(), e.Layer.Err)
		case !e.Layer.Spec.IsComponent():
			return diag.Errorf(e.At.Pos(), "%s is not a %s", e.Layer.Name(), kustomization.ComponentKind).
				WithHint("list it under `resources:`, or give it `kind: %s`", kustomization.ComponentKind)
		}
		err := ev.evaluate(ctx, e.Layer, ev.scopeOf(e))
		if err == nil {
			// kustomize merges the field specs anew here, which lets a narrow one hide a wide one.
			ev.config, err = (*fieldspec.Config)(nil).Merge(ev.config)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (ev evaluation) bindVars() error {
	for _, v := range ev.Spec.Vars {
		if err := transformers.BindVar(ev.resources, v); err != nil {
			return err
		}
	}
	ev.vars = append(ev.vars, ev.Spec.Vars...)
	declared := make(map[string]diag.Pos, len(ev.vars))
	for _, v := range ev.vars {
		if first, repeated := declared[v.Name]; repeated && first.Compare(v.Pos()) == 0 {
			return diag.Errorf(v.Pos(), "the var %s is declared twice, since its kustomization is included twice", v.Name)
		} else if repeated {
			return diag.Errorf(v.Pos(), "the var %s is declared twice", v.Name).WithNote("it is also declared at %s", first)
		}
		declared[v.Name] = v.Pos()
	}
	return nil
}

// trace credits the changes that follow to an instruction, if the session traces.
func (a *accumulator) trace(name string, at kustomization.Source) {
	if a.Trace {
		a.resources.Trace(resource.Cause{Name: name, Pos: at.Pos()})
	}
}
