package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// A recorder passes everything, and keeps what it was asked.
type recorder struct{ requests []*Request }

func (*recorder) Prepare() {}

func (r *recorder) Judge(_ context.Context, request *Request) (*Response, error) {
	r.requests = append(r.requests, request)
	return &Response{}, nil
}

func parse(t *testing.T, docs ...string) []*resource.Resource {
	t.Helper()
	resources, err := ParseAsKubectl(&diag.File{Name: "a.yaml", Text: strings.Join(docs, "\n---\n")})
	if err != nil {
		t.Fatal(err)
	}
	return resources
}

func crd(kind string, maximum int) string {
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: x, labels: {bulky: "yes"}}
spec:
  group: example.com
  names: {kind: %s}
  versions:
  - {name: v1, schema: {openAPIV3Schema: {description: bulky, properties: {description: {description: bulky, maximum: %d}}}}}
  - {name: v2, schema: {openAPIV3Schema: {title: bulky}}}`, kind, maximum)
}

const (
	thing     = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}"
	stranger  = "apiVersion: example.org/v1\nkind: Stranger\nmetadata: {name: a}"
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}"
)

func TestOnlyWhatIsNeededIsSent(t *testing.T) {
	all := []string{crd("Thing", 1), crd("Unused", 1), thing, stranger, configMap}
	for name, c := range map[string]struct {
		options              Options
		docs                 []string
		definitions, objects int
	}{
		"nothing to do": {docs: []string{crd("Thing", 1), stranger, configMap}},
		"ignore":        {options: Options{Mode: Ignore}, docs: all},
		"auto":          {docs: all, definitions: 1, objects: 1},
		"cluster":       {options: Options{Cluster: true}, docs: all, definitions: 1, objects: 2},
		"strict":        {options: Options{Mode: Strict}, docs: all, definitions: 1, objects: 5},
	} {
		t.Run(name, func(t *testing.T) {
			var judge recorder
			if _, err := New(&judge, c.options).Check(t.Context(), Target{Resources: parse(t, c.docs...)}); err != nil {
				t.Fatal(err)
			}
			if len(judge.requests) != min(c.objects, 1) {
				t.Fatalf("%d requests", len(judge.requests))
			}
			for _, sent := range judge.requests {
				if len(sent.Definitions) != c.definitions || len(sent.Objects) != c.objects ||
					strings.Contains(sent.Definitions[0], "bulky") || !strings.Contains(sent.Definitions[0], `"description":{"maximum":1}`) {
					t.Errorf("sent %+v", sent)
				}
			}
		})
	}
}

func TestTargetsLendDefinitions(t *testing.T) {
	for name, c := range map[string]struct {
		own, given, first, second string
		want                      string
		warnings                  int
	}{
		"one lender":      {first: crd("Thing", 1), want: `"maximum":1`},
		"lenders agree":   {first: crd("Thing", 1), second: crd("Thing", 1) + "\n  conversion: {}", want: `"maximum":1`},
		"lenders differ":  {first: crd("Thing", 1), second: crd("Thing", 2), warnings: 1},
		"given settles":   {first: crd("Thing", 1), second: crd("Thing", 2), given: crd("Thing", 3), want: `"maximum":3`},
		"own comes first": {own: crd("Thing", 4), first: crd("Thing", 1), given: crd("Thing", 3), want: `"maximum":4`},
	} {
		t.Run(name, func(t *testing.T) {
			var judge recorder
			report, err := New(&judge, Options{Mode: Strict, CRDs: parse(t, c.given)}).Check(t.Context(),
				Target{Resources: parse(t, thing, thing, c.own)}, Target{Resources: parse(t, c.first)}, Target{Resources: parse(t, c.second)})
			used := strings.Join(judge.requests[0].Definitions, "")
			if err != nil || len(report.Diagnostics) != c.warnings || (used == "") != (c.want == "") || !strings.Contains(used, c.want) {
				t.Errorf("used %s; got %v, %v", used, report.Diagnostics, err)
			}
		})
	}
}

func TestRequestsCrossAPipe(t *testing.T) {
	sent := []*Request{
		{Header: Header{Version: "same", Strict: true}, Definitions: []string{"{}"}, Objects: []Object{{JSON: `{"a":"\t"}`, Definition: 1, Group: 7}, {JSON: "{}", Previous: "{}"}}},
		{Header: Header{Version: "same"}},
		{Header: Header{Version: "other"}},
	}
	var in, out bytes.Buffer
	for _, request := range sent {
		if err := request.write(&in); err != nil {
			t.Fatal(err)
		}
	}
	var judge recorder
	admit := func(h Header) error {
		if h.Version != "same" {
			return errors.New("refused")
		}
		return nil
	}
	err := Serve(&in, &out, admit, func(r *Request) (*Response, error) { return judge.Judge(t.Context(), r) })
	if diff := cmp.Diff(sent[:2], judge.requests); err != nil || diff != "" || !strings.HasPrefix(out.String(), "{}\n{}\n") || !strings.Contains(out.String(), "refused") {
		t.Error(err, diff, out.String())
	}
}
