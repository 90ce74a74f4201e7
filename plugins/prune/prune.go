// Package prune is the PruneSchemas function. It removes from the schemas of
// CustomResourceDefinitions all that the API server would not store, such as
// x-doc-examples, so that applying them warns of nothing and leaves no difference.
//
// Start with [Run]. A schema with nothing to remove is not copied.
package prune

import (
	"context"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

// Kind is the kind of the function's configuration.
const Kind = "PruneSchemas"

type config struct {
	APIVersion string         `json:"apiVersion"`
	Kind       string         `json:"kind"`
	Metadata   *resource.Node `json:"metadata"`

	// StockServer says that the server does not know x-kubernetes-sensitive-data.
	StockServer bool `json:"stockServer"`
}

// Run prunes each CustomResourceDefinition in list. A schema that the server
// could not decode stays whole, and adds an error to the results.
func Run(_ context.Context, list *krm.List) error {
	var c config
	if list.Config != nil {
		if err := (kustomization.Decoder{}).Decode(list.Config.Root(), &c); err != nil {
			return list.Config.Explain(err)
		}
	}
	p := pruner{stockServer: c.StockServer}
	for i, r := range list.Items {
		if gvk := r.Gvk(); gvk.Group != "apiextensions.k8s.io" || gvk.Kind != "CustomResourceDefinition" {
			continue
		}
		root, failures := p.definition(r.Root())
		if root != r.Root() {
			list.Items[i] = r.WithRoot(root)
		}
		for _, d := range failures {
			list.Results = append(list.Results, krm.NewResult(r, d))
		}
	}
	return nil
}

// definition prunes the schema of each version on its own, so that a broken one spoils no other.
func (p pruner) definition(root *tree.Node) (pruned *tree.Node, failures diag.List) {
	versions := root.At("spec", "versions")
	for i, version := range versions.Entries() {
		schema := version.At("schema", "openAPIV3Schema")
		if schema.IsNull() {
			continue
		}
		clean, err := p.schema(schema)
		if err != nil {
			err = tree.InField("schema", tree.InField("openAPIV3Schema", err))
			failures = append(failures, diag.From(tree.InField("spec", tree.InField("versions", tree.InItem(i, err))))...)
		} else if clean != schema {
			versions = versions.WithItem(i, version.WithAt(clean, "schema", "openAPIV3Schema"))
		}
	}
	if versions == root.At("spec", "versions") {
		return root, failures
	}
	return root.WithAt(versions, "spec", "versions"), failures
}
