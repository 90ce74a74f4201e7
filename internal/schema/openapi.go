package schema

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/internal/tree"
)

const gvkExtension = "x-kubernetes-group-version-kind"

// FromOpenAPI returns the kinds that an OpenAPI v2 document defines.
func FromOpenAPI(doc *tree.Node) (*Set, error) {
	if !doc.IsMap() {
		return nil, doc.Expected("an OpenAPI document")
	}
	set := newSet()
	r := reader{definitions: doc.Get("definitions"), named: map[string]*Type{}}
	for _, definition := range r.definitions.Pairs() {
		for _, gvk := range definition.Value.Get(gvkExtension).Entries() {
			set.types[nameOf(gvk)] = r.definition(definition.Key)
		}
	}

	// A kind that has paths, but none inside a namespace, is cluster-scoped.
	for _, path := range doc.Get("paths").Pairs() {
		if gvk := path.Value.At("get", gvkExtension); gvk.IsMap() {
			scoped, seen := set.clusterScoped[nameOf(gvk)]
			set.clusterScoped[nameOf(gvk)] = (scoped || !seen) && !strings.Contains(path.Key, "namespaces/{namespace}")
		}
	}
	return set, nil
}

// FromCRDs returns the kinds that CustomResourceDefinitions serve. Their lists
// merge as x-kubernetes-list-type says.
func FromCRDs(crds []*tree.Node) *Set {
	set := newSet()
	for _, crd := range crds {
		set.addCRD(crd.Get("spec"))
	}
	return set
}

func (s *Set) addCRD(spec *tree.Node) {
	r := reader{listTypes: true}
	for _, version := range spec.Get("versions").Entries() {
		name := typeName{spec.Get("group").Text() + "/" + version.Get("name").Text(), spec.At("names", "kind").Text()}
		s.clusterScoped[name] = spec.Get("scope").Text() == "Cluster"
		if root := version.At("schema", "openAPIV3Schema"); root.IsMap() {
			metadata := tree.NewString("#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta", root.Pos)
			s.types[name] = r.read(root.WithAt(metadata, "properties", "metadata", "$ref"))
		}
	}
}

// FromFragment returns the type that one schema describes. It may refer to built-in definitions.
func FromFragment(schema *tree.Node) *Type {
	return new(reader).read(schema)
}

func nameOf(gvk *tree.Node) typeName {
	return typeName{strings.TrimPrefix(gvk.Get("group").Text()+"/"+gvk.Get("version").Text(), "/"), gvk.Get("kind").Text()}
}

type reader struct {
	definitions *tree.Node
	named       map[string]*Type
	listTypes   bool
}

func (r *reader) definition(name string) *Type {
	source := r.definitions.Get(name)
	if source == nil {
		return builtinDefinition(name)
	}
	if r.named[name] == nil {
		r.named[name] = new(Type) // first, since a definition may refer to itself
		if t := r.read(source); t != nil {
			*r.named[name] = *t
		}
	}
	return r.named[name]
}

func (r *reader) read(schema *tree.Node) *Type {
	if !schema.IsMap() {
		return nil
	}
	if ref := schema.Get("$ref").Text(); ref != "" {
		return r.definition(strings.TrimPrefix(ref, "#/definitions/"))
	}
	t := &Type{Kind: kindOf(schema), Elem: r.read(schema.Get("additionalProperties"))}
	for _, property := range schema.Get("properties").Pairs() {
		t.Fields = append(t.Fields, Field{property.Key, r.read(property.Value)})
	}
	if t.Kind == Array {
		t.Elem = r.read(schema.Get("items"))
	}

	listType := schema.Get("x-kubernetes-list-type").Text()
	t.Merge = slices.Contains(strings.Split(schema.Get("x-kubernetes-patch-strategy").Text(), ","), "merge") ||
		r.listTypes && (listType == "map" || listType == "set")
	if t.Merge {
		t.Keys, t.Steady = mergeKeys(schema), r.listTypes
	}
	return t
}

func kindOf(schema *tree.Node) Kind {
	if schema.Get("format").Text() == "int-or-string" || schema.Get("x-kubernetes-int-or-string").IsTrue() {
		return IntOrString
	}
	names := []string{Boolean: "boolean", Integer: "integer", Number: "number", String: "string", Object: "object", Array: "array"}
	return Kind(max(0, slices.Index(names, schema.Get("type").Text())))
}

func mergeKeys(list *tree.Node) []Key {
	names := list.Get("x-kubernetes-list-map-keys").Entries()
	if key := list.Get("x-kubernetes-patch-merge-key"); names == nil && key != nil {
		names = []*tree.Node{key}
	}
	keys := make([]Key, len(names))
	for i, name := range names {
		keys[i] = Key{name.Text(), list.At("items", "properties", name.Text(), "default").Text()}
		if keys[i] == (Key{Name: "protocol"}) {
			keys[i].Default = "TCP" // Kubernetes' own OpenAPI leaves this default out
		}
	}
	return keys
}
