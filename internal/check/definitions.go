package check

import (
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

const crdGroup = "apiextensions.k8s.io"

type groupKind struct{ group, kind string }

func groupKindOf(id resource.ResId) groupKind { return groupKind{id.Group, id.Kind} }

// definitions are CRDs and XRDs, by the kinds that they define.
type definitions map[groupKind]*resource.Resource

// IsDefinition reports whether r defines a kind. A CRD of the removed v1beta1 does not: no server would take it.
func IsDefinition(r *resource.Resource) bool {
	return r.Gvk() == resource.Gvk{Group: crdGroup, Version: "v1", Kind: "CustomResourceDefinition"} || isXRD(r)
}

func isXRD(r *resource.Resource) bool {
	return groupKindOf(r.ID()) == groupKind{"apiextensions.crossplane.io", "CompositeResourceDefinition"}
}

// findDefinitions lets the last definition of a kind win, as applying them in order would.
func findDefinitions(lists ...[]*resource.Resource) definitions {
	var found definitions
	for _, list := range lists {
		for _, r := range list {
			if !IsDefinition(r) {
				continue
			}
			if found == nil {
				found = definitions{}
			}
			spec := r.Root().Get("spec")
			for _, names := range []string{"names", "claimNames"} {
				if kind := (groupKind{spec.Get("group").Text(), spec.At(names, "kind").Text()}); kind.group != "" && kind.kind != "" {
					found[kind] = r
				}
			}
		}
	}
	return found
}

func isClusterScoped(definition *resource.Resource, kind string) bool {
	spec := definition.Root().Get("spec")
	scope := spec.Get("scope").Text()
	if scope == "" && isXRD(definition) {
		return definition.Gvk().Version == "v1" && kind == spec.At("names", "kind").Text()
	}
	return scope != "Namespaced" && kind == spec.At("names", "kind").Text()
}

// A pool holds the definitions that targets lend to each other.
type pool struct {
	agreed   definitions
	disputed map[groupKind][2]*resource.Resource
	reported map[groupKind]bool
}

func (p *pool) add(own definitions) {
	if p.agreed == nil {
		*p = pool{definitions{}, map[groupKind][2]*resource.Resource{}, map[groupKind]bool{}}
	}
	for kind, definition := range own {
		_, isDisputed := p.disputed[kind]
		switch first := p.agreed[kind]; {
		case isDisputed:
		case first == nil:
			p.agreed[kind] = definition
		case !judgeAlike(first, definition):
			p.disputed[kind] = [2]*resource.Resource{first, definition}
			delete(p.agreed, kind)
		}
	}
}

// judgeAlike passes over what overlays commonly change: metadata, and a conversion webhook's address.
func judgeAlike(a, b *resource.Resource) bool {
	return tree.Equal(a.Root().Get("spec").Without("conversion"), b.Root().Get("spec").Without("conversion"))
}

// disagreement returns, once for each kind, the warning that r cannot borrow a definition.
func (p *pool) disagreement(kind groupKind, r *resource.Resource) *diag.Diagnostic {
	rivals, isDisputed := p.disputed[kind]
	if !isDisputed || p.reported[kind] {
		return nil
	}
	p.reported[kind] = true
	d := r.Errorf("kind", "other targets define %s in different ways, so neither definition is used here", kind.kind).
		WithNote("one is at %s", rivals[0].Pos()).WithNote("another is at %s", rivals[1].Pos()).WithHint("choose one with --crds")
	d.Severity = diag.Warning
	return d
}

// slim returns what it takes to judge objects of the given versions. Unused
// versions and descriptions are most of a real CRD.
func slim(definition *resource.Resource, used []string) *tree.Node {
	root := definition.Root()
	versions := root.At("spec", "versions")
	if isXRD(definition) || !versions.IsList() {
		return root
	}
	versions = versions.MapChildren(func(_ string, version *tree.Node) *tree.Node {
		schema := version.At("schema", "openAPIV3Schema")
		if schema == nil || !slices.Contains(used, version.Get("name").Text()) {
			return version.Without("schema")
		}
		return version.WithAt(withoutDescriptions(schema), "schema", "openAPIV3Schema")
	})
	return root.Without("status").Without("metadata").
		WithAt(tree.NewString(definition.Name(), definition.Pos()), "metadata", "name").WithAt(versions, "spec", "versions")
}

func withoutDescriptions(schema *tree.Node) *tree.Node {
	if !schema.IsMap() {
		return schema
	}
	return schema.MapChildren(func(key string, value *tree.Node) *tree.Node {
		switch {
		case key == "description":
			return nil
		case key == "items", key == "additionalProperties":
			return withoutDescriptions(value)
		case key == "properties" && value.IsMap():
			return value.MapChildren(func(_ string, property *tree.Node) *tree.Node { return withoutDescriptions(property) })
		}
		return value
	})
}
