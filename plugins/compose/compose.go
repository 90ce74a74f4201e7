// Package compose expands Crossplane's composite resources by running their
// Compositions, as Crossplane would on its first pass over them.
//
// [Run] is the Compose function. It indexes the build once, starts each
// composition function when a pipeline first needs it, and runs the composites
// side by side. Its output and findings do not depend on scheduling.
package compose

import (
	"context"
	"errors"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

// inFlight is how many composites run at once. They mostly wait for functions.
const inFlight = 32

// A composer is one run of the Compose function.
type composer struct {
	settings
	catalog   *catalog
	observed  *observations
	functions *functions
	pipelines memo[*resource.Resource, []*step] // by Composition
	context   *structpb.Struct
	log       *diag.Log
}

// Run replaces each composite among the list's items by the resources that its
// Composition makes of it. If any composite fails, the items stay as they were.
func Run(ctx context.Context, list *krm.List) error {
	log := &diag.Log{}
	options, err := readSettings(list.Config)
	if err != nil {
		return err
	}
	c := &composer{settings: options, catalog: newCatalog(list), observed: newObservations(list.Items), log: log}
	c.context = initialContext(c.Context)
	c.functions = newFunctions(ctx, c, list)
	defer c.functions.stop()

	items, err := c.composeAll(ctx, list.Items)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	findings := c.catalog.secrets.redact(slices.Concat(log.List(), diag.From(err))).Sorted()
	list.Results = append(list.Results, results(list, findings)...)
	if err == nil {
		list.Items = items
	}
	return findings.Err()
}

func (c *composer) composeAll(ctx context.Context, items []*resource.Resource) ([]*resource.Resource, error) {
	expanded, errs := make([][]product, len(items)), make([]error, len(items))
	panicked := parallel.Workers(inFlight, len(items), func(i int) error {
		if !isObserved(items[i]) {
			expanded[i], errs[i] = c.expand(ctx, &lineage{object: items[i]})
		}
		return nil
	})
	if err := errors.Join(append(errs, panicked)...); err != nil {
		return nil, err
	}
	c.log.Add(c.observed.unclaimed()...)
	return c.distinct(slices.Concat(expanded...))
}

// distinct returns the products' resources, unless two of them are the same object.
func (c *composer) distinct(products []product) ([]*resource.Resource, error) {
	var clashes diag.List
	items := make([]*resource.Resource, len(products))
	seen := make(map[objectKey]*lineage, len(products))
	for i, p := range products {
		items[i] = p.Resource
		key := c.catalog.keyOf(p.ID())
		switch first := seen[key]; {
		case first == nil:
			seen[key] = p.lineage
		case first.parent != nil && p.lineage.parent != nil:
			clashes = append(clashes, p.lineage.errorf("", "%s composes this object too", first.root()))
		case first.parent != nil:
			clashes = append(clashes, first.errorf("", "the build has this object already"))
		case p.lineage.parent != nil:
			clashes = append(clashes, p.lineage.errorf("", "the build has this object already"))
		}
	}
	return items, clashes.Err()
}

// results returns the findings that are not errors, each about the item that it names.
func results(list *krm.List, findings diag.List) []krm.Result {
	if len(findings) == 0 {
		return nil
	}
	byName := make(map[string]*resource.Resource, len(list.Items)+1)
	for _, r := range append(slices.Clip(list.Items), list.Config) {
		byName[r.String()] = r
	}
	var all []krm.Result
	for _, d := range findings {
		if d.Severity != diag.Error {
			all = append(all, krm.NewResult(byName[d.Resource], d))
		}
	}
	return all
}
