// Package schema says what the engine needs to know about a kind: how its lists
// merge, what type its fields have, and whether it lives in a namespace.
//
// The built-in kinds are a generated table that costs nothing at start-up.
// Anything else belongs to a [Set], and so to the build that asked for it.
package schema

//go:generate go run ./gen builtin_gen.go

import (
	"maps"
	"slices"
	"strings"
)

// Kind is the type of a field.
type Kind uint8

// The kinds of field. Any also covers quantities, which are strings or numbers.
const (
	Any Kind = iota
	Boolean
	Integer
	Number
	String
	IntOrString
	Object
	Array
)

// A Type describes a value. The methods accept nil, which says nothing about it.
type Type struct {
	Kind   Kind
	Merge  bool    // a patch merges this list instead of replacing it
	Steady bool    // merging leaves its entries in place; otherwise the patched ones go first
	Keys   []Key   // what identifies an entry of a merged list; none if the entry itself does
	Fields []Field // sorted by name
	Elem   *Type   // a list's entries, or the values of a map with free keys
}

// A Field is a named member of an object.
type Field struct {
	Name string
	Type *Type
}

// A Key is a field that identifies a list entry, and the value it has when omitted.
type Key struct {
	Name, Default string
}

// anyMetadata is what holds for the metadata of any kind, and of the templates in it.
var anyMetadata = &Type{Kind: Object, Fields: []Field{
	{"annotations", &Type{Kind: Object, Elem: tString}},
	{"labels", &Type{Kind: Object, Elem: tString}},
	{"name", tString},
	{"namespace", tString},
}}

// Field returns the type of a map's value under name.
func (t *Type) Field(name string) *Type {
	if t == nil && name == "metadata" {
		return anyMetadata
	}
	if t == nil || t.Kind == Array {
		return nil
	}
	i, found := slices.BinarySearchFunc(t.Fields, name, func(f Field, name string) int { return strings.Compare(f.Name, name) })
	if found {
		return t.Fields[i].Type
	}
	return t.Elem
}

// Item returns the type of a list's entries.
func (t *Type) Item() *Type {
	if t == nil || t.Kind != Array {
		return nil
	}
	return t.Elem
}

// Is reports whether t is known to be of the given kind.
func (t *Type) Is(kind Kind) bool { return t != nil && t.Kind == kind }

type typeName struct{ apiVersion, kind string }

// A Set adds kinds to the built-in ones. It never changes, and nil adds none.
type Set struct {
	types         map[typeName]*Type
	clusterScoped map[typeName]bool
}

// Lookup returns the type of a kind, or nil.
func (s *Set) Lookup(apiVersion, kind string) *Type {
	if s != nil {
		if t, ok := s.types[typeName{apiVersion, kind}]; ok {
			return t
		}
	}
	return builtinKind(typeName{apiVersion, kind})
}

// ClusterScoped reports whether a kind is known to live outside any namespace.
func (s *Set) ClusterScoped(apiVersion, kind string) bool {
	return builtinClusterScoped(apiVersion, kind) || s != nil && s.clusterScoped[typeName{apiVersion, kind}]
}

// Union returns the kinds of both sets. Where they differ, s wins.
func (s *Set) Union(other *Set) *Set {
	if s == nil || s == other {
		return other
	}
	if other == nil {
		return s
	}
	union := &Set{types: maps.Clone(other.types), clusterScoped: maps.Clone(other.clusterScoped)}
	maps.Copy(union.types, s.types)
	maps.Copy(union.clusterScoped, s.clusterScoped)
	return union
}

func newSet() *Set {
	return &Set{types: map[typeName]*Type{}, clusterScoped: map[typeName]bool{}}
}
