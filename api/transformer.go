package api

import (
	"context"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// TransformerFunction lets a [resmap.Transformer] be registered in the InProcess
// map of [Options.Functions]. Each configuration that a kustomization lists is passed to
// configure, which several builds may call at once.
//
// The transformer sees what any function does: resources whose annotations also hold their history.
func TransformerFunction(configure func(config *resource.Resource) (resmap.Transformer, error)) krm.Function {
	return func(ctx context.Context, list *krm.List) error {
		transformer, err := configure(list.Config)
		if err != nil {
			return err
		}
		var m resmap.ResMap
		var log diag.Log
		m.Reset(list.Items)
		err = transformer.Transform(ctx, &m, &log)
		list.Items = m.Resources()
		list.Results = append(list.Results, asResults(log.List(), list.Items)...)
		return err
	}
}

func asResults(findings diag.List, items []*resource.Resource) []krm.Result {
	if len(findings) == 0 {
		return nil
	}
	byName := make(map[string]*resource.Resource, len(items))
	for _, r := range items {
		byName[r.String()] = r
	}
	results := make([]krm.Result, len(findings))
	for i, d := range findings {
		results[i] = krm.NewResult(byName[d.Resource], d)
	}
	return results
}
