package resource

import (
	"cmp"
	"fmt"
	"strings"
)

// The namespaces that stand in for an empty one in a [Resource.Key].
const (
	DefaultNamespace = "default"
	NoNamespace      = "_non_namespaceable_" // of a cluster-scoped resource; a patch's target can name it
)

// A Gvk is a group, version and kind.
type Gvk struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

// NewGvk splits an apiVersion into its group and version.
func NewGvk(apiVersion, kind string) Gvk {
	if group, version, found := strings.Cut(apiVersion, "/"); found {
		return Gvk{group, version, kind}
	}
	return Gvk{Version: apiVersion, Kind: kind}
}

// APIVersion returns the group and version as a manifest writes them.
func (g Gvk) APIVersion() string {
	if g.Group == "" {
		return g.Version
	}
	return g.Group + "/" + g.Version
}

// Selects reports whether other agrees with each part of g that is not empty.
func (g Gvk) Selects(other Gvk) bool {
	return (g.Kind == "" || g.Kind == other.Kind) &&
		(g.Group == "" || g.Group == other.Group) &&
		(g.Version == "" || g.Version == other.Version)
}

// A ResId identifies a resource.
type ResId struct {
	Gvk
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// EffectiveNamespace returns the namespace, or "default" for an empty one.
func (id ResId) EffectiveNamespace() string {
	if id.Namespace == "" {
		return DefaultNamespace
	}
	return id.Namespace
}

// String returns the id as messages show it, such as `Deployment "prod/web"`.
func (id ResId) String() string {
	if id.Namespace == "" || id.Namespace == NoNamespace {
		return fmt.Sprintf("%s %q", id.Kind, id.Name)
	}
	return fmt.Sprintf("%s %q", id.Kind, id.Namespace+"/"+id.Name)
}

// Compare orders ids by group, version, kind, namespace and name, for [slices.SortFunc].
func (id ResId) Compare(other ResId) int {
	return cmp.Or(
		strings.Compare(id.Group, other.Group),
		strings.Compare(id.Version, other.Version),
		strings.Compare(id.Kind, other.Kind),
		strings.Compare(id.Namespace, other.Namespace),
		strings.Compare(id.Name, other.Name))
}
