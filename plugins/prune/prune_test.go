package prune

import (
	"fmt"
	"strings"
	"testing"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

func parse(t testing.TB, text string) *resource.Resource {
	t.Helper()
	resources, err := resource.Parse(&diag.File{Name: "in.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return resources[0]
}

// definition returns a CRD with one version for each schema, the first on line 6.
func definition(t testing.TB, schemas ...string) *resource.Resource {
	t.Helper()
	text := "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\nspec:\n  versions:\n"
	for _, schema := range schemas {
		text += "  - schema: {openAPIV3Schema: " + schema + "}\n"
	}
	return parse(t, text)
}

func configWith(t testing.TB, fields string) *resource.Resource {
	t.Helper()
	return parse(t, "apiVersion: strake.dev/v1alpha1\nkind: PruneSchemas\nmetadata: {name: prune}\n"+fields)
}

// run returns what the function makes of r, and its findings.
func run(t testing.TB, r, config *resource.Resource) (*resource.Resource, diag.List) {
	t.Helper()
	list := &krm.List{Items: []*resource.Resource{r}, Config: config}
	if err := Run(t.Context(), list); err != nil {
		t.Fatal(err)
	}
	return list.Items[0], krm.Diagnose(list.Results, list.Items, config)
}

func TestRun(t *testing.T) {
	const unchanged = ""
	for name, c := range map[string]struct{ config, schema, want string }{
		"unknown keys":     {"", "{type: object, x-doc-examples: [1], Type: string, const: 1}", "{type: object}"},
		"property names":   {"", "{properties: {x-examples: {type: string}, description: {}}}", unchanged},
		"values":           {"", "{default: {x-examples: '', nullable: false}, enum: [{x-a: 1}, null], example: {x-b: []}}", unchanged},
		"zeros that count": {"", "{default: false, minimum: 0, maxItems: 0, additionalProperties: false, items: {}}", unchanged},
		"whole numbers":    {"", "{maximum: 9223372036854775807, default: 9007199254740993, x-a: 1}", "{maximum: 9223372036854775807, default: 9007199254740993}"},
		"empty values":     {"", "{nullable: false, description: '', required: [], default: null, properties: {a: null}}", "{properties: {a: {}}}"},
		"rules":            {"", "{x-kubernetes-validations: [{rule: 'true', x-doc: a}]}", "{x-kubernetes-validations: [{rule: 'true'}]}"},
		"marker":           {"", "{items: {x-kubernetes-sensitive-data: true}}", unchanged},
		"false marker":     {"", "{items: {x-kubernetes-sensitive-data: false}}", "{items: {}}"},
		"stock server":     {"stockServer: true", "{items: {x-kubernetes-sensitive-data: true}}", "{items: {}}"},
	} {
		t.Run(name, func(t *testing.T) {
			in := definition(t, c.schema)
			got, found := run(t, in, configWith(t, c.config))
			if len(found) > 0 || c.want == unchanged && got != in || c.want != unchanged && !tree.Equal(got.Root(), definition(t, c.want).Root()) {
				text, _ := got.MarshalJSON()
				t.Errorf("got %s, with findings %v", text, found)
			}
		})
	}
}

func TestOtherKindsStay(t *testing.T) {
	crd := definition(t, "{x-a: 1}")
	other := crd.WithString("example.com/v1", diag.Pos{}, "apiVersion")
	if got, _ := run(t, other, nil); got != other {
		t.Error("an object of another group was changed")
	}
}

func TestUndecodableSchemaStaysWhole(t *testing.T) {
	const broken = "{x-a: 1, properties: {size: {maxLength: ten}}}"
	got, found := run(t, definition(t, broken, "{x-a: 1}"), nil)
	if !tree.Equal(got.Root(), definition(t, broken, "{}").Root()) {
		t.Error("want the first version whole, and the second pruned")
	}
	const want = `in.yaml:6:71: CustomResourceDefinition "a": spec.versions[0].schema.openAPIV3Schema.properties.size.maxLength: expected an integer`
	if found.Err() == nil || !strings.HasPrefix(found.Error(), want) {
		t.Errorf("got %v", found)
	}
}

func TestMisspeltConfiguration(t *testing.T) {
	err := Run(t.Context(), &krm.List{Config: configWith(t, "stockSever: true")})
	if err == nil || !strings.Contains(err.Error(), "did you mean `stockServer`?") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRun(b *testing.B) {
	var properties strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&properties, "p%d: {type: array, description: text, items: {type: string, x-examples: [a]}}, ", i)
	}
	crd := definition(b, "{properties: {"+properties.String()+"}}")
	for b.Loop() {
		if _, found := run(b, crd, nil); len(found) > 0 {
			b.Fatal(found)
		}
	}
}
