// Package resource holds one Kubernetes object: its tree, its identity, the
// identities that it had before, and where it came from.
//
// A [Resource] never changes. Each With method returns a new one that shares
// all that the edit did not touch, so resources are safe to share between
// builds and goroutines. Start with [Parse].
package resource

import (
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// A Node is one value in a resource, with the position that set it. It never
// changes: read it with Get, At, Entries, Pairs and Text, and derive another with
// With, WithAt and Without. The reading methods take a nil Node for "absent".
type Node = tree.Node

// Schemas are the kinds that a build knows beyond the built-in ones.
type Schemas = schema.Set

// A Resource is one object.
type Resource struct {
	root          *Node
	id            ResId
	clusterScoped bool
	schemas       *Schemas
	meta          *Meta
}

// New returns the resource for a tree, which needs a kind and a name.
func New(root *Node) (*Resource, error) {
	r := Unchecked(root)
	if err := r.CheckIdentity(); err != nil {
		return nil, err
	}
	return r, nil
}

// Unchecked is [New] for a tree that may lack a kind or a name.
func Unchecked(root *Node) *Resource {
	r := &Resource{root: root, meta: &Meta{}}
	r.identify()
	return r
}

// FromValue returns the resource for a Go value, as encoding/json would write it.
// Messages about it point at pos.
func FromValue(value any, pos diag.Pos) (*Resource, error) {
	root, err := yamlio.FromValue(value, pos)
	if err != nil {
		return nil, err
	}
	return New(root)
}

func (r *Resource) identify() {
	apiVersion, metadata := r.APIVersion(), r.root.Get("metadata")
	r.id = ResId{NewGvk(apiVersion, r.root.Get("kind").Text()), metadata.Get("name").Text(), metadata.Get("namespace").Text()}
	r.clusterScoped = r.schemas.ClusterScoped(apiVersion, r.id.Kind)
}

// Root returns the whole object.
func (r *Resource) Root() *Node { return r.root }

// ID returns the identity as the object states it now.
func (r *Resource) ID() ResId { return r.id }

// Key returns the identity that no two resources of a build may share. Its
// namespace is never empty, but [DefaultNamespace] or [NoNamespace].
func (r *Resource) Key() ResId {
	key := r.id
	if key.Namespace = key.EffectiveNamespace(); r.clusterScoped {
		key.Namespace = NoNamespace
	}
	return key
}

// Gvk returns the group, version and kind.
func (r *Resource) Gvk() Gvk { return r.id.Gvk }

// APIVersion returns the apiVersion field.
func (r *Resource) APIVersion() string { return r.root.Get("apiVersion").Text() }

// Kind returns the kind field.
func (r *Resource) Kind() string { return r.id.Kind }

// Name returns metadata.name.
func (r *Resource) Name() string { return r.id.Name }

// Namespace returns metadata.namespace, which may be empty.
func (r *Resource) Namespace() string { return r.id.Namespace }

// ClusterScoped reports whether the kind is known to live outside any namespace.
func (r *Resource) ClusterScoped() bool { return r.clusterScoped }

// Labels returns the map of labels, or nil.
func (r *Resource) Labels() *Node { return r.root.At("metadata", "labels") }

// Annotations returns the map of annotations, or nil.
func (r *Resource) Annotations() *Node { return r.root.At("metadata", "annotations") }

// Annotation returns one annotation's text, or "".
func (r *Resource) Annotation(key string) string { return r.Annotations().Get(key).Text() }

// IsLocalConfig reports whether the object only feeds the build, and is not printed.
func (r *Resource) IsLocalConfig() bool {
	mark := r.Annotations().Get(LocalConfigAnnotation)
	return mark != nil && mark.Text() != "false"
}

// LocalConfigAnnotation keeps an object out of the output, unless it is "false".
const LocalConfigAnnotation = "config.kubernetes.io/local-config"

// IsSecret reports whether the object is a Secret, whose values no message may show.
func (r *Resource) IsSecret() bool { return r.id.Kind == "Secret" && r.id.Group == "" }

// Pos returns where the object starts.
func (r *Resource) Pos() diag.Pos { return r.root.Pos }

// String returns the kind and name, as messages show them.
func (r *Resource) String() string { return r.id.String() }

// Schemas returns what [Resource.WithSchemas] set.
func (r *Resource) Schemas() *Schemas { return r.schemas }

// WithRoot returns the resource with another tree, and the identity that it states.
func (r *Resource) WithRoot(root *Node) *Resource {
	if root == r.root {
		return r
	}
	edited := *r
	edited.root = root
	edited.identify()
	return &edited
}

// WithString returns the resource with a string at the end of keys, making
// maps on the way. Messages about the value point at pos.
func (r *Resource) WithString(value string, pos diag.Pos, keys ...string) *Resource {
	return r.WithRoot(r.root.WithAt(r.root.At(keys...).WithText(value, pos), keys...))
}

// WithAnnotation returns the resource with one annotation set.
func (r *Resource) WithAnnotation(key, value string, pos diag.Pos) *Resource {
	return r.WithString(value, pos, "metadata", "annotations", key)
}

// WithoutAnnotations returns the resource without the annotations that drop
// selects, and without the map itself if it is then empty.
func (r *Resource) WithoutAnnotations(drop func(key string) bool) *Resource {
	kept := r.Annotations().MapChildren(func(key string, value *Node) *Node {
		if drop(key) {
			return nil
		}
		return value
	})
	if kept.IsEmpty() {
		return r.WithRoot(r.root.Without("metadata", "annotations"))
	}
	return r.WithRoot(r.root.WithAt(kept, "metadata", "annotations"))
}

// WithSchemas returns the resource as a build that knows these kinds sees it.
func (r *Resource) WithSchemas(schemas *Schemas) *Resource {
	if schemas == r.schemas {
		return r
	}
	edited := *r
	edited.schemas = schemas
	edited.identify()
	return &edited
}

// AsYAML returns the object as kustomize prints it.
func (r *Resource) AsYAML() ([]byte, error) {
	text, err := yamlio.AppendYAML(nil, r.root)
	return text, r.Explain(err)
}

// MarshalJSON returns the object as compact JSON.
func (r *Resource) MarshalJSON() ([]byte, error) {
	text, err := yamlio.AppendJSON(nil, r.root)
	return text, r.Explain(err)
}

// Unstructured returns a copy of the object as Kubernetes' libraries take it.
func (r *Resource) Unstructured() map[string]any {
	fields, _ := r.root.Interface().(map[string]any)
	return fields
}

// Explain names the resource in err, which may be nil.
func (r *Resource) Explain(err error) error {
	return diag.Amend(err, func(d *diag.Diagnostic) {
		if d.Resource == "" {
			d.Resource = r.String()
		}
		if !d.Pos.IsValid() {
			d.Pos = r.Pos()
		}
		d.Sensitive = d.Sensitive || r.IsSecret()
	})
}

// Errorf returns an error about a field, such as spec.ports[0].name, at the place that set it.
func (r *Resource) Errorf(field, format string, args ...any) *diag.Diagnostic {
	d := diag.Errorf(r.root.Locate(field).Pos(), format, args...)
	d.Resource, d.Field, d.Sensitive = r.String(), field, r.IsSecret()
	return d
}
