package fieldspec

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/tree/treetest"
)

func TestWhatFilesAddToTheDefaults(t *testing.T) {
	const definitions = `example.com/v1.Bee: {Schema: {properties: {apiVersion: {}, kind: {}, metadata: {}, spec: {$ref: Spec}}}}
Spec: {Schema: {properties: {self: {$ref: Spec}, key: {x-kubernetes-object-ref-api-version: v1, x-kubernetes-object-ref-kind: Secret}}}}`
	before := entriesOf(Defaults())
	for _, c := range []struct {
		read       func(*tree.Node) (*Config, error)
		text, want string
	}{
		{Parse, "replicas: [{kind: Bee, path: spec/size}]", fmt.Sprintf("[use %d: {  Bee} spec/size, create false]", Replicas)},
		{Parse, "nameReference: [{kind: Secret, version: v1, fieldSpecs: [{kind: Bee, path: key}]}]", "[names { v1 Secret}: {  Bee} key]"},
		{Parse, "replicas: [{path: spec/replicas, create: true}]", "[]"},
		{Parse, "replicas: [{kind: Deployment, path: spec/replicas}]", "1:12: two field specs for spec/replicas disagree on create"},
		{Parse, "replica: []", "did you mean `replicas`?"},
		{FromDefinitions, definitions, "[names { v1 Secret}: {  Bee} spec/key/name]"},
		{FromDefinitions, "a: 1", "a: expected an OpenAPI definition"},
	} {
		config, err := c.read(treetest.Parse(t, c.text))
		if err == nil {
			config, err = Defaults().Merge(config)
		}
		got := fmt.Sprint(err)
		if err == nil {
			added := entriesOf(config)
			maps.DeleteFunc(added, func(entry string, count int) bool { return before[entry] == count })
			got = fmt.Sprint(slices.Sorted(maps.Keys(added)))
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
	if !maps.Equal(before, entriesOf(Defaults())) {
		t.Error("a merge changed the defaults")
	}
}
