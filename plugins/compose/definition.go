package compose

import (
	"context"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kjson "sigs.k8s.io/json"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/plugins/compose/xrd"
	"github.com/strake-dev/strake/plugins/validate"
	"github.com/strake-dev/strake/resource"
)

// A definition is an XRD or a CRD. It is compiled when an object first needs it.
type definition struct {
	source        *resource.Resource
	isXRD         bool
	clusterScoped bool
	compiled      func() (*compiled, error)
}

type compiled struct {
	crd       *apiextensionsv1.CustomResourceDefinition
	validator *validate.CRD
}

func newDefinition(source *resource.Resource) *definition {
	d := &definition{source: source, isXRD: crossplane.IsXRD(source.APIVersion(), source.Kind())}
	if d.isXRD {
		d.clusterScoped = crossplane.ScopeOf(source) != crossplane.Namespaced
	} else {
		d.clusterScoped = source.Root().At("spec", "scope").Text() == string(apiextensionsv1.ClusterScoped)
	}
	d.compiled = sync.OnceValues(func() (*compiled, error) {
		crd, err := d.read()
		if err != nil {
			return nil, err
		}
		return &compiled{crd, validate.NewCRD(crd)}, nil
	})
	return d
}

func (d *definition) read() (*apiextensionsv1.CustomResourceDefinition, error) {
	if d.isXRD {
		crds, err := xrd.CRDs(d.source)
		if err != nil {
			return nil, err
		}
		return crds[0], nil
	}
	var crd apiextensionsv1.CustomResourceDefinition
	text, err := d.source.MarshalJSON()
	if err == nil {
		err = kjson.UnmarshalCaseSensitivePreserveInts(text, &crd)
	}
	return &crd, d.source.Explain(err)
}

// check judges an object as the API server would, if its definition is in the build.
func (c *composer) check(ctx context.Context, l *lineage) error {
	d := c.catalog.definitionOf(l.object.Gvk())
	if d == nil || c.Validate == validateIgnore {
		return nil
	}
	schema, err := d.compiled()
	if err != nil {
		return err
	}
	var errs diag.List
	for _, finding := range schema.validator.Create(ctx, c.catalog.asStored(l.object).Unstructured()) {
		switch finding = l.adopt(finding); {
		case finding.Severity != diag.Error:
			c.log.Add(finding)
		case c.Validate == validateWarn:
			c.log.Add(withSeverity(diag.Warning, finding))
		default:
			errs = append(errs, finding)
		}
	}
	return errs.Err()
}
