package builtin

import (
	"encoding/json"
	"net/http"
	"path"
	"strings"
	"testing"
)

// An openAPISchema is as much of a published schema as it takes to make a value.
type openAPISchema struct {
	Ref                  string `json:"$ref"`
	Type, Format         string
	AllOf, OneOf         []*openAPISchema
	Items                *openAPISchema
	AdditionalProperties *openAPISchema
	Properties           map[string]*openAPISchema
	Kinds                []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
}

// filled returns a value that has every field of the schema.
func (s *openAPISchema) filled(named map[string]*openAPISchema) any {
	switch {
	case strings.HasSuffix(s.Ref, ".MicroTime"):
		return "2026-01-02T03:04:05.000000Z"
	case s.Ref != "":
		return named[path.Base(s.Ref)].filled(named)
	case len(s.AllOf) > 0:
		return s.AllOf[0].filled(named)
	case s.Type == "array":
		return []any{s.Items.filled(named)}
	case s.AdditionalProperties != nil:
		return object{"key": s.AdditionalProperties.filled(named)}
	case s.Type == "object":
		o := object{}
		for name, property := range s.Properties {
			o[name] = property.filled(named)
		}
		return o
	case s.Type == "boolean":
		return true
	case s.Type == "integer":
		return int64(1)
	case s.Format == "date-time":
		return "2026-01-02T03:04:05Z"
	default:
		return "1234" // also a quantity, and base64
	}
}

// testFields checks that each field which the server publishes decodes here, though the libraries are of another release.
func (s *server) testFields(t *testing.T) {
	for apiVersion := range catalogued().kindsIn {
		var document struct {
			Components struct{ Schemas map[string]*openAPISchema }
		}
		_, answer := s.Do(t, http.MethodGet, "/openapi/v3"+apiPath(apiVersion), nil)
		if err := json.Unmarshal(answer, &document); err != nil {
			t.Fatalf("%s: %v", apiVersion, err)
		}
		checked := 0
		for _, schema := range document.Components.Schemas {
			if len(schema.Kinds) != 1 {
				continue
			}
			name := typeName{path.Join(schema.Kinds[0].Group, schema.Kinds[0].Version), schema.Kinds[0].Kind}
			if kinds()[name] == nil {
				continue
			}
			checked++
			for _, d := range kinds()[name].judge(schema.filled(document.Components.Schemas).(object), nil) {
				if d.Message == "unknown field" || strings.HasPrefix(d.Message, "expected ") {
					t.Errorf("%s: %v", name.kind, d)
				}
			}
		}
		if checked == 0 {
			t.Errorf("the server publishes no kind in %s", apiVersion)
		}
	}
}
