package validate

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/internal/testenv"
)

func TestCatalogues(t *testing.T) {
	published := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }))
	defer published.Close()
	dir := testenv.Tree(t, strings.ReplaceAll(`
-- crds/example.com/thing_v1.json --
{"type": "object", "properties": {"spec": {"type": "object", "additionalProperties": false, "required": ["size"], "properties": {
  "size": {"type": "integer", "exclusiveMaximum": 5}, "note": {"type": "string"}, "list": {"items": {"const": "a"}}}}}}
-- upstream/master-standalone-strict/thing-example-v1.json --
{"id": "URL/thing.json", "properties": {"spec": {"$ref": "URL/v1/_definitions.json#/definitions/node"}}}
-- upstream/master-standalone-strict/_definitions.json --
{"definitions": {"node": {"properties": {"size": {"type": "integer"}, "next": {"$ref": "#/definitions/node"}}}}}
-- flat/secret.json --
{"properties": {"stringData": {"additionalProperties": {"type": "string", "format": "uuid"}}}}
-- flat/thing.json --
{"$ref": "URL/elsewhere.json"}
`, "URL", published.URL))
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {id: hunter2}\n"
	for name, c := range map[string]struct {
		location, object string
		want             []string
	}{
		"valid, with a null": {"crds", thing("{size: 4, note: null}"), nil},
		"invalid": {"crds", thing("{size: 5, nots: x, list: [a, b]}"), []string{
			"error a.yaml:4:14: spec.size: should be less than 5",
			"error a.yaml:4:17: spec.nots: unknown field",
			"error a.yaml:4:36: spec.list.1: should be one of [a]",
		}},
		"missing": {"crds", thing("{}"), []string{"error a.yaml:4:1: spec.size: required value"}},
		"references that go round": {"upstream", thing("{next: {next: {next: {size: x}}}}"), []string{
			"error a.yaml:4:35: spec.next.next.next.size: must be of type integer, not string",
		}},
		"template and Secret": {"flat/{{ .ResourceKind }}.json", secret, []string{`error a.yaml:4:18: Secret "a": stringData.id: must be of type uuid: ***`}},
	} {
		t.Run(name, func(t *testing.T) {
			found, err := New(Options{Mode: Strict, Catalogues: []string{filepath.Join(dir, c.location)}}).All(t.Context(), parse(t, "a.yaml", c.object))
			if diff := cmp.Diff(c.want, lines(found)); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
	found, err := New(Options{Catalogues: []string{filepath.Join(dir, "flat/{{.ResourceKind}}.json")}}).All(t.Context(), parse(t, "a.yaml", thing("{}")))
	if err != nil || len(found) != 1 || found.Err() != nil || !strings.Contains(found[0].Message, "does not compile") {
		t.Errorf("a reference to a file that is not there gave %v, %v", found, err)
	}
}
