package validate

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	kjson "sigs.k8s.io/json"
)

func fleetCRD(t testing.TB) *CRD {
	t.Helper()
	d, err := parseDefinition(asJSON(fixture(t, "fleet-crd.yaml")))
	if err != nil {
		t.Fatal(err)
	}
	return d.crds["Fleet"]
}

func TestScreenAgreesWithTheServersValidator(t *testing.T) {
	schema, err := fleetCRD(t).versions["example.com/v1"].schema()
	if err != nil {
		t.Fatal(err)
	}
	valid := fixture(t, "fleet.yaml").Unstructured()
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		object := mutated(random, valid, 1)
		if passes, result := schema.screen.passes(object), schema.values.Validate(object); passes != result.IsValid() {
			t.Fatalf("the screen says %v, and the validator %v, of %s", passes, result.Errors, asJSON(object))
		}
	}
}

func TestShapeAgreesWithTheServersCode(t *testing.T) {
	schema, err := fleetCRD(t).versions["example.com/v1"].schema()
	if err != nil {
		t.Fatal(err)
	}
	plain := fixture(t, "fleet.yaml").Unstructured()
	spec := plain["spec"].(map[string]any)
	spec["description"], spec["zones"] = "not null", []any{map[string]any{"name": "east"}, map[string]any{"name": "west"}}
	random := rand.New(rand.NewPCG(1, 2))
	tidy, distinct := 0, 0
	for range 5000 {
		object := mutated(random, plain, 2)
		if schema.shape.hasNoRepeats(object) {
			if distinct++; len(listtype.ValidateListSetsAndMaps(nil, schema.structural, object)) > 0 {
				t.Fatalf("a repeat was missed in %s", asJSON(object))
			}
		}
		if schema.shape.isTidy(object, true) {
			want := copyObject(object)
			pruning.Prune(want, schema.structural, true)
			schema.Default(want)
			schema.shape.fillDefaults(object)
			if tidy++; !reflect.DeepEqual(object, want) {
				t.Fatalf("got  %s\nwant %s", asJSON(object), asJSON(want))
			}
		}
	}
	if tidy < 1000 || distinct < 1000 {
		t.Errorf("only %d objects were tidy, and %d had no repeats", tidy, distinct)
	}
}

func TestRulesAreCompiledAsObjectsReachThem(t *testing.T) {
	const ruled = `{type: string, x-kubernetes-validations: [{rule: "self == 'ok'"}]}`
	d, err := parseDefinition(asJSON(parse(t, "crd.yaml", crdWith(fmt.Sprintf(`{type: object, properties: {a: %[1]s, unused: %[1]s,
            list: {type: array, items: %[1]s}, map: {type: object, additionalProperties: %[1]s}}}`, ruled)))[0]))
	if err != nil {
		t.Fatal(err)
	}
	crd := d.crds["Thing"]
	schema, _ := crd.versions["example.com/v1"].schema()
	for _, c := range []struct {
		spec             string
		errors, compiles int
	}{{"{map: {k: x}}", 1, 1}, {"{}", 0, 1}, {"{list: [x]}", 1, 2}, {"{map: {k: x}, list: [ok]}", 1, 2}, {"{a: x}", 1, 3}, {"{unused: x}", 1, 3}} {
		found := crd.Create(t.Context(), parse(t, "a.yaml", thing(c.spec))[0].Unstructured())
		if len(found) != c.errors || schema.rules.compiles != c.compiles {
			t.Errorf("%s: got %v after %d compiles", c.spec, found, schema.rules.compiles)
		}
	}
}

func FuzzDecodeObject(f *testing.F) {
	f.Add(asJSON(fixture(f, "fleet.yaml")))
	f.Add(`{"a\"b":"\u00e9\\\n","n":[-0,1e3,1.0,9223372036854775807,9223372036854775808,-1.5e-7],"":{},"l":[[],null]}`)
	for _, malformed := range []string{`{`, `{"a"}`, `{"a":}`, `{"a":"b`, `{"a":[1,]}`, `{"a":1}}`, `[]`, `{"a":"\x"}`} {
		if _, err := decodeObject(malformed); err == nil {
			f.Errorf("%s was decoded", malformed)
		}
		f.Add(malformed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = decodeObject(text) // must return
		var want map[string]any
		if kjson.UnmarshalCaseSensitivePreserveInts([]byte(text), &want) != nil || want == nil {
			return
		}
		text, want = asJSON(want), nil
		if err := kjson.UnmarshalCaseSensitivePreserveInts([]byte(text), &want); err != nil {
			t.Fatal(err)
		}
		if got, err := decodeObject(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	})
}
