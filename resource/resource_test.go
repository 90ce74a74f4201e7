package resource

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree/treetest"
)

func TestParse(t *testing.T) {
	const a, b = "{kind: A, metadata: {name: a}}", "{kind: B, metadata: {name: b}}"
	for text, want := range map[string]string{
		"---\n{}\n---\n# nothing\n---\n" + a:                                 `[A "a"]`,
		"{kind: List, items: [" + a + "]}\n---\n" + b:                        `[B "b" A "a"]`,
		"{kind: List, items: [{kind: AList, items: [" + a + "]}]}":           `[A "a"]`,
		"{kind: List, items: null}":                                          "[]",
		"{kind: A, metadata: {name: a}, items: [" + b + "]}":                 `[A "a"]`,
		"{kind: List, items: 3}":                                             "1:21: items: expected a list of objects",
		"words":                                                              "1:1: expected a Kubernetes object, found a string",
		"{Kind: A}":                                                          "1:2: this object has no kind (did you mean `kind`?)",
		"{kind: A, metadata: {nme: a}}":                                      "1:22: this A has no metadata.name (did you mean `name`?)",
		"{kind: A, metadata: {name: [a]}}":                                   "1:28: name must be a string",
		"{kind: A, metadata: a}":                                             "1:21: metadata: expected a map",
		"{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}": "name its folder",
	} {
		if got := fmt.Sprint(Parse(&diag.File{Text: text})); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestKey(t *testing.T) {
	for text, want := range map[string]string{
		"{apiVersion: v1, kind: Pod}":                                       DefaultNamespace,
		"{apiVersion: v1, kind: Pod, metadata: {namespace: prod}}":          "prod",
		"{apiVersion: v1, kind: Namespace, metadata: {namespace: ignored}}": NoNamespace,
		"{apiVersion: example.com/v1, kind: Namespace}":                     DefaultNamespace,
	} {
		if got := Unchecked(treetest.Parse(t, text)).Key().Namespace; got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestCopiesKeepTheirOwnHistories(t *testing.T) {
	renamed := func(r *Resource, names ...string) *Resource {
		for _, name := range names {
			r = r.Remembered().Remembered().WithString(name, diag.Pos{}, "metadata", "name")
		}
		return r
	}
	base := renamed(Unchecked(treetest.Parse(t, "{kind: A, metadata: {name: a}}")), "b", "c", "d")
	for want, r := range map[string]*Resource{"a b c": base, "a b c d x": renamed(base, "x", "end"), "a b c d y": renamed(base, "y", "end")} {
		var names []string
		for key := range r.PreviousKeys() {
			names = append(names, key.Name)
		}
		if !slices.Equal(names, strings.Fields(want)) || r.OriginalKey().Name != "a" {
			t.Errorf("got %v, want %s", names, want)
		}
	}
}

func TestWithoutAnnotations(t *testing.T) {
	r := Unchecked(treetest.Parse(t, "metadata: {annotations: {a: x, b: y}}"))
	treetest.Expect(t, r.WithoutAnnotations(func(key string) bool { return key == "a" }).Root(), nil, "metadata: {annotations: {b: y}}")
	treetest.Expect(t, r.WithoutAnnotations(func(string) bool { return true }).Root(), nil, "metadata: {}")
	if r.WithoutAnnotations(func(string) bool { return false }) != r {
		t.Error("a resource was copied for nothing")
	}
}

func TestErrorsAboutSecretsAreSensitive(t *testing.T) {
	for apiVersion, want := range map[string]bool{"v1": true, "example.com/v1": false} {
		r := Unchecked(treetest.Parse(t, "{kind: Secret, apiVersion: "+apiVersion+"}"))
		if r.Errorf("data", "wrong").Sensitive != want || diag.From(r.Explain(errors.New("wrong")))[0].Sensitive != want {
			t.Errorf("%s: want %t", apiVersion, want)
		}
	}
}
