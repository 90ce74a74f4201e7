package validate

import (
	"slices"
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/runtime"
)

// A shape is to pruning, defaulting and list types what a [screen] is to values:
// it settles the plain case, and leaves all else to the server's code, which copies
// a schema to the heap for each field that it visits.
type shape struct {
	schema *structuralschema.Structural

	once       sync.Once
	properties map[string]*shape
	defaulted  []string // the properties that have a default
	others     *shape   // for a list's items, or a map's additional properties
}

func (s *shape) prepare() {
	s.properties = make(map[string]*shape, len(s.schema.Properties))
	for name, property := range s.schema.Properties {
		s.properties[name] = &shape{schema: &property}
		if property.Default.Object != nil {
			s.defaulted = append(s.defaulted, name)
		}
	}
	if s.schema.Items != nil {
		s.others = &shape{schema: s.schema.Items}
	} else if more := s.schema.AdditionalProperties; more != nil && more.Structural != nil {
		s.others = &shape{schema: more.Structural}
	}
}

// field and item return nil for a value that the schema does not describe.
func (s *shape) field(name string) *shape {
	if inner := s.properties[name]; inner != nil || s.schema.Items != nil {
		return inner
	}
	return s.others
}

func (s *shape) item() *shape {
	if s.schema.Items == nil {
		return nil
	}
	return s.others
}

// isTidy reports whether value surely has no unknown field and no null, so that there is nothing to prune.
func (s *shape) isTidy(value any, isResource bool) bool {
	s.once.Do(s.prepare)
	switch value := value.(type) {
	case nil:
		return false
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return s.item() == nil || !s.item().isTidy(item, false) })
	case map[string]any:
		isResource = isResource || s.schema.XEmbeddedResource
		for name, child := range value {
			inner := s.field(name)
			isImplied := isResource && (name == "apiVersion" || name == "kind" || name == "metadata")
			if isImplied && child != nil && (inner == nil || len(inner.schema.Properties) == 0 && inner.schema.AdditionalProperties == nil) {
				continue
			}
			if inner == nil && !s.schema.XPreserveUnknownFields || inner != nil && !inner.isTidy(child, false) {
				return false
			}
		}
	}
	return true
}

// fillDefaults is for a tidy value.
func (s *shape) fillDefaults(value any) {
	if s == nil {
		return
	}
	s.once.Do(s.prepare)
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.item().fillDefaults(item)
		}
	case map[string]any:
		for name, child := range value {
			s.field(name).fillDefaults(child)
		}
		for _, name := range s.defaulted {
			if _, found := value[name]; !found {
				schema := s.properties[name].schema
				value[name] = runtime.DeepCopyJSONValue(schema.Default.Object)
				defaulting.Default(value[name], schema)
			}
		}
	}
}

// hasNoRepeats reports whether the entries of every set and keyed list surely differ.
func (s *shape) hasNoRepeats(value any) bool {
	if s == nil {
		return true
	}
	s.once.Do(s.prepare)
	switch value := value.(type) {
	case []any:
		return s.entriesDiffer(value) && !slices.ContainsFunc(value, func(item any) bool { return !s.item().hasNoRepeats(item) })
	case map[string]any:
		for name, child := range value {
			if !s.field(name).hasNoRepeats(child) {
				return false
			}
		}
	}
	return true
}

// entriesDiffer compares short lists by their first key, which nearly always decides.
func (s *shape) entriesDiffer(list []any) bool {
	const maxLength = 16
	listType := s.schema.XListType
	if listType == nil || *listType == "atomic" {
		return true
	}
	if len(list) > maxLength {
		return false
	}
	keys := make([]any, 0, maxLength)
	for _, key := range list {
		if *listType == "map" {
			entry, _ := key.(map[string]any)
			if len(s.schema.XListMapKeys) == 0 {
				return false
			}
			key = entry[s.schema.XListMapKeys[0]]
		}
		_, isString := key.(string)
		_, isInteger := key.(int64)
		if !isString && !isInteger || slices.Contains(keys, key) {
			return false
		}
		keys = append(keys, key)
	}
	return true
}
