package build

import (
	"context"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/resource"
)

// builtinOpenAPI is the version of Kubernetes whose merge keys kustomize, and so the table of built-in kinds, has.
const builtinOpenAPI = "v1.21.2"

// configure reads what the layer says about fields and kinds: configurations and crds.
func (ev evaluation) configure(ctx context.Context) error {
	var own *fieldspec.Config
	for i, name := range ev.Spec.Configurations {
		docs, err := ev.documents(ctx, ev.Layer, name, ev.Spec.At("configurations").Index(i))
		for j := 0; j < len(docs) && err == nil; j++ {
			var config *fieldspec.Config
			if config, err = fieldspec.Parse(docs[j]); err == nil {
				own, err = own.Merge(config)
			}
		}
		if err != nil {
			return err
		}
	}
	config, err := fieldspec.Defaults().Merge(own)
	if err == nil {
		err = ev.inherit(inherited{config: config})
	}

	for i := 0; i < len(ev.Spec.Crds) && err == nil; i++ {
		var docs []*resource.Node
		if docs, err = ev.documents(ctx, ev.Layer, ev.Spec.Crds[i], ev.Spec.At("crds").Index(i)); err == nil {
			err = ev.addCRDs(docs)
		}
	}
	return err
}

// addCRDs takes the documents of a file under crds: real CRDs, or OpenAPI definitions.
func (ev evaluation) addCRDs(docs []*resource.Node) error {
	if len(docs) == 0 {
		return nil
	}
	if !docs[0].Get("kind").IsScalar() {
		config, err := fieldspec.FromDefinitions(docs[0])
		if err != nil {
			return err
		}
		return ev.inherit(inherited{config: config})
	}

	resources, err := resource.FromDocuments(docs)
	if err != nil {
		return err
	}
	var crds []*resource.Resource
	var manifests []*resource.Node
	for _, r := range resources {
		if r.Kind() == "CustomResourceDefinition" || r.Kind() == "CompositeResourceDefinition" {
			crds, manifests = append(crds, r), append(manifests, r.Root())
		}
	}
	if crds == nil {
		return diag.Errorf(docs[0].Pos, "this file is listed under crds, but has no CustomResourceDefinition")
	}
	return ev.inherit(inherited{crds: crds, crdSchemas: schema.FromCRDs(manifests)})
}

// An openAPI is a layer's schema, which is read when the first build needs it.
type openAPI struct {
	once    sync.Once
	schemas *schema.Set
	err     error
}

// bindSchemas lets every resource see the kinds that the build has been told of.
func (a *accumulator) bindSchemas(ctx context.Context) error {
	var schemas *schema.Set
	if l := a.openAPI; l != nil {
		own := l.openAPI
		if own.once.Do(func() { own.schemas, own.err = a.readOpenAPI(ctx, l) }); own.err != nil {
			return own.err
		}
		schemas = own.schemas
	}
	if schemas = schemas.Union(a.crdSchemas); schemas == nil {
		return nil
	}
	return a.resources.Update(func(r *resource.Resource) (*resource.Resource, error) { return r.WithSchemas(schemas), nil })
}

func (s *Session) readOpenAPI(ctx context.Context, l *Layer) (*schema.Set, error) {
	name, version, at := l.Spec.OpenAPI["path"], l.Spec.OpenAPI["version"], l.Spec.At("openapi")
	switch {
	case name != "" && version != "":
		return nil, diag.Errorf(at.Pos(), "openapi takes a path or a version, not both")
	case name == "" && version != builtinOpenAPI:
		return nil, diag.Errorf(at.At("version").Pos(), "the only built-in OpenAPI version is %s", builtinOpenAPI)
	case name == "":
		return nil, nil
	}
	docs, err := s.documents(ctx, l, name, at.At("path"))
	if len(docs) == 0 {
		return nil, err
	}
	return schema.FromOpenAPI(docs[0])
}
