// Package buildfn is strake as a KRM function: the Build job of strake-fn.
package buildfn

import (
	"cmp"
	"context"
	"slices"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/function"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

// spec has one of its fields set.
type spec struct {
	Path          string         `json:"path"`          // a kustomization whose output joins the items
	Kustomization *resource.Node `json:"kustomization"` // a kustomization to apply to the items
}

// Run builds what the list's configuration describes, as `strake build` would
// without flags, except that it leaves validation to a function of its own.
func Run(ctx context.Context, list *krm.List) error {
	config := list.Config
	var s spec
	if err := (kustomization.Decoder{}).Decode(config.Root().Get("spec"), &s); err != nil {
		return config.Explain(tree.InField("spec", err))
	}
	if (s.Path == "") == (s.Kustomization == nil) {
		return config.Errorf("spec", "set either path or kustomization")
	}
	dir, _, err := load.Disk{}.Resolve("", cmp.Or(list.Dir, "."))
	if err != nil {
		return err
	}
	options := api.Options{Functions: function.Options{Companion: true}}
	if list.Annotations[krm.DenyNetworkAnnotation] != "true" {
		options.Remote = &api.RemoteOptions{}
	}
	if s.Path == "" {
		return apply(ctx, list, s.Kustomization, dir, options)
	}

	// An entry of a kustomization would be read the same way: from dir, unless it is a URL.
	target := s.Path
	if path, _, err := (load.Disk{}).Resolve(dir, target); err == nil {
		target = path
	}
	result, err := api.Build(ctx, target, options)
	if err == nil {
		list.Items = append(list.Items, result.Resources.Resources()...)
	}
	return report(list, result.Diagnostics, func(d *diag.Diagnostic) *diag.Diagnostic { return about(config, "spec.path", d) })
}

// about returns d as a finding about a field of the configuration. A result has
// no place for a position in a file that its reader never saw, so that joins the message.
func about(config *resource.Resource, field string, d *diag.Diagnostic) *diag.Diagnostic {
	moved := *d
	moved.Resource, moved.Field, moved.Pos, moved.Message = config.String(), field, config.Root().Locate(field).Pos(), d.Summary()
	if d.Pos.IsValid() {
		moved.Message = d.Pos.String() + ": " + moved.Message
	}
	return &moved
}

// report adds warnings to the results, and returns the errors.
func report(list *krm.List, findings diag.List, place func(*diag.Diagnostic) *diag.Diagnostic) error {
	for i, d := range findings {
		findings[i] = place(d)
	}
	list.Add(slices.DeleteFunc(slices.Clone(findings), func(d *diag.Diagnostic) bool { return d.Severity == diag.Error })...)
	return findings.Err()
}
