package yamlio

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

// EditEmbedded returns the string text with the first YAML or JSON document in it
// edited, as a value set at pos. YAML keeps its comments, order and quoting.
func EditEmbedded(text *tree.Node, pos diag.Pos, edit func(*tree.Node) (*tree.Node, error)) (*tree.Node, error) {
	docs, err := ParseInline(text)
	if err != nil {
		return nil, err
	}
	if len(docs) == 0 || docs[0].IsScalar() {
		return nil, diag.Errorf(pos, "the path goes on, but this string holds no YAML or JSON map or list")
	}
	edited, err := edit(docs[0])
	if err != nil {
		return nil, err
	}
	var rewritten string
	if first := strings.TrimSpace(text.Value)[0]; (first == '{' || first == '[') && len(docs) == 1 {
		rewritten, err = embeddedJSON(edited, strings.Contains(text.Value, "\n") && strings.Contains(text.Value, "  "))
	} else {
		rewritten, err = embeddedYAML(text.Value, docs[0], edited)
	}
	return tree.NewString(rewritten, pos), diag.At(pos, err)
}

func embeddedJSON(doc *tree.Node, indented bool) (string, error) {
	compact, err := AppendJSON(nil, doc)
	if err != nil || !indented {
		return string(compact), err
	}
	var out bytes.Buffer
	err = json.Indent(&out, compact, "", "  ")
	return out.String(), err
}

func embeddedYAML(text string, before, after *tree.Node) (string, error) {
	var docs []any
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		doc := new(yaml.Node)
		if err := decoder.Decode(doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		if root := doc.Content[0]; before != nil && root.Tag != "!!null" {
			update(root, before, after)
			before = nil
		}
		docs = append(docs, doc)
	}
	rewritten, err := MarshalInOrder(docs...)
	return strings.TrimSpace(rewritten), err
}

// MarshalInOrder prints Go values or parser nodes as kustomize does inside a
// string: keys stay in their order, and lines are not folded.
func MarshalInOrder(docs ...any) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(indentStep)
	encoder.CompactSeqIndent()
	for _, doc := range docs {
		if err := encoder.Encode(doc); err != nil {
			return "", err
		}
	}
	err := encoder.Close()
	return out.String(), err
}

// update changes written, whose tree was before, to say what after does.
func update(written *yaml.Node, before, after *tree.Node) {
	switch {
	case before == after:
	case written.Kind == yaml.ScalarNode && after.IsScalar():
		written.Tag, written.Value = tags[after.Kind], after.Value
	case written.Kind == yaml.SequenceNode && after.IsList() && after.Pos == before.Pos && len(after.Items) >= len(before.Items):
		for i, item := range after.Items {
			if i < len(before.Items) {
				update(written.Content[i], before.Items[i], item)
			} else {
				written.Content = append(written.Content, toParserNode(item))
			}
		}
	case written.Kind == yaml.MappingNode && after.IsMap() && after.Pos == before.Pos && len(after.Fields) >= len(before.Fields):
		for _, field := range after.Fields {
			if old := before.Get(field.Key); old != field.Value {
				updateField(written, field, old)
			}
		}
	default:
		anchor := written.Anchor
		*written = *toParserNode(after)
		written.Anchor = anchor
	}
}

func updateField(written *yaml.Node, field tree.Field, old *tree.Node) {
	for i := 0; i < len(written.Content); i += 2 {
		if written.Content[i].Value == field.Key {
			update(written.Content[i+1], old, field.Value)
			return
		}
	}
	written.Content = append(written.Content, toParserNode(tree.NewString(field.Key, field.Pos)), toParserNode(field.Value))
}

var tags = [...]string{
	tree.Null: "!!null", tree.Bool: "!!bool", tree.Int: "!!int", tree.Float: "!!float",
	tree.String: "!!str", tree.List: "!!seq", tree.Map: "!!map",
}

func toParserNode(n *tree.Node) *yaml.Node {
	out := &yaml.Node{Kind: yaml.ScalarNode, Tag: tags[n.Kind], Value: n.Text()}
	switch {
	case n.IsList():
		out.Kind = yaml.SequenceNode
		for _, item := range n.Items {
			out.Content = append(out.Content, toParserNode(item))
		}
	case n.IsMap():
		out.Kind = yaml.MappingNode
		asWritten := slices.SortedStableFunc(slices.Values(n.Fields), func(a, b tree.Field) int { return a.Pos.Compare(b.Pos) })
		for _, field := range asWritten {
			out.Content = append(out.Content, toParserNode(tree.NewString(field.Key, field.Pos)), toParserNode(field.Value))
		}
	case n.Style == tree.Quoted:
		out.Style = yaml.DoubleQuotedStyle
	}
	return out
}
