package validate

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// crdWith returns a CRD of the kind Thing, whose spec has the given schema.
func crdWith(spec string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: ` + spec + "\n"
}

// thing returns a Thing whose spec is on line 4.
func thing(spec string) string {
	return "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\nspec: " + spec + "\n"
}

func lines(list diag.List) (text []string) {
	for _, d := range list {
		text = append(text, strings.Replace(fmt.Sprintf("%s %s", d.Severity, d), `Thing "a": `, "", 1))
	}
	return text
}

const (
	sized   = `{type: object, required: [size], properties: {size: {type: integer, maximum: 5}, note: {type: string}, tier: {type: string, enum: [gold]}}}`
	webhook = `---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: hooks}
webhooks: [{name: fill.example.com, rules: [{apiGroups: [example.com], operations: [CREATE], resources: [things]}]}]
`
)

func TestFindings(t *testing.T) {
	const tooBig = "a.yaml:4:14: spec.size: invalid value 9: should be less than or equal to 5"
	const missing = "a.yaml:4:1: spec.size: required value"
	for name, c := range map[string]struct {
		mode                 Mode
		schema, objects, old string
		want                 []string
	}{
		"valid":       {objects: thing("{size: 5}")},
		"bound":       {objects: thing("{size: 9}"), want: []string{"error " + tooBig}},
		"warn mode":   {mode: Warn, objects: thing("{size: 9}"), want: []string{"warning " + tooBig}},
		"ignore mode": {mode: Ignore, objects: thing("{size: 9}")},
		"every finding": {objects: thing(`{size: "1", nots: x, tier: golf, note: yes}`), want: []string{
			"error a.yaml:4:14: spec.size: must be of type integer, not string (remove the quotes)",
			"error a.yaml:4:19: spec.nots: unknown field (did you mean `note`?)",
			"error a.yaml:4:34: spec.tier: unsupported value \"golf\": supported values: \"gold\" (did you mean `gold`?)",
			"error a.yaml:4:46: spec.note: must be of type string, not boolean (put the value in quotes)",
		}},
		"YAML 1.1 keys": {
			schema: `{type: object, properties: {"on": {type: string}, "y": {type: string}}}`, objects: thing(`{on: a, "y": b}`),
			want: []string{"error a.yaml:4:8: spec.true: unknown field"},
		},
		"label that is no string": {
			objects: strings.Replace(thing("{size: 1}"), "name: a", "name: a, labels: {a.b/c: 1}", 1),
			want:    []string{"error a.yaml:3:37: metadata.labels[a.b/c]: must be of type string (put the value in quotes)"},
		},
		"version": {
			objects: strings.Replace(thing("{}"), "v1", "v2", 1),
			want:    []string{"error a.yaml:1:13: apiVersion: the CRD things.example.com does not serve example.com/v2 (it serves example.com/v1)"},
		},
		"oneOf names its field": {
			schema:  `{type: object, properties: {a: {type: string}, b: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}`,
			objects: thing("{a: x, b: x}"),
			want:    []string{"error a.yaml:4:1: spec: must validate one and only one schema (oneOf). Found 2 valid alternatives"},
		},
		"number that JSON lacks": {
			objects: thing("{size: .inf}"),
			want:    []string{"error a.yaml:4:14: Kubernetes objects cannot hold the number .inf (put it in quotes to make it a string)"},
		},
		"unchanged": {
			objects: thing("{size: 9, note: new}"), old: thing("{size: 9}"),
			want: []string{"info " + tooBig + " (the server allows this only because the previous object was invalid too)"},
		},
		"changed": {objects: thing("{size: 9}"), old: thing("{size: 8}"), want: []string{"error " + tooBig}},
		"previous of another namespace": {
			objects: thing("{size: 9}"), old: strings.Replace(thing("{size: 9}"), "name: a", "name: a, namespace: b", 1), want: []string{"error " + tooBig},
		},

		"placeholder excuses only its own field": {objects: thing(`{size: 9, tier: "${TIER}"}`), want: []string{
			"error " + tooBig,
			`warning a.yaml:4:23: spec.tier: unsupported value "${TIER}": supported values: "gold" (it may be valid once the ${...} placeholder is filled in)`,
		}},
		"placeholder does not excuse a missing sibling": {objects: thing(`{note: "${X}"}`), want: []string{"error " + missing}},
		"placeholder in strict mode": {mode: Strict, objects: thing(`{size: "${N}"}`), want: []string{
			"error a.yaml:4:14: spec.size: must be of type integer, not string",
		}},
		"placeholder beside a rule's fieldPath": {
			schema:  `{type: object, properties: {a: {type: string}, b: {type: string}}, x-kubernetes-validations: [{rule: self.a == self.b, fieldPath: .a, message: differs}]}`,
			objects: thing(`{a: x, b: "${X}"}`),
			want:    []string{"warning a.yaml:4:11: spec.a: differs (it may be valid once the ${...} placeholder is filled in)"},
		},
		"webhook and a choice": {
			schema: `{type: object, properties: {size: {type: integer}}, anyOf: [{required: [size]}]}`, objects: thing("{}") + webhook,
			want: []string{
				"warning a.yaml:4:1: spec: must validate at least one schema (anyOf) (the mutating webhook fill.example.com may fill it in)",
				"warning " + missing + " (the mutating webhook fill.example.com may fill it in)",
			},
		},
		"SOPS": {objects: thing("{size: 1}") + "sops: {mac: x}\n", want: []string{
			"warning a.yaml:5:1: sops: unknown field (the object is encrypted with SOPS, so it may be valid once it is decrypted)",
		}},
		"webhook":                     {objects: thing("{}") + webhook, want: []string{"warning " + missing + " (the mutating webhook fill.example.com may fill it in)"}},
		"webhook and a wrong value":   {objects: thing("{size: 9}") + webhook, want: []string{"error " + tooBig}},
		"webhook of another resource": {objects: thing("{}") + strings.Replace(webhook, "[things]", "[others]", 1), want: []string{"error " + missing}},
		"exempt":                      {mode: Strict, objects: strings.Replace(thing("{}"), "name: a", "name: a, annotations: {strake.dev/validate: ignore}", 1)},
		"schema that is not structural": {schema: "{}", objects: thing("{}"), want: []string{
			"warning a.yaml:2:7: kind: not validated, since the CRD things.example.com does not compile: " +
				"properties[spec].type: required value: must not be empty for specified object fields",
		}},
		"rule that does not compile": {schema: `{type: object, x-kubernetes-validations: [{rule: "1"}]}`, objects: thing("{}"), want: []string{
			"warning a.yaml:4:1: spec: rule compile error: cel expression must evaluate to a bool",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if c.schema == "" {
				c.schema = sized
			}
			options := Options{Mode: c.mode, CRDs: parse(t, "crd.yaml", crdWith(c.schema)), Previous: parse(t, "old.yaml", c.old)}
			found, err := New(options).All(t.Context(), parse(t, "a.yaml", c.objects))
			if diff := cmp.Diff(c.want, lines(found)); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
}

func TestDefinitions(t *testing.T) {
	const at = "spec.versions[0].schema.openAPIV3Schema.properties"
	for name, c := range map[string]struct {
		schema, oldScope string
		sensitiveData    bool
		field, hint      string
	}{
		"valid":             {schema: sized},
		"union":             {schema: "{anyOf: [{type: boolean}, {type: string}, {type: number}]}", field: at + "[spec].anyOf", hint: unionHint},
		"list of types":     {schema: "{type: [string, number]}", field: at + "[spec].type", hint: unionHint},
		"bad default":       {schema: "{type: string, default: 1}", field: at + "[spec].default", hint: "quotes"},
		"unknown keyword":   {schema: "{type: string, x-examples: []}", field: at + ".spec.x-examples", hint: "PruneSchemas"},
		"marker, stock":     {schema: "{type: string, x-kubernetes-sensitive-data: true}", field: at + ".spec." + sensitiveMarker, hint: "--sensitive-data"},
		"marker, known":     {schema: "{type: string, x-kubernetes-sensitive-data: true}", sensitiveData: true},
		"marker, malformed": {schema: "{type: string, x-kubernetes-sensitive-data: 1}", sensitiveData: true, field: at + "[spec]." + sensitiveMarker},
		"same on update":    {schema: sized, oldScope: "Namespaced"},
		"scope changed":     {schema: sized, oldScope: "Cluster", field: "spec.scope"},
	} {
		t.Run(name, func(t *testing.T) {
			options := Options{Mode: Strict, SensitiveData: c.sensitiveData}
			if c.oldScope != "" {
				options.Previous = parse(t, "old.yaml", strings.Replace(crdWith(c.schema), "Namespaced", c.oldScope, 1))
			}
			crd := parse(t, "crd.yaml", crdWith(c.schema))[0]
			found, err := New(options).Create(t.Context(), crd)
			switch {
			case err != nil, c.field == "" && len(found) > 0, c.field != "" && len(found) != 1:
				t.Errorf("got %v, %v", found, err)
			case c.field != "" && (found[0].Field != c.field || !strings.Contains(found[0].Hint, c.hint) || !crd.Root().Locate(c.field).Found):
				t.Errorf("got %v", found)
			}
		})
	}
}

func TestSensitiveValuesAreMasked(t *testing.T) {
	crd := crdWith(`
            type: object
            x-kubernetes-validations: [{rule: "false", messageExpression: "'starts with ' + self.login.password.substring(0, 6)"},
              {rule: "{'a': true}[self.login.password.substring(0, 6)]"}]
            properties:
              port: {type: integer, maximum: 10}
              login:
                type: object
                x-kubernetes-sensitive-data: true
                properties:
                  password: {type: string, pattern: "^[0-9]+$"}
                  since: {type: string, format: date}
                  pin: {type: integer, maximum: 10}
                  role: {type: string, enum: [hunter]}
                  keys: {type: array, x-kubernetes-list-type: set, items: {type: string}}`)
	for _, c := range []struct {
		login    string
		findings int
	}{
		{`password: "hunter2 \"<é>\n", pin: 4711, keys: [hunter3, hunter3]`, 6},
		{`password: "1", since: hunter4, role: hunter5`, 3},
	} {
		found, err := New(Options{}).All(t.Context(), parse(t, "a.yaml", thing("{port: 99, login: {"+c.login+"}}")), parse(t, "crd.yaml", crd)...)
		var printed strings.Builder
		if err := (diag.Printer{}).Print(&printed, found); err != nil {
			t.Fatal(err)
		}
		shown := strings.ReplaceAll(printed.String(), `supported values: "hunter"`, "")
		if err != nil || len(found) != c.findings || strings.Contains(shown, "hunter") || strings.Contains(shown, "4711") || !strings.Contains(shown, "99") {
			t.Errorf("%v\n%s", err, printed.String())
		}
	}
}

func TestBrokenDefinitionsAreNoCrash(t *testing.T) {
	crd, object := fixture(t, "fleet-crd.yaml").Unstructured(), fixture(t, "fleet.yaml")
	random := rand.New(rand.NewPCG(3, 4))
	for range *rounds {
		broken := asResource(t, mutated(random, crd, 3))
		if _, err := New(Options{CRDs: []*resource.Resource{broken}}).Update(t.Context(), object, object); err != nil {
			t.Fatalf("%v\n%s", err, asJSON(broken))
		}
	}
}

func TestUnstructuredCallsLeaveTheirArguments(t *testing.T) {
	crd, object := fleetCRD(t), fixture(t, "fleet.yaml").Unstructured()
	before := asJSON(object)
	if found := append(crd.Create(t.Context(), object), crd.Update(t.Context(), object, object)...); len(found) > 0 || asJSON(object) != before {
		t.Errorf("got %v and %s", found, asJSON(object))
	}
	if err := crd.Default(object); err != nil || !strings.Contains(asJSON(object), `"protocol":"TCP"`) {
		t.Errorf("got %v and %s", err, asJSON(object))
	}
}

func TestBareSchema(t *testing.T) {
	var props apiextensionsv1.JSONSchemaProps
	if _, err := decodeStrictly(parse(t, "schema.yaml", sized)[0], &props); err != nil {
		t.Fatal(err)
	}
	schema, err := NewSchema(&props)
	if err != nil {
		t.Fatal(err)
	}
	big := map[string]any{"size": int64(9)}
	if schema.Create(t.Context(), big).Err() == nil || schema.Create(t.Context(), nil).Err() == nil || schema.Update(t.Context(), big, big).Err() != nil {
		t.Error("only the unchanged value should pass")
	}
	if _, err := NewSchema(&apiextensionsv1.JSONSchemaProps{}); err == nil {
		t.Error("a schema with no type was compiled")
	}
}

func BenchmarkValidate(b *testing.B) {
	const count = 2000
	crd := parse(b, "crd.yaml", crdWith(`{type: object, required: [min], x-kubernetes-validations: [{rule: self.min <= self.max}], properties: {
            min: {type: integer, minimum: 0}, max: {type: integer, default: 9},
            zones: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
              items: {type: object, required: [name], properties: {name: {type: string, pattern: "^[a-z]+-[0-9]$"}, weight: {type: integer}}}}}}`))
	var objects []*resource.Resource
	for i := range count {
		text := thing(fmt.Sprintf("{min: %d, zones: [{name: east-1, weight: 60}, {name: west-2, weight: 40}]}", i%9))
		objects = append(objects, parse(b, "a.yaml", strings.Replace(text, "name: a", fmt.Sprint("namespace: prod, name: thing", i), 1))...)
	}
	for name, options := range map[string]Options{"create": {CRDs: crd}, "update": {CRDs: crd, Previous: objects}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if found, err := New(options).All(b.Context(), objects); err != nil || len(found) > 0 {
					b.Fatal(found, err)
				}
			}
		})
	}
}
