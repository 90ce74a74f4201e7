package prune

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/yamlio"
)

// shapesOf returns the shape that each field of one of the server's types calls for.
func shapesOf[T any]() map[string]shape {
	byType := map[string]shape{
		"string": text, "v1.JSONSchemaURL": text, "bool": flag, "[]string": texts, "[]v1.JSON": values,
		"[]v1.JSONSchemaProps": schemas, "map[string]v1.JSONSchemaProps": namedSchemas, "v1.JSONSchemaDefinitions": namedSchemas,
		"v1.JSONSchemaDependencies": dependencies, "v1.ValidationRules": rules,
		"*string": optionalText, "*v1.FieldValueErrorReason": optionalText, "*bool": optionalFlag, "*float64": number, "*int64": integer,
		"*v1.JSON": value, "*v1.JSONSchemaProps": schema, "*v1.JSONSchemaPropsOrArray": schemaOrSchemas,
		"*v1.JSONSchemaPropsOrBool": schemaOrFlag, "*v1.ExternalDocumentation": externalDocs,
	}
	shapes := map[string]shape{}
	for field := range reflect.TypeFor[T]().Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if shapes[name] = byType[field.Type.String()]; shapes[name] == text && options != "omitempty" {
			shapes[name] = requiredText
		}
	}
	return shapes
}

// A field that the server's types gain would be pruned in silence, so it has to fail here first.
func TestKeywordsFollowTheServer(t *testing.T) {
	check := func(wanted map[string]shape, shapeOf func(string) shape) {
		for key, want := range wanted {
			if got := shapeOf(key); got == unknown || got != want {
				t.Errorf("%s has shape %d, and the server's type calls for %d", key, got, want)
			}
		}
	}
	check(shapesOf[apiextensionsv1.JSONSchemaProps](), schemaKeyword)
	check(shapesOf[apiextensionsv1.ValidationRule](), ruleKeyword)
	check(shapesOf[apiextensionsv1.ExternalDocumentation](), docsKeyword)
}

// A generator makes schemas with every keyword, unknown keys among them, and now and then a mistyped value.
type generator struct {
	*rand.Rand
	shapes map[string]shape
	keys   []string
}

func (g generator) pick(from ...any) any { return from[g.IntN(len(from))] }

func (g generator) schema(depth int) any {
	n := map[string]any{}
	for range g.IntN(2 * depth) {
		key := g.keys[g.IntN(len(g.keys))]
		n[key] = g.value(g.shapes[key], depth-1)
	}
	return n
}

func (g generator) value(s shape, depth int) any {
	// The server drops a scalar under items in silence. Here that is an error, so that nothing is lost.
	if g.IntN(40) == 0 && s != schemaOrSchemas {
		return g.pick(nil, "a", 1.5, true)
	}
	switch inner := g.schema(max(depth, 1)); s {
	case text, optionalText:
		return g.pick("", "a")
	case flag, optionalFlag:
		return g.pick(true, false)
	case number, integer:
		return g.pick(0, 10)
	case texts, values:
		return g.pick([]any{}, []any{"a"})
	case schemas:
		return g.pick([]any{}, []any{inner})
	case namedSchemas:
		return g.pick(map[string]any{}, map[string]any{"x-a": inner})
	case dependencies:
		return map[string]any{"a": g.pick(inner, []any{"b"})}
	case rules:
		return []any{map[string]any{"rule": "a", "message": g.pick("", "a"), "x-a": 1}}
	case schemaOrSchemas:
		return g.pick(inner, []any{inner})
	case schemaOrFlag:
		return g.pick(inner, true, false)
	case externalDocs:
		return map[string]any{"url": g.pick("", "a"), "x-a": 1}
	default:
		return inner
	}
}

// Pruning has to give what a trip through the server's own type gives, and fail where that fails.
func TestMatchesTheServersDecoder(t *testing.T) {
	shapes := shapesOf[apiextensionsv1.JSONSchemaProps]()
	keys := append(slices.Sorted(maps.Keys(shapes)), "x-doc-examples", "x-examples", "Type", sensitiveMarker)
	g := generator{rand.New(rand.NewPCG(1, 0)), shapes, keys}
	for range 3000 {
		in := g.schema(4)
		node, err := yamlio.FromValue(in, diag.Pos{})
		if err != nil {
			t.Fatal(err)
		}
		text, _ := json.Marshal(in)
		var typed apiextensionsv1.JSONSchemaProps
		serverErr := kubejson.Unmarshal(text, &typed)
		pruned, err := pruner{stockServer: true}.schema(node)
		if (err != nil) != (serverErr != nil) {
			t.Fatalf("%s\nwe say %v, and the server %v", text, err, serverErr)
		}
		if err != nil {
			continue
		}
		var want any
		stored, _ := json.Marshal(typed)
		if err := kubejson.Unmarshal(stored, &want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, pruned.Interface()); diff != "" {
			t.Fatalf("%s\n%s", text, diff)
		}
	}
}
