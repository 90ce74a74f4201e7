package build

import (
	"cmp"
	"context"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

func (ev evaluation) builtinGenerator(ctx context.Context, config *resource.Resource) (resmap.Generator, error) {
	c, load := builtinConfig{ev, kustomization.SourceOf(config.Root()), config}, ev.loader(ctx, ev.Layer)
	named := func(args *kustomization.ConfigMapArgs) {
		args.Name, args.Namespace = cmp.Or(args.Name, config.Name()), cmp.Or(args.Namespace, config.Namespace())
	}
	switch config.Kind() {
	case "ConfigMapGenerator":
		g := configMapGenerator{load: load}
		err := c.decode(&g.args)
		named(&g.args)
		return g, err
	case "SecretGenerator":
		g := secretGenerator{load: load}
		err := c.decode(&g.args)
		named(&g.args.ConfigMapArgs)
		return g, err
	case "HelmChartInflationGenerator":
		var args struct {
			kustomization.HelmGlobals
			kustomization.HelmChart
		}
		if err := c.decode(&args); err != nil {
			return nil, err
		}
		return ev.helm().Generator(args.HelmChart, args.HelmGlobals, ev.Root.Dir, load, "")
	case "IAMPolicyGenerator":
		var g iamPolicyGenerator
		err := c.decode(&g)
		return g, err
	}
	return nil, config.Errorf("kind", "there is no such built-in generator").
		Suggesting(config.Kind(), []string{"ConfigMapGenerator", "SecretGenerator", "HelmChartInflationGenerator", "IAMPolicyGenerator"})
}

// An iamPolicyGenerator makes a ServiceAccount that acts as one of Google Cloud.
type iamPolicyGenerator struct {
	kustomization.Source
	Cloud             string `json:"cloud"`
	KubernetesService struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"kubernetesService"`
	ServiceAccount struct {
		Name      string `json:"name"`
		ProjectID string `json:"projectId"`
	} `json:"serviceAccount"`
}

func (g iamPolicyGenerator) Generate(context.Context, *diag.Log) ([]*resource.Resource, error) {
	if g.Cloud != "gke" {
		return nil, diag.Errorf(g.At("cloud").Pos(), "the only cloud is gke")
	}
	own := g.At("kubernetesService")
	r := resource.Unchecked(tree.NewMap(g.Pos())).
		WithString("v1", g.Pos(), "apiVersion").
		WithString("ServiceAccount", g.Pos(), "kind").
		WithString(g.KubernetesService.Name, own.At("name").Pos(), "metadata", "name").
		WithAnnotation("iam.gke.io/gcp-service-account",
			g.ServiceAccount.Name+"@"+g.ServiceAccount.ProjectID+".iam.gserviceaccount.com", g.At("serviceAccount").Pos())
	if namespace := g.KubernetesService.Namespace; namespace != "" {
		r = r.WithString(namespace, own.At("namespace").Pos(), "metadata", "namespace")
	}
	return []*resource.Resource{r}, nil
}
