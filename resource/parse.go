package resource

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// Parse returns the resources in a YAML or JSON file.
func Parse(file *diag.File) ([]*Resource, error) {
	docs, err := yamlio.Parse(file)
	if err != nil {
		return nil, err
	}
	return FromDocuments(docs)
}

// FromDocuments returns the resources in parsed documents. The items of a kind
// that ends in List take its place, after the other documents.
func FromDocuments(docs []*Node) ([]*Resource, error) {
	return fromDocuments(docs, New)
}

// FromDocumentsUnchecked is [FromDocuments] for objects that may lack a kind or a name.
func FromDocumentsUnchecked(docs []*Node) ([]*Resource, error) {
	return fromDocuments(docs, func(root *Node) (*Resource, error) { return Unchecked(root), nil })
}

func fromDocuments(docs []*Node, create func(*Node) (*Resource, error)) ([]*Resource, error) {
	resources := make([]*Resource, 0, len(docs))
	for queue := slices.Clip(docs); len(queue) > 0; queue = queue[1:] {
		doc := queue[0]
		if doc.IsEmpty() {
			continue
		}
		if items := doc.Get("items"); items != nil && isListKind(doc.Get("kind").Text()) {
			if !items.IsList() && !items.IsNull() {
				return nil, tree.InField("items", items.Expected("a list of objects"))
			}
			if len(docs) > 1 || doc.Get("kind").Text() != "List" {
				items = items.MapScalars(spellOutNull)
			}
			queue = append(queue, items.Items...)
			continue
		}
		r, err := create(doc)
		if err != nil {
			return nil, err
		}
		resources = append(resources, r)
	}
	return resources, nil
}

// spellOutNull makes a blank value survive patches, as it does in kustomize,
// which reads most lists' items through JSON.
func spellOutNull(n *Node) *Node {
	if n.IsBlank() {
		return &Node{Kind: tree.Null, Value: "null", Pos: n.Pos}
	}
	return n
}

func isListKind(kind string) bool { return strings.HasSuffix(kind, "List") }

// CheckIdentity returns an error unless r is a map with a kind and a name.
func (r *Resource) CheckIdentity() error {
	metadata := r.root.Get("metadata")
	switch {
	case !r.root.IsMap():
		return r.root.Expected("a Kubernetes object")
	case r.id.Kind == "":
		return missing(r.root, r.root, "kind", "this object has no kind")
	case r.id.Name != "" || isListKind(r.id.Kind):
		return nil
	case r.id.Kind == "Kustomization" && r.id.Group == "kustomize.config.k8s.io":
		return diag.Errorf(r.Pos(), "this is a kustomization, not a resource").WithHint("name its folder instead of the file")
	case metadata.IsNull():
		return missing(r.root, r.root, "metadata", "this "+r.id.Kind+" has no metadata.name")
	case !metadata.IsMap():
		return tree.InField("metadata", metadata.Expected("a map"))
	}
	return missing(r.root, metadata, "name", "this "+r.id.Kind+" has no metadata.name")
}

func missing(root, parent *Node, key, message string) error {
	if value := parent.Get(key); !value.IsNull() && !value.IsScalar() {
		return diag.Errorf(value.Pos, "%s must be a string, but is %s", key, value.Kind)
	}
	for _, field := range parent.Fields {
		if d := diag.Errorf(field.Pos, "%s", message).Suggesting(field.Key, []string{key}); d.Hint != "" {
			return d
		}
	}
	return diag.Errorf(root.Pos, "%s", message)
}
