package kustomization

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// members lists what YAML can set in a struct, its embedded structs included.
type members struct {
	names   []string
	paths   [][]int // for reflect.Value.FieldByIndex, one for each name
	sources [][]int
}

// memberCache holds facts about Go types, which no build can change.
var memberCache sync.Map

func membersOf(t reflect.Type) *members {
	cached, _ := memberCache.Load(t)
	m, ok := cached.(*members)
	if !ok {
		m = &members{}
		m.add(t, nil)
		memberCache.Store(t, m)
	}
	return m
}

func (m *members) add(t reflect.Type, parent []int) {
	for field := range t.Fields() {
		path := slices.Concat(parent, field.Index)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Type == reflect.TypeFor[Source]():
			m.sources = append(m.sources, path)
		case field.Anonymous && name == "":
			m.add(field.Type, path)
		case name != "" && name != "-":
			m.names, m.paths = append(m.names, name), append(m.paths, path)
		}
	}
}
