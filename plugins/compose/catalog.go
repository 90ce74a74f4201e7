package compose

import (
	"slices"
	"strings"
	"sync"

	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

// A catalog is the build as functions see it: the cluster that they run in.
// It is safe for concurrent use.
type catalog struct {
	definitions   map[crossplane.GroupKind]*definition
	claims        map[crossplane.GroupKind]bool
	compositions  map[string]*resource.Resource
	compositionOf map[crossplane.GroupKind][]*resource.Resource
	functions     map[string]*resource.Resource

	objects  map[objectKey]*entry
	labelled func() map[labelKey][]*entry
	integers *integers
	secrets  secrets
}

// An objectKey is what no two objects of a cluster share.
type objectKey struct {
	crossplane.GroupKind
	namespace, name string
}

func newCatalog(list *krm.List) *catalog {
	c := &catalog{
		definitions:   map[crossplane.GroupKind]*definition{},
		claims:        map[crossplane.GroupKind]bool{},
		compositions:  map[string]*resource.Resource{},
		compositionOf: map[crossplane.GroupKind][]*resource.Resource{},
		functions:     map[string]*resource.Resource{},
		objects:       make(map[objectKey]*entry, len(list.Items)),
		integers:      newIntegers(append(slices.Clip(list.Items), list.Config)),
	}
	c.labelled = sync.OnceValue(c.indexLabels)
	for _, r := range list.Items {
		c.register(r)
	}
	for _, r := range list.Items {
		c.objects[c.keyOf(r.ID())] = &entry{Resource: r}
	}
	return c
}

func (c *catalog) register(r *resource.Resource) {
	switch {
	case crossplane.IsComposition(r):
		kind := crossplane.GroupKindOf(crossplane.CompositeType(r))
		c.compositions[r.Name()], c.compositionOf[kind] = r, append(c.compositionOf[kind], r)
	case crossplane.IsFunction(r):
		c.functions[r.Name()] = r
	case crossplane.IsXRD(r.APIVersion(), r.Kind()):
		kind := crossplane.Defines(r)
		c.definitions[kind] = newDefinition(r)
		if kind.Kind = r.Root().At("spec", "claimNames", "kind").Text(); kind.Kind != "" {
			c.claims[kind] = true
		}
	case r.Kind() == "CustomResourceDefinition" && r.Gvk().Group == "apiextensions.k8s.io":
		// An XRD says more than the CRD that was made from it.
		if kind := crossplane.Defines(r); c.definitions[kind] == nil {
			c.definitions[kind] = newDefinition(r)
		}
	}
}

// definitionOf returns nil for a kind whose CRD or XRD is not in the build.
func (c *catalog) definitionOf(gvk resource.Gvk) *definition {
	return c.definitions[crossplane.GroupKindOf(gvk)]
}

// xrdOf returns nil for a kind whose XRD is not in the build.
func (c *catalog) xrdOf(gvk resource.Gvk) *resource.Resource {
	if d := c.definitionOf(gvk); d != nil && d.isXRD {
		return d.source
	}
	return nil
}

// clusterScoped reports whether a kind is known to live outside any namespace. Its
// objects may still state one, since `namespace:` gives one to each kind that it does not know.
func (c *catalog) clusterScoped(gvk resource.Gvk) bool {
	if d := c.definitionOf(gvk); d != nil {
		return d.clusterScoped
	}
	crossplanesOwn := gvk.Group == "apiextensions.crossplane.io" || gvk.Group == "pkg.crossplane.io"
	return crossplanesOwn || (*schema.Set)(nil).ClusterScoped(gvk.APIVersion(), gvk.Kind)
}

func (c *catalog) keyOf(id resource.ResId) objectKey {
	key := objectKey{GroupKind: crossplane.GroupKindOf(id.Gvk), name: id.Name}
	if !c.clusterScoped(id.Gvk) {
		key.namespace = id.EffectiveNamespace()
	}
	return key
}

// asStored returns r as a cluster would hold it.
func (c *catalog) asStored(r *resource.Resource) *resource.Resource {
	r = r.WithoutAnnotations(isBookkeeping)
	if c.clusterScoped(r.Gvk()) {
		r = r.WithRoot(r.Root().Without("metadata", "namespace"))
	}
	if r.IsSecret() {
		r = foldStringData(r)
	}
	return r
}

// isBookkeeping reports whether an annotation belongs to the build, not to the object.
func isBookkeeping(key string) bool {
	domain, name, _ := strings.Cut(key, "/")
	switch domain {
	case "internal.config.kubernetes.io", "alpha.config.kubernetes.io", "kustomize.config.k8s.io":
		return true
	case "config.kubernetes.io", "config.k8s.io":
		return name == "index" || name == "path" || name == "id" || name == "origin" || name == "local-config"
	}
	return false
}
