// Package patch applies strategic merge patches and JSON patches to trees.
package patch

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// The keys in a strategic merge patch that are instructions, not content.
const (
	patchKey      = "$patch"
	retainKey     = "$retainKeys"
	orderPrefix   = "$setElementOrder/"
	removalPrefix = "$deleteFromPrimitiveList/"
)

// A directive is a value of $patch.
type directive string

const (
	merge   directive = "merge"
	replace directive = "replace"
	remove  directive = "delete"
)

// Strategic returns the object base with patch merged into it, or nil if the patch deletes it.
func Strategic(base, patch *tree.Node, schemas *schema.Set) (*tree.Node, error) {
	return merger{schemas}.value(base, patch, nil)
}

type merger struct{ schemas *schema.Set }

// value merges one value. A nil result removes it.
func (m merger) value(base, patch *tree.Node, t *schema.Type) (*tree.Node, error) {
	switch {
	case patch == nil:
		return tidy(base, t), nil
	case patch.IsNull():
		return nil, nil
	case base.IsNull() && !patch.IsScalar():
		base = nil
	case base.IsNull():
	case base.Kind != patch.Kind && (!base.IsScalar() || !patch.IsScalar()):
		return nil, diag.Errorf(patch.Pos, "the patch has %s here, but the resource has %s", patch.Kind, base.Kind).
			WithNote("the resource's value is at %s", base.Pos)
	}
	switch patch.Kind {
	case tree.Map:
		return m.mapping(base, patch, t)
	case tree.List:
		return m.list(base, patch, listType(t, base, patch))
	default:
		return scalar(base, patch, t), nil
	}
}

// scalar gives a patch's value the style of the one that it replaces. So a
// number over a quoted string is a string, unless the field's type says otherwise.
func scalar(base, patch *tree.Node, t *schema.Type) *tree.Node {
	if base == nil {
		return patch
	}
	quoted := base.Style == tree.Quoted || base.Style == tree.Literal
	if base.Kind == tree.String && (base.Style == tree.Plain || t.Is(schema.String)) {
		// A transformer wrote it, and would have had to quote it.
		quoted = quoted || strings.Contains(base.Value, "\n") || tree.Resolve(base.Value) != tree.String
	}
	switch {
	case quoted && patch.Style == tree.Plain:
		if typed, decided := t.Conform(patch); decided && typed.Kind != tree.String {
			return typed
		}
		return &tree.Node{Kind: tree.String, Style: tree.Quoted, Value: patch.Value, Pos: patch.Pos}
	case !quoted && patch.Style != tree.Plain:
		return &tree.Node{Kind: tree.String, Style: tree.Unquoted, Value: patch.Value, Pos: patch.Pos}
	}
	return patch
}

func (m merger) mapping(base, patch *tree.Node, t *schema.Type) (*tree.Node, error) {
	how, err := directiveOf(patch)
	if err != nil || how == remove {
		return nil, err
	}
	if t == nil {
		t = m.objectType(base, patch)
	}
	merged := &tree.Node{Kind: tree.Map, Pos: patch.Pos}
	if base != nil && how != replace {
		merged.Pos = base.Pos
	} else {
		base = nil
	}

	merged.Fields = make([]tree.Field, 0, len(base.Pairs())+len(patch.Fields))
	for under, over := range tree.Join(base, patch) {
		var field tree.Field
		var old, change *tree.Node
		if over != nil && !isInstruction(over.Key) {
			field, change = *over, over.Value
		}
		if under != nil {
			field, old = *under, under.Value
		}
		if old == nil && change == nil {
			continue
		}
		if field.Value, err = m.value(old, change, t.Field(field.Key)); err != nil {
			return nil, tree.InField(field.Key, err)
		}
		if field.Value != nil {
			merged.Fields = append(merged.Fields, field)
		}
	}
	return followInstructions(merged, patch, t)
}

// objectType looks up an object, whether it is the resource or is embedded in a field of unknown type.
func (m merger) objectType(candidates ...*tree.Node) *schema.Type {
	for _, n := range candidates {
		if kind := n.Get("kind"); kind != nil {
			if t := m.schemas.Lookup(n.Get("apiVersion").Text(), kind.Text()); t != nil {
				return t
			}
		}
	}
	return nil
}

// listType lets a schema in a comment on either list override t.
func listType(t *schema.Type, lists ...*tree.Node) *schema.Type {
	for _, list := range lists {
		if comment := list.SchemaComment(); comment != "" {
			if docs, err := yamlio.ParseString("", comment); err == nil && len(docs) == 1 {
				return schema.FromFragment(docs[0])
			}
		}
	}
	return t
}

func directiveOf(patch *tree.Node) (directive, error) {
	value := patch.Get(patchKey)
	if value == nil {
		return merge, nil
	}
	known := []string{string(merge), string(replace), string(remove)}
	if !slices.Contains(known, value.Text()) {
		return "", diag.Errorf(value.Pos, "%s must be merge, replace or delete", patchKey).Suggesting(value.Text(), known)
	}
	return directive(value.Text()), nil
}

func isInstruction(key string) bool {
	return strings.HasPrefix(key, "$") &&
		(key == patchKey || key == retainKey || strings.HasPrefix(key, orderPrefix) || strings.HasPrefix(key, removalPrefix))
}

// tidy does to a value what any patch does, though it does not mention it: a key
// without a value is dropped, and so are a merged list's blank and repeated entries.
func tidy(n *tree.Node, t *schema.Type) *tree.Node {
	switch {
	case n.IsBlank():
		return nil
	case n.IsMap():
		return n.MapChildren(func(key string, child *tree.Node) *tree.Node {
			if child.IsScalar() {
				return tidy(child, nil)
			}
			return tidy(child, t.Field(key))
		})
	case n.IsList() && t != nil && t.Merge:
		return collapse(n, t).MapChildren(func(_ string, item *tree.Node) *tree.Node { return tidy(item, t.Item()) })
	}
	return n
}
