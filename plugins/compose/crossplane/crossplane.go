// Package crossplane recognises Crossplane's objects and reads their plain fields.
// It imports nothing heavy, so that strake itself can use it.
package crossplane

import "github.com/strake-dev/strake/resource"

const apiGroup = "apiextensions.crossplane.io"

// IsXRD reports whether an object of this type is a CompositeResourceDefinition.
func IsXRD(apiVersion, kind string) bool {
	return kind == "CompositeResourceDefinition" && resource.NewGvk(apiVersion, kind).Group == apiGroup
}

// IsComposition reports whether r is a Composition.
func IsComposition(r *resource.Resource) bool {
	return r.Kind() == "Composition" && r.Gvk().Group == apiGroup
}

// IsFunction reports whether r is the package of a composition function.
func IsFunction(r *resource.Resource) bool {
	return r.Kind() == "Function" && r.Gvk().Group == "pkg.crossplane.io"
}

// A Scope says where an XRD's composites live.
type Scope string

// The scopes. LegacyCluster is that of Crossplane 1, which has claims, and keeps
// Crossplane's own fields directly under spec.
const (
	Namespaced    Scope = "Namespaced"
	Cluster       Scope = "Cluster"
	LegacyCluster Scope = "LegacyCluster"
)

// ScopeOf returns the scope that an XRD states, or else the default of its apiVersion.
func ScopeOf(xrd *resource.Resource) Scope {
	if stated := xrd.Root().At("spec", "scope").Text(); stated != "" {
		return Scope(stated)
	}
	if xrd.Gvk().Version == "v1" {
		return LegacyCluster
	}
	return Namespaced
}

// A GroupKind is a type of object, whatever its version.
type GroupKind struct{ Group, Kind string }

// GroupKindOf drops the version of a type.
func GroupKindOf(gvk resource.Gvk) GroupKind { return GroupKind{gvk.Group, gvk.Kind} }

// Defines returns the type of an XRD's composites, or of a CRD's objects.
func Defines(xrd *resource.Resource) GroupKind {
	spec := xrd.Root().Get("spec")
	return GroupKind{spec.Get("group").Text(), spec.At("names", "kind").Text()}
}

// Versions returns the names of an XRD's versions in which a flag, such as served, is true.
func Versions(xrd *resource.Resource, flag string) []string {
	var names []string
	for _, version := range xrd.Root().At("spec", "versions").Entries() {
		if set := version.Get(flag); set != nil && set.AsOldBool().IsTrue() {
			names = append(names, version.Get("name").Text())
		}
	}
	return names
}

// CompositeType returns the type of composite that a Composition is for.
func CompositeType(composition *resource.Resource) resource.Gvk {
	ref := composition.Root().At("spec", "compositeTypeRef")
	return resource.NewGvk(ref.Get("apiVersion").Text(), ref.Get("kind").Text())
}
