package kustomization

import (
	"fmt"
	"strings"
	"testing"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree/treetest"
)

func TestMistakesHavePositions(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "this kustomization is empty",
		"kind: Kustomization\nresources:":       "this kustomization is empty",
		"kind: Deployment":                      "1:7: the kind must be",
		"{kind: Component, apiVersion: v1}":     "1:31: the apiVersion must be " + ComponentVersion,
		"- a.yaml":                              "1:1: expected a map, found a list",
		"resources: a.yaml":                     "1:12: resources: expected a list, found a string",
		"images: [{name: a, newtags: b}]":       "1:20: images[0]: unknown field \"newtags\" (did you mean `newTag`?)",
		"images: [{name: a, newTag: 1.10}]":     "1:28: images[0].newTag: expected a string, found a number",
		"commonLabels: {a.b/c: yes}":            "1:23: commonLabels[a.b/c]: expected a string, found a boolean",
		"replicas: [{count: '3'}]":              "1:20: replicas[0].count: expected an integer",
		"replicas: [{count: 1.5}]":              "1:20: replicas[0].count: expected an integer",
		"generatorOptions: {immutable: 'true'}": "1:31: generatorOptions.immutable: expected true or false",
		"{namePrefix: a, NamePrefix: b}":        "1:17: the key \"NamePrefix\" is repeated with another value",
	} {
		if _, err := FromDocuments(treetest.Documents(t, text), diag.Pos{}, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestValuesAndSources(t *testing.T) {
	var log diag.Log
	k, err := FromDocuments(treetest.Documents(t, `NAMEPREFIX: a-
replicas:
- {name: web, count: 0x10}
-
generatorOptions: {immutable: yes, labels: {a: b}}
---
namespace: ignored
`), diag.Pos{}, &log)
	if err != nil {
		t.Fatal(err)
	}
	if k.NamePrefix != "a-" || k.Replicas[0].Count != 16 || !k.GeneratorOptions.Immutable || k.Namespace != "" || log.List().Count(diag.Warning) != 1 {
		t.Errorf("got %+v, with the warnings %v", k, log.List())
	}
	for want, pos := range map[string]diag.Pos{
		"test.yaml:1:13": k.At("namePrefix").Pos(),
		"test.yaml:3:22": k.Replicas[0].At("count").Pos(),
		"test.yaml:3:3":  k.At("replicas").Index(0).At("absent").At("name").Index(4).Pos(),
		"test.yaml:4:2":  k.Replicas[1].Pos(),
		"test.yaml:5:48": k.GeneratorOptions.At("labels").Strings(k.GeneratorOptions.Labels).Get("a").Pos,
		"":               Replica{}.At("name").Index(0).AsList().Pos(),
	} {
		if pos.String() != want {
			t.Errorf("got %s, want %s", pos, want)
		}
	}
}

func TestLenientDecoder(t *testing.T) {
	var image Image
	var log diag.Log
	err := Decoder{ScalarsAsStrings: true, UnknownFields: &log}.Decode(treetest.Parse(t, "{newTag: 1.10, extra: 1}"), &image)
	if err != nil || image.NewTag != "1.10" || log.List().Error() != `test.yaml:1:16: unknown field "extra" is ignored` {
		t.Errorf("got %q, %v, %v", image.NewTag, log.List(), err)
	}
}
