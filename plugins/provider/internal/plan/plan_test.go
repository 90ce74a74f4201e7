package plan_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/plugins/provider/internal/plan"
	"github.com/strake-dev/strake/plugins/provider/wire"
	"github.com/strake-dev/strake/resource"
)

const (
	header = "apiVersion: strake.dev/v1alpha1\nkind: Provider\nmetadata: {name: test}\nspec:\n"

	thingA = `{"kind":"Thing","metadata":{"name":"a"}}`
	manage = "  manage: [{type: thing, object: {kind: Thing, metadata: {name: a}}}]"
	remove = "  manage: [{type: thing, object: {kind: Thing, metadata: {name: a}}, state: absent}]"
	read   = "  read: [{type: thing, object: {}}]"
)

// answers are a provider's responses by the name of the call.
type answers map[string]*wire.Response

func object(text string) *wire.Response { return &wire.Response{Object: []byte(text)} }

func failure(detail, context string) *wire.Response {
	return &wire.Response{Diagnostics: []wire.Diagnostic{{Severity: wire.Error, Detail: detail, Context: context}}}
}

// canned is a provider with fixed answers, which records its calls.
type canned struct {
	wire.Service
	answers answers
	mu      sync.Mutex
	calls   []string
}

func (c *canned) answer(name, details string) (*wire.Response, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, name+details)
	if response := c.answers[name]; response != nil {
		return response, nil
	}
	return &wire.Response{}, nil
}

func (c *canned) change(name string, r *wire.ChangeRequest) (*wire.Response, error) {
	return c.answer(name, fmt.Sprintf(" dryRun=%t scope=%d new=%s old=%s", r.DryRun, r.Scope, r.Object, r.OldObject))
}

func (c *canned) Capabilities(context.Context, *wire.Empty) (*wire.Capabilities, error) {
	return &wire.Capabilities{DataSources: []string{"thing"}, ListDataSources: []string{"things"}, Resources: []string{"thing", "gadget"}}, nil
}

func (c *canned) Configure(_ context.Context, r *wire.ConfigureRequest) (*wire.Response, error) {
	return c.answer("Configure", " "+string(r.Config))
}

func (c *canned) ReadDataSource(context.Context, *wire.ReadRequest) (*wire.Response, error) {
	return c.answer("ReadDataSource", "")
}

func (c *canned) ListDataSource(context.Context, *wire.ReadRequest) (*wire.Response, error) {
	return c.answer("ListDataSource", "")
}

func (c *canned) ReadResource(context.Context, *wire.ReadRequest) (*wire.Response, error) {
	return c.answer("ReadResource", "")
}

func (c *canned) CreateResource(_ context.Context, r *wire.ChangeRequest) (*wire.Response, error) {
	return c.change("Create", r)
}

func (c *canned) UpdateResource(_ context.Context, r *wire.ChangeRequest) (*wire.Response, error) {
	return c.change("Update", r)
}

func (c *canned) DeleteResource(_ context.Context, r *wire.ChangeRequest) (*wire.Response, error) {
	return c.change("Delete", r)
}

func listFor(t testing.TB, spec string) *krm.List {
	t.Helper()
	configs, err := resource.Parse(&diag.File{Name: "p.yaml", Text: header + spec})
	if err != nil {
		t.Fatal(err)
	}
	return &krm.List{Config: configs[0], Annotations: map[string]string{}}
}

func execute(ctx context.Context, list *krm.List, service wire.Service) error {
	p, err := plan.Load(list)
	if err != nil {
		return err
	}
	return p.Explain(p.Execute(ctx, service), "")
}

// transcript runs a list, and returns the calls, the items, and the findings as a build would print them.
func transcript(t *testing.T, list *krm.List, a answers) string {
	t.Helper()
	service := &canned{answers: a}
	for _, d := range diag.From(execute(t.Context(), list, service)) {
		list.Results = append(list.Results, krm.NewResult(list.Config, d))
	}
	var out strings.Builder
	for _, call := range service.calls {
		fmt.Fprintf(&out, "call %s\n", call)
	}
	for _, item := range list.Items {
		text, _ := item.MarshalJSON()
		fmt.Fprintf(&out, "item %s\n", text)
	}
	if err := (diag.Printer{}).Print(&out, krm.Diagnose(list.Results, nil, list.Config)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// expect looks for each text, and for the absence of those that start with "!".
func expect(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if absent, negated := strings.CutPrefix(want, "!"); strings.Contains(got, absent) == negated {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func TestExecute(t *testing.T) {
	stored := `{"kind":"Thing","metadata":{"name":"a","uid":"1","resourceVersion":"7","ownerReferences":[{}]},"size":9007199254740993}`
	labelled := `{"items":[{"kind":"Thing","metadata":{"name":"a","labels":{"x":"1"}}},{"kind":"Thing","metadata":{"name":"b"}}]}`
	for name, test := range map[string]struct {
		spec    string
		answers answers
		want    []string
	}{
		"a result is local by default": {
			read, answers{"ReadDataSource": object(stored)},
			[]string{"call Configure {}\n", `"config.kubernetes.io/local-config":"true"`, `"uid":"1"`, "9007199254740993"},
		},
		"an emitted result can be applied": {
			"  read: [{type: thing, object: {}, emit: true, as: copy}]", answers{"ReadDataSource": object(stored)},
			[]string{`item {"kind":"Thing","metadata":{"name":"copy"},"size":9007199254740993}`},
		},
		"a resource can be read": {
			"  read: [{type: gadget, object: {}}]", answers{"ReadResource": object(thingA)}, []string{"item ", "!error"},
		},
		"an answer cannot steer the build": {
			read, answers{"ReadDataSource": object(`{"kind":"Thing","metadata":{"name":"a","annotations":{"kept":"yes",
				"kustomize.config.k8s.io/behavior":"replace","config.kubernetes.io/local-config":"false","config.k8s.io/id":"1"}}}`)},
			[]string{`"annotations":{"config.kubernetes.io/local-config":"true","kept":"yes"}`},
		},
		"a selector holds though the provider ignores it": {
			"  list: [{type: things, labelSelector: {matchExpressions: [{key: x, operator: In, values: [1]}]}}]",
			answers{"ListDataSource": object(labelled)}, []string{`"name":"a"`, `!"name":"b"`},
		},
		"lists may overlap": {
			"  list: [{type: things}, {type: things}]", answers{"ListDataSource": object("[" + thingA + "]")}, []string{"item ", "!error", "!}\nitem "},
		},
		"a list may be empty": {
			"  list: [{type: things}]", answers{"ListDataSource": object(`{"items":null}`)}, []string{"!item ", "!error"},
		},
		"two results with one name": {
			read + "\n  list: [{type: things}]", answers{"ReadDataSource": object(thingA), "ListDataSource": object(labelled)},
			[]string{`p.yaml:6:10: error: Provider "test": spec.list[0]: there is already another Thing "a"`},
		},

		"create": {
			manage, answers{"ReadResource": failure(`things "a" not found`, ""), "Create": object(thingA)},
			[]string{"call Create dryRun=true scope=0 new=" + thingA + " old=\n", `info: Provider "test": spec.manage[0]: dry run: Thing "a" would be created`, "--allow-changes"},
		},
		"update": {
			manage, answers{"ReadResource": object(stored), "Update": object(thingA)},
			[]string{"call Update dryRun=true scope=0 new=" + thingA + " old=" + stored, "would be updated"},
		},
		"an update that changes nothing is quiet": {
			manage, answers{"ReadResource": object(thingA), "Update": object(thingA)}, []string{"call Update", "item ", "!info"},
		},
		"delete": {
			remove, answers{"ReadResource": object(stored)}, []string{"call Delete dryRun=true scope=0 new=" + stored, "would be deleted", "!item "},
		},
		"nothing to delete": {
			remove, answers{"ReadResource": failure("not found", "")}, []string{"!call Delete", "!call Create", "!error"},
		},
		"a failed read is not an absent object": {
			manage, answers{"ReadResource": failure("forbidden", "")}, []string{"spec.manage[0]: forbidden", "!call Create", "!call Update"},
		},
		"a resource that only its data source can read": {
			"  manage: [{type: thing, object: {metadata: {namespace: ns}}}]",
			answers{"ReadResource": failure("readContext not initialized", ""), "ReadDataSource": object(thingA), "Update": object(thingA)},
			[]string{"call Update dryRun=true scope=1", "!error"},
		},
		"nothing changes after a failed read": {
			manage + "\n" + read, answers{"ReadDataSource": failure("down", "backend")}, []string{"spec.read[0]: backend: down", "!call ReadResource"},
		},

		"a diagnostic points at its field": {
			"  read:\n  - type: thing\n    object:\n      size: 3", answers{"ReadDataSource": failure("too small\nhint: try 4", "field size")},
			[]string{`p.yaml:8:13: error: Provider "test": spec.read[0].object.size: too small`, "  hint: try 4"},
		},
		"a warning does not fail": {
			read, answers{"ReadDataSource": {Object: []byte(thingA), Diagnostics: []wire.Diagnostic{{Severity: wire.Warning, Detail: "stale"}}}},
			[]string{"p.yaml:5:10: warning: ", "item ", "!error"},
		},
		"an unknown severity fails": {
			read, answers{"ReadDataSource": {Object: []byte(thingA), Diagnostics: []wire.Diagnostic{{}}}}, []string{"error: ", "gave no reason", "!item "},
		},
		"credentials are not shown": {
			"  config:\n    auth: {apiToken: hunter2}\n    region: north", answers{"Configure": failure("hunter2 is no good in north", "field auth.apiToken")},
			[]string{"spec.config.auth.apiToken: *** is no good in north", "!apiToken: hunter2"},
		},
		"a Secret's values are not shown": {
			read + "\n" + manage,
			answers{
				"ReadDataSource": object(`{"apiVersion":"v1","kind":"Secret","metadata":{"name":"s"},"data":{"p":"aHVudGVyMg=="}}`),
				"ReadResource":   failure("tried hunter2, aHVudGVyMg==", ""),
			},
			[]string{"tried ***, ***"},
		},

		"empty answer":    {read, nil, []string{`spec.read[0]: provider "test" gave an answer that is empty`}},
		"not JSON":        {read, answers{"ReadDataSource": object("kind: Thing")}, []string{"is not JSON"}},
		"null":            {read, answers{"ReadDataSource": object("null")}, []string{"is null"}},
		"no name":         {read, answers{"ReadDataSource": object(`{"kind":"Thing"}`)}, []string{"is not an object with a kind and a metadata.name"}},
		"list of nothing": {"  list: [{type: things}]", answers{"ListDataSource": object(thingA)}, []string{"has no list of items"}},
		"list of numbers": {"  list: [{type: things}]", answers{"ListDataSource": object("[1]")}, []string{"is not an object"}},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, transcript(t, listFor(t, test.spec), test.answers), test.want...)
		})
	}
}

func TestMistakesAreFoundBeforeTheProviderIsConfigured(t *testing.T) {
	for spec, want := range map[string]string{
		"  read:\n  - type: thing\n    objet: {}":                "p.yaml:7:5: error: Provider \"test\": spec.read[0].objet: unknown field",
		"  dryRun: false":                                        `unknown field "dryRun"`,
		"  timeout: 5":                                           "p.yaml:5:12: error: Provider \"test\": spec.timeout: expected a time",
		"  config: [a]":                                          "spec.config: expected a map",
		"  config: {a: .nan}":                                    "spec.config",
		"  command: go run .":                                    "spec.command: expected a list",
		"  read: [{object: {}}]":                                 "has no type",
		"  read: [{type: thing}]":                                "has no object",
		"  read: [{type: thing, object: a}]":                     "object: expected a map",
		"  read: [{type: thing, object: {}, state: absent}]":     "only an entry of manage",
		"  read: [{type: thing, object: {}, labelSelector: {}}]": "only an entry of list",
		"  read: [{type: thing, object: {}, scope: Galaxy}]":     "expected Namespace or Cluster",
		"  read: [{type: thinq, object: {}}]":                    "did you mean `thing`?",
		"  manage: [{type: other, object: {}}]":                  "it can manage gadget, thing",
		"  manage: [{type: thing, object: {}, state: gone}]":     "expected present or absent",
		"  list: [{type: things, as: a}]":                        "cannot share one name",
		"  list: [{type: things, labelSelector: {matchExpressions: [{key: a, operator: Is}]}}]": "not a valid label selector operator",
	} {
		expect(t, transcript(t, listFor(t, spec), nil), want, "!call ")
	}
}

func TestOnlyTheListEndsTheDryRun(t *testing.T) {
	a := answers{"ReadResource": failure("not found", ""), "Create": object(thingA)}
	list := listFor(t, manage)
	list.Config = list.Config.WithAnnotation(krm.AllowChangesAnnotation, "true", diag.Pos{})
	expect(t, transcript(t, list, a), "call Create dryRun=true")

	list = listFor(t, manage)
	list.Annotations[krm.AllowChangesAnnotation] = "true"
	expect(t, transcript(t, list, a), "call Create dryRun=false", `Thing "a" was created`, "!dry run")
}

func TestChangesAreReportedThoughALaterOneFails(t *testing.T) {
	list := listFor(t, "  manage: [{type: thing, object: {}, state: absent}, {type: thing, object: {}}]")
	list.Annotations[krm.AllowChangesAnnotation] = "true"
	expect(t, transcript(t, list, answers{"ReadResource": object(thingA), "Update": failure("full", "")}), "was deleted", "spec.manage[1]: full")
}

func TestItemsPassThroughButForTheConfiguration(t *testing.T) {
	list := listFor(t, read)
	list.Items, _ = resource.Parse(&diag.File{Text: "{kind: Other, metadata: {name: o}}"})
	list.Items = append(list.Items, list.Config.WithAnnotation(resource.LocalConfigAnnotation, "true", diag.Pos{}))
	expect(t, transcript(t, list, answers{"ReadDataSource": object(thingA)}), `item {"kind":"Other"`, `item {"kind":"Thing"`, `!"kind":"Provider"`)
}

func BenchmarkList(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		items := make([]string, size)
		for i := range items {
			items[i] = fmt.Sprintf(`{"kind":"Thing","metadata":{"name":"t%d","labels":{"a":"b"}}}`, i)
		}
		a := answers{"ListDataSource": object("[" + strings.Join(items, ",") + "]")}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				if err := execute(b.Context(), listFor(b, "  list: [{type: things}]"), &canned{answers: a}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
