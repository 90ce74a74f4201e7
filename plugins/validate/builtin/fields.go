package builtin

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// fieldTables caches fieldsOf, which depends on the type alone.
var fieldTables sync.Map

// fieldsOf returns the index of each field of a struct by its JSON name, inlined fields included.
func fieldsOf(t reflect.Type) map[string][]int {
	if cached, ok := fieldTables.Load(t); ok {
		return cached.(map[string][]int)
	}
	fields := map[string][]int{}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			for inner, index := range fieldsOf(field.Type) {
				if fields[inner] == nil {
					fields[inner] = slices.Concat(field.Index, index)
				}
			}
		case name != "-" && field.IsExported():
			fields[cmp.Or(name, field.Name)] = field.Index
		}
	}
	fieldTables.Store(t, fields)
	return fields
}

// exactlyOne checks a union: a struct in which one pointer is to be set.
func exactlyOne(p place, union any) {
	if atMostOne(p, union) > 0 {
		return
	}
	t := reflect.TypeOf(union).Elem()
	members := slices.DeleteFunc(slices.Sorted(maps.Keys(fieldsOf(t))), func(name string) bool {
		return t.FieldByIndex(fieldsOf(t)[name]).Type.Kind() != reflect.Pointer
	})
	p.errorf("needs one of %s", alternatives(members))
}

// atMostOne checks a union that may be empty, and returns how many of its members are set.
func atMostOne(p place, union any) int {
	v := reflect.ValueOf(union).Elem()
	var set []string
	for name, index := range fieldsOf(v.Type()) {
		if member := v.FieldByIndex(index); member.Kind() == reflect.Pointer && !member.IsNil() {
			set = append(set, name)
		}
	}
	if len(set) > 1 {
		slices.Sort(set)
		p.errorf("may have only one of %s", alternatives(set)).
			WithHint("a patch adds to what is there: set the one that it replaces to null")
	}
	return len(set)
}

// changedFields returns the JSON names of the fields in which two structs differ, in order.
func changedFields[T any](a, b *T, same func(a, b any) bool) []string {
	var changed []string
	va, vb := reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem()
	for name, index := range fieldsOf(va.Type()) {
		if !same(va.FieldByIndex(index).Interface(), vb.FieldByIndex(index).Interface()) {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}
