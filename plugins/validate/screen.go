package validate

import (
	"math"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapi "k8s.io/kube-openapi/pkg/validation/validate"
)

// A screen is a quick proof that a value meets a schema. The server's validator
// builds a dozen objects for each value that it visits, and nearly every value is
// valid, so it is run only on the objects that do not pass here. A screen never
// rejects, and for each case that is not plain it asks that same validator.
type screen struct {
	schema *spec.Schema

	once       sync.Once // most of a large schema is never reached
	kind       string    // the one type of a plain schema, or else empty
	pattern    *regexp.Regexp
	properties map[string]*screen
	others     *screen // for a list's items, or a map's additional properties
	library    func() *openapi.SchemaValidator
}

func (s *screen) prepare() {
	schema := s.schema
	s.library = sync.OnceValue(func() *openapi.SchemaValidator { return openapi.NewSchemaValidator(schema, nil, "", strfmt.Default) })
	if !isPlain(schema) {
		return
	}
	if schema.Pattern != "" {
		var err error
		if s.pattern, err = regexp.Compile(schema.Pattern); err != nil {
			return
		}
	}
	s.kind = schema.Type[0]
	s.properties = make(map[string]*screen, len(schema.Properties))
	for name, property := range schema.Properties {
		s.properties[name] = &screen{schema: &property}
	}
	if s.kind == "array" && schema.Items != nil {
		s.others = &screen{schema: schema.Items.Schema}
	} else if more := schema.AdditionalProperties; more != nil && more.Schema != nil {
		s.others = &screen{schema: more.Schema}
	}
}

// isPlain reports whether schema uses only keywords that a screen decides itself.
func isPlain(schema *spec.Schema) bool {
	switch {
	case len(schema.Type) != 1,
		len(schema.AllOf)+len(schema.AnyOf)+len(schema.OneOf)+len(schema.PatternProperties)+len(schema.Dependencies) > 0,
		schema.Not != nil, schema.MultipleOf != nil, schema.UniqueItems, schema.AdditionalItems != nil,
		schema.Items != nil && schema.Items.Schema == nil,
		schema.AdditionalProperties != nil && !schema.AdditionalProperties.Allows:
		return false
	case schema.Type[0] == "string":
		return schema.Format == ""
	case schema.Type[0] == "integer":
		return len(schema.Enum) == 0 && isSmallWhole(schema.Minimum) && isSmallWhole(schema.Maximum) &&
			(schema.Format == "" || schema.Format == "int32" || schema.Format == "int64")
	}
	return schema.Format == "" && len(schema.Enum) == 0
}

func isSmallWhole(bound *float64) bool {
	return bound == nil || *bound == math.Trunc(*bound) && math.Abs(*bound) <= math.MaxInt32
}

func (s *screen) passes(value any) bool {
	s.once.Do(s.prepare)
	switch value := value.(type) {
	case string:
		if s.kind == "string" {
			return s.passesString(value)
		}
	case int64:
		if s.kind == "integer" && value == int64(int32(value)) {
			return s.passesInteger(float64(value))
		}
	case bool:
		if s.kind == "boolean" {
			return true
		}
	case []any:
		if s.kind == "array" {
			return within(len(value), s.schema.MinItems, s.schema.MaxItems) &&
				(s.others == nil || !slices.ContainsFunc(value, func(item any) bool { return !s.others.passes(item) }))
		}
	case map[string]any:
		if s.kind == "object" {
			return s.passesMap(value)
		}
	}
	return s.library().Validate(value).IsValid()
}

func (s *screen) passesString(value string) bool {
	return within(utf8.RuneCountInString(value), s.schema.MinLength, s.schema.MaxLength) &&
		(s.pattern == nil || s.pattern.MatchString(value)) &&
		(len(s.schema.Enum) == 0 || slices.ContainsFunc(s.schema.Enum, func(allowed any) bool { return allowed == value }))
}

func (s *screen) passesInteger(value float64) bool {
	low, high := s.schema.Minimum, s.schema.Maximum
	return (low == nil || value > *low || value == *low && !s.schema.ExclusiveMinimum) &&
		(high == nil || value < *high || value == *high && !s.schema.ExclusiveMaximum)
}

func (s *screen) passesMap(value map[string]any) bool {
	for _, name := range s.schema.Required {
		if _, found := value[name]; !found {
			return false
		}
	}
	for name, child := range value {
		inner := s.properties[name]
		if inner == nil {
			inner = s.others
		}
		if inner != nil && !inner.passes(child) {
			return false
		}
	}
	return within(len(value), s.schema.MinProperties, s.schema.MaxProperties)
}

func within(size int, low, high *int64) bool {
	return (low == nil || int64(size) >= *low) && (high == nil || int64(size) <= *high)
}
