package kustomization

import (
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// A Source is the YAML that a value was read from. Asked for a part that was not
// written, it gives the nearest enclosing position, so it never fails.
type Source struct {
	node   *resource.Node
	absent bool // node is only the nearest ancestor
}

// SourceOf returns the Source for a node.
func SourceOf(n *resource.Node) Source { return Source{node: n} }

// Pos returns where the value was written.
func (s Source) Pos() diag.Pos {
	if s.node == nil {
		return diag.Pos{}
	}
	return s.node.Pos
}

// At returns the Source of a field, whose name may have been written in any case.
func (s Source) At(name string) Source {
	if !s.absent {
		if value := s.node.Get(name); value != nil {
			return Source{node: value}
		}
		for _, field := range s.node.Pairs() {
			if strings.EqualFold(field.Key, name) {
				return Source{node: field.Value}
			}
		}
	}
	return Source{s.node, true}
}

// Index returns the Source of a list's entry.
func (s Source) Index(i int) Source {
	if !s.absent && i < len(s.node.Entries()) {
		return Source{node: s.node.Items[i]}
	}
	return Source{s.node, true}
}

// AsList returns the Source of a list whose only entry is s.
func (s Source) AsList() Source {
	if s.absent || s.node == nil {
		return s
	}
	return Source{node: tree.NewList(s.Pos(), s.node)}
}

// String returns text as a value that was set here.
func (s Source) String(text string) *resource.Node {
	return tree.NewString(text, s.Pos())
}

// Inline is [Source.String] for text that holds YAML of its own, whose lines are to keep their positions.
func (s Source) Inline(text string) *resource.Node {
	if !s.absent && s.node.IsScalar() && s.node.Value == text {
		return s.node
	}
	return s.String(text)
}

// Strings returns pairs as a map whose values were each set by their line here.
func (s Source) Strings(pairs map[string]string) *resource.Node {
	fields := make([]tree.Field, 0, len(pairs))
	for key, value := range pairs {
		field := tree.NewField(key, s.At(key).String(value))
		if written := s.node.Field(key); written != nil && !s.absent {
			field.Pos = written.Pos
		}
		fields = append(fields, field)
	}
	return tree.NewMap(s.Pos(), fields...)
}
