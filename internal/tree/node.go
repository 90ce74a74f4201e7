// Package tree is the data model: JSON's values, each with the position that
// set it.
//
// A node is never changed once it is built. An edit returns a new node that
// shares all that it did not touch, so any number of builds may hold the same
// tree at once. The methods that only read accept a nil node as "absent".
package tree

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
)

// String returns the kind as a message would name it.
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "an integer", "a number", "a string", "a list", "a map"}[k]
}

// Style is how a scalar was written. It never reaches the output, but it decides
// the type of a value patched over it.
type Style uint8

// The styles of scalar.
const (
	Plain    Style = iota
	Quoted         // in quotes, or folded with >
	Literal        // a block under |
	Unquoted       // a string, whatever its text, that a generator made or a patch wrote over a plain value
)

// A Node is one value.
type Node struct {
	Kind   Kind
	Style  Style
	Indent uint16  // of a Literal's lines in its file
	Value  string  // a scalar's text as it was written: 0x1F, 1.10, or "" for a blank null; for a list, see [Node.SchemaComment]
	Items  []*Node // a list's entries
	Fields []Field // a map's entries, sorted bytewise by key, no key twice
	Pos    diag.Pos
}

// A Field is one entry of a map.
type Field struct {
	Key   string
	Value *Node
	Pos   diag.Pos // of the key
}

// NewString returns a string.
func NewString(value string, pos diag.Pos) *Node {
	return &Node{Kind: String, Value: value, Pos: pos}
}

// NewList returns a list of items, which it keeps.
func NewList(pos diag.Pos, items ...*Node) *Node {
	return &Node{Kind: List, Items: items, Pos: pos}
}

// NewMap returns a map of fields, which it sorts and keeps. Their keys must differ.
func NewMap(pos diag.Pos, fields ...Field) *Node {
	SortFields(fields)
	return &Node{Kind: Map, Fields: fields, Pos: pos}
}

// NewField returns an entry whose key stands where its value does.
func NewField(key string, value *Node) Field {
	return Field{Key: key, Value: value, Pos: value.Pos}
}

// SortFields puts fields in the order that a map keeps. Equal keys stay in order.
func SortFields(fields []Field) {
	for i := 1; i < len(fields); i++ {
		if fields[i].Key < fields[i-1].Key {
			slices.SortStableFunc(fields, func(a, b Field) int { return strings.Compare(a.Key, b.Key) })
			return
		}
	}
}

// IsNull reports whether n is absent or null.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Null }

// IsBlank reports whether n is a null that was written as nothing at all.
func (n *Node) IsBlank() bool { return n != nil && n.Kind == Null && n.Value == "" }

// IsScalar reports whether n is present and neither a list nor a map.
func (n *Node) IsScalar() bool { return n != nil && n.Kind < List }

// IsList reports whether n is a list.
func (n *Node) IsList() bool { return n != nil && n.Kind == List }

// IsMap reports whether n is a map.
func (n *Node) IsMap() bool { return n != nil && n.Kind == Map }

// IsEmpty reports whether n is absent, null, or a list or map without entries.
func (n *Node) IsEmpty() bool {
	return n.IsNull() || n.Kind >= List && len(n.Items)+len(n.Fields) == 0
}

// Text returns a scalar's text, and "" for null and for everything else.
func (n *Node) Text() string {
	if n.IsNull() || n.Kind == List {
		return ""
	}
	return n.Value
}

// SchemaComment returns the JSON schema that a comment gave the list n, or "".
func (n *Node) SchemaComment() string {
	if !n.IsList() {
		return ""
	}
	return n.Value
}

// Entries returns a list's entries, or none if n is not a list.
func (n *Node) Entries() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Pairs returns a map's entries, or none if n is not a map.
func (n *Node) Pairs() []Field {
	if n == nil {
		return nil
	}
	return n.Fields
}

// Keys returns a map's keys.
func (n *Node) Keys() []string {
	keys := make([]string, len(n.Pairs()))
	for i := range keys {
		keys[i] = n.Fields[i].Key
	}
	return keys
}

// Get returns the value of key, or nil if n is not a map or lacks it.
func (n *Node) Get(key string) *Node {
	if field := n.Field(key); field != nil {
		return field.Value
	}
	return nil
}

// Field returns the entry for key, or nil if n is not a map or lacks it.
func (n *Node) Field(key string) *Field {
	const scanUpTo = 12 // most keys differ in length, which is quicker to see than their order
	fields := n.Pairs()
	if len(fields) > scanUpTo {
		if i, found := n.search(key); found {
			return &fields[i]
		}
		return nil
	}
	for i := range fields {
		if fields[i].Key == key {
			return &fields[i]
		}
	}
	return nil
}

// At follows keys through nested maps, and returns nil where they lead nowhere.
func (n *Node) At(keys ...string) *Node {
	for _, key := range keys {
		n = n.Get(key)
	}
	return n
}

// search returns where key is in a map, or where it would go.
func (n *Node) search(key string) (index int, found bool) {
	low, high := 0, len(n.Fields)
	for low < high {
		if middle := (low + high) / 2; n.Fields[middle].Key < key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(n.Fields) && n.Fields[low].Key == key
}
