package krusty

import (
	"errors"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// A Resource is one object. As in kustomize it is a kyaml node, which the caller
// owns and may edit: GetName, GetLabels, Field, SetDataMap, Pipe and the rest are that node's.
type Resource struct {
	yaml.RNode

	// source is what the node was made from. While they agree it is printed instead, which is many times quicker.
	source *resource.Resource
}

func (r *Resource) reset(source *resource.Resource) {
	r.RNode, r.source = *yaml.NewRNode(toNode(source.Root())), source
}

// current returns the object with the caller's edits.
func (r *Resource) current() (*resource.Resource, error) {
	if r.source != nil && agree(r.YNode(), r.source.Root()) {
		return r.source, nil
	}
	text, err := r.RNode.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return parseObject(text)
}

// GetGvk returns the group, version and kind.
func (r *Resource) GetGvk() resid.Gvk { return resid.GvkFromNode(&r.RNode) }

// CurId returns the identity that the object states now.
func (r *Resource) CurId() resid.ResId {
	return resid.NewResIdWithNamespace(r.GetGvk(), r.GetName(), r.GetNamespace())
}

func (r *Resource) key() resid.ResId {
	id := r.CurId()
	id.Namespace = id.EffectiveNamespace()
	return id
}

// DeepCopy returns a resource that can be edited on its own.
func (r *Resource) DeepCopy() *Resource { return &Resource{*r.Copy(), r.source} }

// AsYAML returns the object as kustomize prints it.
func (r *Resource) AsYAML() ([]byte, error) {
	current, err := r.current()
	if err != nil {
		return nil, err
	}
	return current.AsYAML()
}

// MarshalJSON returns the object as compact JSON.
func (r *Resource) MarshalJSON() ([]byte, error) {
	current, err := r.current()
	if err != nil {
		return nil, err
	}
	return current.MarshalJSON()
}

// UnmarshalJSON replaces the whole object.
func (r *Resource) UnmarshalJSON(text []byte) error {
	parsed, err := parseObject(text)
	if err == nil {
		r.reset(parsed)
	}
	return err
}

// String returns the object as JSON, a Secret's values included.
func (r *Resource) String() string {
	text, err := r.MarshalJSON()
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return string(text)
}

func parseObject(text []byte) (*resource.Resource, error) {
	docs, err := yamlio.ParseString("<json>", string(text))
	if err != nil {
		return nil, err
	}
	if len(docs) != 1 || !docs[0].IsMap() {
		return nil, errors.New("a resource must be one JSON object")
	}
	return resource.Unchecked(docs[0]), nil
}

func toNode(n *tree.Node) *yaml.Node {
	switch n.Kind {
	case tree.Map:
		content := make([]*yaml.Node, 0, 2*len(n.Fields))
		for _, field := range n.Fields {
			content = append(content, stringNode(field.Key), toNode(field.Value))
		}
		return &yaml.Node{Kind: yaml.MappingNode, Tag: yaml.NodeTagMap, Content: content}
	case tree.List:
		content := make([]*yaml.Node, len(n.Items))
		for i, item := range n.Items {
			content[i] = toNode(item)
		}
		return &yaml.Node{Kind: yaml.SequenceNode, Tag: yaml.NodeTagSeq, Content: content}
	case tree.String:
		return stringNode(n.Value)
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tagOf(n), Value: n.Canonical()}
}

func stringNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagString, Value: text}
	if text == "<<" || strings.Contains(text, "\n") {
		node.Style = yaml.DoubleQuotedStyle // kyaml reads its own print back, and these do not always survive that
	}
	return node
}

func tagOf(scalar *tree.Node) string {
	kind := scalar.Kind
	if kind == tree.Float {
		kind = tree.Resolve(scalar.Canonical()) // 1.0 is spelt 1
	}
	return [...]string{
		tree.Null: yaml.NodeTagNull, tree.Bool: yaml.NodeTagBool, tree.Int: yaml.NodeTagInt,
		tree.Float: yaml.NodeTagFloat, tree.String: yaml.NodeTagString,
	}[kind]
}

// agree reports whether node still says what [toNode] made it say.
func agree(node *yaml.Node, n *tree.Node) bool {
	switch {
	case node == nil:
		return false
	case n.IsScalar():
		return node.Kind == yaml.ScalarNode && node.Tag == tagOf(n) && node.Value == n.Canonical()
	case n.IsList():
		return node.Kind == yaml.SequenceNode && slices.EqualFunc(node.Content, n.Items, agree)
	case node.Kind != yaml.MappingNode || len(node.Content) != 2*len(n.Fields):
		return false
	}
	for i, field := range n.Fields {
		if node.Content[2*i].Value != field.Key || !agree(node.Content[2*i+1], field.Value) {
			return false
		}
	}
	return true
}
