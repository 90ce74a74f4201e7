package yamlio

import (
	"encoding/base64"
	"math"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

// A converter turns the parser's nodes into trees, resolving aliases and merge keys.
type converter struct {
	frame
	lines   lineCursor
	aliased *atomic.Int64 // the weight of every alias in the file so far

	anchors map[*yaml.Node]*tree.Node // nil for one that is still being converted

	// A document's memory is allocated in one piece for each type.
	nodes  []tree.Node
	items  []*tree.Node
	fields []tree.Field
}

func (c *converter) document(root *yaml.Node) (*tree.Node, error) {
	items, fields := count(root)
	c.nodes = make([]tree.Node, items+fields+1)
	c.items = make([]*tree.Node, items)
	c.fields = make([]tree.Field, fields)
	c.anchors = nil
	return c.node(root, 0)
}

func count(n *yaml.Node) (items, fields int) {
	if n.Kind == yaml.MappingNode {
		fields = len(n.Content) / 2
	} else {
		items = len(n.Content)
	}
	for _, child := range n.Content {
		if len(child.Content) > 0 {
			i, f := count(child)
			items, fields = items+i, fields+f
		}
	}
	return items, fields
}

func take[T any](pool *[]T, n int) []T {
	if len(*pool) < n {
		return make([]T, n)
	}
	taken := (*pool)[:n:n]
	*pool = (*pool)[n:]
	return taken
}

func (c *converter) node(in *yaml.Node, depth int) (*tree.Node, error) {
	if in.Kind == yaml.AliasNode {
		return c.alias(in)
	}
	out := &take(&c.nodes, 1)[0]
	out.Pos = c.pos(in.Line, in.Column)
	if depth > MaxDepth {
		return nil, tooDeep(out.Pos)
	}
	if in.Anchor != "" {
		if c.anchors == nil {
			c.anchors = map[*yaml.Node]*tree.Node{}
		}
		c.anchors[in] = nil
	}

	var err error
	switch in.Kind {
	case yaml.MappingNode:
		err = c.mapping(in, out, depth)
	case yaml.SequenceNode:
		out.Kind, out.Items = tree.List, take(&c.items, len(in.Content))
		for i := 0; i < len(in.Content) && err == nil; i++ {
			out.Items[i], err = c.node(in.Content[i], depth+1)
		}
	default:
		err = c.scalar(in, out)
	}
	if in.Anchor != "" {
		c.anchors[in] = out
	}
	return out, err
}

func tooDeep(pos diag.Pos) error {
	return diag.Errorf(pos, "maps and lists nest more than %d deep", MaxDepth)
}

func (c *converter) alias(in *yaml.Node) (*tree.Node, error) {
	pos := c.pos(in.Line, in.Column)
	target, known := c.anchors[in.Alias]
	switch {
	case !known:
		return nil, diag.Errorf(pos, "the anchor %q is in another document", in.Value)
	case target == nil:
		return nil, diag.Errorf(pos, "the anchor %q contains an alias of itself", in.Value)
	case c.aliased.Add(int64(target.Weight())) > tree.MaxCopy:
		// Which alias passes the limit depends on scheduling, so name only the file.
		return nil, diag.Errorf(diag.Pos{File: c.file}, "aliases expand to more than %d MiB", tree.MaxCopy>>20)
	}
	return target, nil
}

func (c *converter) scalar(in *yaml.Node, out *tree.Node) error {
	out.Value = in.Value
	switch in.Tag {
	case "!!null":
		out.Kind = tree.Null
	case "!!bool":
		out.Kind = tree.Bool
	case "!!int":
		out.Kind = tree.Int
	case "!!float":
		out.Kind = tree.Float
	case "!!binary":
		decoded, err := base64.StdEncoding.DecodeString(in.Value)
		if err != nil || !utf8.Valid(decoded) {
			return diag.Errorf(out.Pos, "this !!binary value is not text in base64").
				WithHint("remove the tag to keep the value in base64")
		}
		out.Kind, out.Value = tree.String, string(decoded)
	default:
		out.Kind = tree.String
	}

	switch {
	case in.Style == 0:
	case out.Kind != tree.String:
		if actual := tree.Resolve(in.Value); actual != out.Kind && (actual != tree.Int || out.Kind != tree.Float) {
			return diag.Errorf(out.Pos, "this value is tagged %s, but is %s", in.Tag, actual)
		}
	case in.Style&yaml.LiteralStyle != 0 && !c.fixed:
		out.Style = tree.Literal
		out.Indent = uint16(min(int(c.column)+blockIndent(c.lines.after(in.Line), in.Value), math.MaxUint16))
	default:
		out.Style = tree.Quoted
	}
	return nil
}

func (c *converter) mapping(in *yaml.Node, out *tree.Node, depth int) error {
	out.Kind = tree.Map
	fields := take(&c.fields, len(in.Content)/2)[:0]
	var inherited *tree.Node
	for i := 0; i < len(in.Content); i += 2 {
		key := in.Content[i]
		name, err := c.key(key, depth)
		if err != nil {
			return err
		}
		value, err := c.node(in.Content[i+1], depth+1)
		if err != nil {
			return err
		}
		if in.Content[i+1].Kind == yaml.SequenceNode {
			value.Value = schemaComment(in.Content[i+1], key)
		}
		if key.Tag != "!!merge" {
			fields = append(fields, tree.Field{Key: name, Value: value, Pos: c.pos(key.Line, key.Column)})
		} else if inherited, err = inherit(inherited, value); err != nil {
			return err
		}
	}
	var err error
	if out.Fields, err = distinct(fields); err == nil && inherited != nil {
		out.Fields = inherited.Overlay(out).Fields
	}
	return err
}

func (c *converter) key(in *yaml.Node, depth int) (string, error) {
	if in.Kind == yaml.ScalarNode && in.Tag == "!!str" && in.Anchor == "" {
		return in.Value, nil
	}
	key, err := c.node(in, depth+1)
	switch {
	case err != nil:
		return "", err
	case !key.IsScalar():
		return "", diag.Errorf(key.Pos, "a key must be a string, but this is %s", key.Kind).
			WithHint("if this is a template's {{ placeholder }}, put it in quotes")
	case key.Kind == tree.Int:
		return key.Canonical(), nil // as kubectl reads it
	}
	return key.Value, nil
}

// schemaComment returns the schema that a comment on a list or its key gives it, if any.
func schemaComment(list, key *yaml.Node) string {
	for _, comment := range [...]string{list.LineComment, list.HeadComment, key.LineComment, key.HeadComment} {
		if strings.Contains(comment, `"x-kubernetes-patch-strategy"`) {
			return strings.TrimLeft(comment, "# ")
		}
	}
	return ""
}

// inherit adds what a << key names to the entries inherited so far, which win.
func inherit(inherited, value *tree.Node) (*tree.Node, error) {
	sources := []*tree.Node{value}
	if value.IsList() {
		sources = value.Items
	}
	for _, source := range sources {
		if !source.IsMap() {
			return nil, source.Expected("a map to merge with <<")
		}
		inherited = source.Overlay(inherited)
	}
	return inherited, nil
}
