package function

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/process"
	"github.com/strake-dev/strake/internal/testenv"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

func parse(t testing.TB, name, text string) []*resource.Resource {
	t.Helper()
	resources, err := resource.Parse(&diag.File{Name: name, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return resources
}

func configWith(t testing.TB, apiVersion, kind, spec string) *resource.Resource {
	t.Helper()
	text := "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata:\n  name: f\n"
	if spec != "" {
		text += "  annotations:\n    config.kubernetes.io/function: |\n      " + spec + "\n"
	}
	return parse(t, "fn.yaml", text)[0]
}

func transform(t testing.TB, o Options, config *resource.Resource, resources ...*resource.Resource) ([]*resource.Resource, error) {
	t.Helper()
	m, err := resmap.New(resources...)
	if err != nil {
		t.Fatal(err)
	}
	transformer, err := o.Transformer(config, t.TempDir())
	if err == nil {
		err = transformer.Transform(t.Context(), m, nil)
	}
	return m.Resources(), err
}

const pod = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  priority: 0x10
  containers:
  - name: app
    image: app:1
    args: [a, b]
`

func TestPositionsAndHistorySurvive(t *testing.T) {
	testenv.Tool(t, "sed")
	before := parse(t, "pod.yaml", pod)[0].Remembered().WithMeta(func(m *resource.Meta) {
		m.Prefixes, m.Vars, m.NeedsHash, m.FromHelm, m.Behavior = []string{"a-", "b-"}, []string{"V"}, true, true, resource.Merge
		m.Origin, m.Transformations = &resource.Origin{Path: "pod.yaml"}, []*resource.Origin{{ConfiguredIn: "k.yaml"}}
	})
	const script = "s/app:1/app:2/; s/^      - a$/      - new/; s/^    - args:/    - {name: first}\\\n&/"
	config := configWith(t, "example.com/v1", "F", fmt.Sprintf("exec: {path: sed, args: [%q]}", script))
	after, err := transform(t, Options{EnablePlugins: true, EnableExec: true}, config, before)
	if err != nil {
		t.Fatal(err)
	}
	for field, want := range map[string]string{
		"metadata.name":              "pod.yaml:4:9",
		"spec.priority":              "pod.yaml:6:13",
		"spec.containers":            "pod.yaml:7:3",
		"spec.containers[0].name":    "fn.yaml:1:1",
		"spec.containers[1].name":    "pod.yaml:8:11",
		"spec.containers[1].image":   "fn.yaml:1:1",
		"spec.containers[1].args[0]": "fn.yaml:1:1",
		"spec.containers[1].args[1]": "pod.yaml:10:15",
	} {
		if at := after[0].Root().Locate(field); !at.Found || at.Pos().String() != want {
			t.Errorf("%s is at %s, want %s", field, at.Pos(), want)
		}
	}
	if diff := cmp.Diff(before.Meta(), after[0].Meta()); diff != "" || after[0].Annotations() != nil {
		t.Errorf("annotations %v, and history\n%s", after[0].Annotations().Keys(), diff)
	}
}

func TestPermissions(t *testing.T) {
	plugins, companion := Options{EnablePlugins: true}, Options{Companion: true}
	const other, own = "example.com/v1", krm.OwnAPIVersion
	for _, test := range []struct {
		options                      Options
		apiVersion, kind, spec, want string
	}{
		{Options{}, other, "F", "", "pass --enable-alpha-plugins)"},
		{Options{}, other, "F", "container: {image: i}", "pass --enable-alpha-plugins)"},
		{Options{EnableExec: true}, other, "F", "exec: {path: p}", "pass --enable-alpha-plugins --enable-exec"},
		{plugins, other, "F", "exec: {path: p}", "fn.yaml:7:20: F \"f\": exec functions are disabled"},
		{plugins, other, "F", "container: {image: i}", ""},
		{plugins, other, "F", "contaner: {image: i}", "did you mean `container`?"},
		{plugins, other, "F", "exec: {}", "names no function"},
		{Options{}, own, "Validate", "", "InProcess"},
		{companion, own, "Validate", "", ""},
		{companion, own, "PruneSchemas", "exec: {path: strake-fn}", ""},
		{companion, own, "Validat", "", "did you mean `Validate`?"},
		{companion, own, "Validate", "exec: {path: ./strake-fn}", "--enable-exec"},
		{companion, own, "Validate", "exec: {path: strake-fn, envs: [A=b]}", "--enable-exec"},
		{companion, other, "Validate", "exec: {path: strake-fn}", "--enable-exec"},
		{companion, own, "Provider", "", "--enable-alpha-plugins"},
		{companion, own, "Compose", "exec: {path: strake-fn}", "--enable-alpha-plugins"},
		{companion, own, "Build", "", "--enable-alpha-plugins"},
	} {
		_, err := test.options.Generator(configWith(t, test.apiVersion, test.kind, test.spec), t.TempDir())
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %s: got %v, want %q", test.kind, test.spec, err, test.want)
		}
	}
}

func inProcessOptions(config *resource.Resource, fn krm.Function) Options {
	return Options{InProcess: map[resource.Gvk]krm.Function{config.Gvk(): fn}}
}

func TestInProcessFunctionsWinAndGetOnlyTheUsersGrants(t *testing.T) {
	config := configWith(t, krm.OwnAPIVersion, "Provider", "exec: {path: missing}")
	config = config.WithAnnotation(krm.AllowChangesAnnotation, "true", config.Pos())
	var grants map[string]string
	options := inProcessOptions(config, func(_ context.Context, list *krm.List) error {
		grants, list.Items[0] = list.Annotations, list.Items[0].WithString("x", list.Config.Pos(), "spec", "nodeName")
		return nil
	})
	after, err := transform(t, options, config, parse(t, "pod.yaml", pod)...)
	if err != nil || after[0].Root().At("spec", "nodeName").Text() != "x" {
		t.Fatalf("the function did not run: %v", err)
	}
	if diff := cmp.Diff(map[string]string{krm.DenyExecAnnotation: "true", krm.DenyNetworkAnnotation: "true"}, grants); diff != "" {
		t.Error(diff)
	}
	options.AllowChanges, options.EnableExec, options.Network = true, true, true
	_, _ = transform(t, options, config, after...)
	if diff := cmp.Diff(map[string]string{krm.AllowChangesAnnotation: "true"}, grants); diff != "" {
		t.Error(diff)
	}
}

func TestInProcessFunctionsCannotHangOrCrashABuild(t *testing.T) {
	config := configWith(t, "example.com/v1", "F", "")
	options := inProcessOptions(config, func(ctx context.Context, _ *krm.List) error { <-ctx.Done(); return ctx.Err() })
	options.Timeout = time.Millisecond
	if _, err := transform(t, options, config); !errors.Is(err, process.ErrTimeLimit) {
		t.Errorf("got %v", err)
	}
	options = inProcessOptions(config, func(context.Context, *krm.List) error { panic("oops") })
	if _, err := transform(t, options, config); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}

func TestSpecMatchesKyaml(t *testing.T) {
	if diff := cmp.Diff(jsonFields(reflect.TypeFor[runtimeutil.FunctionSpec]()), jsonFields(reflect.TypeFor[spec]())); diff != "" {
		t.Error(diff)
	}
}

func jsonFields(t reflect.Type) []string {
	switch t.Kind() {
	case reflect.Slice:
		return append(jsonFields(t.Elem()), "list")
	case reflect.Struct:
		var fields []string
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				for _, inner := range jsonFields(field.Type) {
					fields = append(fields, name+" "+inner)
				}
			}
		}
		slices.Sort(fields)
		return fields
	default:
		return []string{t.Kind().String()}
	}
}

func TestSplitWords(t *testing.T) {
	for line, want := range map[string][]string{
		` a  b `:             {"a", "b"},
		`"a b"'c\'d e\ f ""`: {`a bc\d`, "e f"},
		`"a\"#" b#c d`:       {`a"#`, "b"},
		`$HOME *\`:           {"$HOME", "*"},
		`"open`:              nil,
	} {
		if got, err := splitWords(line); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s: got %q and %v", line, got, err)
		}
	}
}

func TestPiecesParseAsTheWhole(t *testing.T) {
	const head, tail = "kind: ResourceList\nitems:\n", "results:\n- message: m\n"
	filler := strings.Repeat("- kind: K\n  text: |+\n    - a\n\n# comment\n  list:\n  - b\n", 1000)
	for name, test := range map[string]struct {
		text     string
		inPieces bool
	}{
		"usual":                 {head + filler + tail, true},
		"kind last":             {"apiVersion: v1\nitems:\n" + filler + "kind: ResourceList", true},
		"alias across pieces":   {head + "- &a {kind: K}\n" + filler + "- *a\n", false},
		"alias after the items": {head + "- &a {kind: K}\n" + filler + "functionConfig: *a\n", false},
		"string across pieces":  {head + "- a: '\n" + filler + "  '\n", false},
		"more documents":        {head + filler + "---\nkind: K\n", false},
		"another kind":          {"kind: Basket\nitems:\n" + filler, false},
	} {
		whole, err := yamlio.ParseString(name, test.text)
		if err != nil {
			t.Fatal(err)
		}
		if docs, ok := parseInPieces(test.text, diag.Pos{}); ok != test.inPieces || ok && !slices.EqualFunc(docs, whole, tree.Equal) {
			t.Errorf("%s: parsed in pieces: %v", name, ok)
		}
	}
}

func BenchmarkChain(b *testing.B) {
	testenv.Tool(b, "sed")
	const functions = 5
	for _, size := range []int{10, 1000, 4000} {
		var text strings.Builder
		for i := range size {
			fmt.Fprintf(&text, "---\n%s", strings.Replace(pod, "web", fmt.Sprint("web-", i), 1))
		}
		pods := parse(b, "pods.yaml", text.String())
		config := configWith(b, "example.com/v1", "F", "exec: {path: sed, args: ['s/image: app/&x/']}")
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				resources := pods
				for range functions {
					var err error
					if resources, err = transform(b, Options{EnablePlugins: true, EnableExec: true}, config, resources...); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
