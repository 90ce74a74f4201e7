package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"
)

// A table declares each distinct type once.
type table struct {
	definitions  spec.Definitions
	declarations strings.Builder
	byLiteral    map[string]string
	byDefinition map[string]string
	uses         map[string]int
	open         map[string]bool // being described; a Go literal cannot contain itself
}

func newTable(definitions spec.Definitions) *table {
	return &table{
		definitions: definitions,
		byLiteral:   map[string]string{}, byDefinition: map[string]string{},
		uses: map[string]int{}, open: map[string]bool{},
	}
}

// reference returns a Go expression for the type of v.
func (t *table) reference(v view) string {
	for v.goType != nil && v.goType.Kind() == reflect.Pointer {
		v.goType = v.goType.Elem()
	}
	var definition, name string
	if v.schema != nil && v.schema.Ref.String() != "" {
		definition = path.Base(v.schema.Ref.String())
		resolved := t.definitions[definition]
		v.schema, name = &resolved, definition[strings.LastIndex(definition, ".")+1:]
	} else if v.goType != nil {
		name = v.goType.Name()
	}
	identity := fmt.Sprint(definition, v.goType)
	if t.open[identity] && name != "" || name == "Quantity" {
		return "nil"
	}
	t.open[identity] = true
	defer delete(t.open, identity)

	reference := t.describe(v, name)
	if definition != "" && t.byDefinition[definition] == "" {
		t.byDefinition[definition] = reference
	}
	return reference
}

func (t *table) describe(v view, name string) string {
	kind := kindOf(v, name)
	literal := "Kind: " + kind
	switch kind {
	case "Any":
		return "nil"
	case "Array":
		literal += mergeRule(v.schema) + ", Elem: " + t.reference(v.element())
		return "&Type{" + literal + "}"
	case "Object":
		fields := v.fields()
		if len(fields) == 0 {
			return "&Type{" + literal + ", Elem: " + t.reference(v.element()) + "}"
		}
		literal += ", Fields: []Field{"
		for _, field := range slices.Sorted(maps.Keys(fields)) {
			if reference := t.reference(fields[field]); reference != "nil" {
				literal += fmt.Sprintf("{%q, %s}, ", field, reference)
			}
		}
		return t.declare(name, literal+"}")
	}
	return t.declare(kind, literal)
}

func (t *table) declare(name, literal string) string {
	if t.byLiteral[literal] == "" {
		t.uses[name]++
		t.byLiteral[literal] = "t" + name
		if t.uses[name] > 1 {
			t.byLiteral[literal] += fmt.Sprint(t.uses[name])
		}
		fmt.Fprintf(&t.declarations, "%s = &Type{%s}\n\n", t.byLiteral[literal], literal)
	}
	return t.byLiteral[literal]
}

func kindOf(v view, name string) string {
	switch {
	case name == "IntOrString":
		return name
	case v.schema != nil && len(v.schema.Type) == 1:
		return strings.ToUpper(v.schema.Type[0][:1]) + v.schema.Type[0][1:]
	case v.goType == nil || reflect.PointerTo(v.goType).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return "Any"
	case v.goType == reflect.TypeFor[[]byte]():
		return "String"
	}
	return cmp.Or(map[reflect.Kind]string{
		reflect.Bool: "Boolean", reflect.Int32: "Integer", reflect.Int64: "Integer", reflect.Float64: "Number",
		reflect.String: "String", reflect.Slice: "Array", reflect.Map: "Object", reflect.Struct: "Object",
	}[v.goType.Kind()], "Any")
}

func mergeRule(schema *spec.Schema) string {
	if schema == nil {
		return ""
	}
	if strategy, _ := schema.Extensions.GetString("x-kubernetes-patch-strategy"); !strings.Contains(strategy, "merge") {
		return ""
	}
	names := list(schema.Extensions["x-kubernetes-list-map-keys"])
	if key, ok := schema.Extensions.GetString("x-kubernetes-patch-merge-key"); ok && names == nil {
		names = []any{key}
	}
	keys := ""
	for _, name := range names {
		keys += fmt.Sprintf("{%q, %q}, ", name, map[any]string{"protocol": "TCP"}[name])
	}
	return ", Merge: true, Keys: []Key{" + keys + "}"
}

func (v view) element() (element view) {
	if v.goType != nil && (v.goType.Kind() == reflect.Slice || v.goType.Kind() == reflect.Map) {
		element.goType = v.goType.Elem()
	}
	if v.schema != nil && v.schema.Items != nil {
		element.schema = v.schema.Items.Schema
	} else if v.schema != nil && v.schema.AdditionalProperties != nil {
		element.schema = v.schema.AdditionalProperties.Schema
	}
	return element
}

func (v view) fields() map[string]view {
	fields := map[string]view{}
	if v.goType != nil && v.goType.Kind() == reflect.Struct {
		for field := range v.goType.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == "" && field.Anonymous {
				maps.Copy(fields, view{goType: field.Type}.fields())
			} else if name != "" && name != "-" {
				fields[name] = view{goType: field.Type}
			}
		}
	}
	if v.schema != nil {
		for name, property := range v.schema.Properties {
			fields[name] = view{goType: fields[name].goType, schema: &property}
		}
	}
	return fields
}
