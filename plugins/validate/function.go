package validate

import (
	"context"
	"fmt"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

// Kind is the kind of the function's configuration.
const Kind = "Validate"

// A config names no file and no cluster. The function needs no plugin flag, so
// a kustomization from anywhere can configure it.
type config struct {
	APIVersion string         `json:"apiVersion"`
	Kind       string         `json:"kind"`
	Metadata   *resource.Node `json:"metadata"`

	Mode           string           `json:"mode"`
	RequireSchemas bool             `json:"requireSchemas"`
	SensitiveData  bool             `json:"sensitiveData"`
	CRDs           []*resource.Node `json:"crds"`
}

// Run is the Validate function. It adds its findings to the results, and leaves the items as they are.
func Run(ctx context.Context, list *krm.List) error {
	options, err := optionsOf(list.Config)
	if err != nil {
		return list.Config.Explain(err)
	}
	// kpt passes every YAML file of a package, even those that only configure it.
	items := slices.DeleteFunc(slices.Clone(list.Items), func(r *resource.Resource) bool {
		return r.Kind() == "" || r.APIVersion() == krm.OwnAPIVersion || slices.Contains([]string{"kpt.dev", "kustomize.config.k8s.io"}, r.Gvk().Group)
	})
	report, err := check.New(newJudge(), options).Check(ctx, check.Target{Resources: items})
	for _, d := range report.Diagnostics {
		list.Results = append(list.Results, krm.NewResult(report.About[d], d))
	}
	return err
}

func optionsOf(r *resource.Resource) (Options, error) {
	if r == nil {
		return Options{}, nil
	}
	var c config
	if err := (kustomization.Decoder{}).Decode(r.Root(), &c); err != nil {
		return Options{}, err
	}
	mode, err := check.ParseMode(c.Mode)
	if err != nil {
		return Options{}, tree.InField("mode", diag.At(r.Root().Locate("mode").Pos(), err))
	}
	options := Options{Mode: mode, RequireSchemas: c.RequireSchemas, SensitiveData: c.SensitiveData}
	for i, root := range c.CRDs {
		if !root.IsMap() || !check.IsDefinition(resource.Unchecked(root)) {
			return Options{}, r.Errorf(fmt.Sprintf("crds[%d]", i), "expected a whole CustomResourceDefinition of apiextensions.k8s.io/v1")
		}
		options.CRDs = append(options.CRDs, resource.Unchecked(root))
	}
	return options, nil
}
