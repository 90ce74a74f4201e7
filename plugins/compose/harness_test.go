package compose

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

type (
	request  = fnv1.RunFunctionRequest
	response = fnv1.RunFunctionResponse
)

// A fake is a function on loopback that records what it is asked.
type fake struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
	answer   func(*request) *response
	address  string
	mu       sync.Mutex
	requests []*request
}

func (f *fake) RunFunction(_ context.Context, r *request) (*response, error) {
	f.mu.Lock()
	f.requests = append(f.requests, r)
	f.mu.Unlock()
	return f.answer(r), nil
}

func serve(t testing.TB, answer func(*request) *response) *fake {
	return serveAs(t, fnv1.FunctionRunnerService_ServiceDesc, answer)
}

func serveAs(t testing.TB, service grpc.ServiceDesc, answer func(*request) *response) *fake {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	f, server := &fake{answer: answer, address: listener.Addr().String()}, grpc.NewServer()
	server.RegisterService(&service, f)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return f
}

// spec is the part of a Compose object's spec that makes f the function fn.
func (f *fake) spec() string {
	return fmt.Sprintf("functions: [{name: fn, endpoint: %q}]", f.address)
}

// literal answers with the resources under its input's key "resources", added to those so far.
func literal(r *request) *response {
	desired := &fnv1.State{Composite: r.GetDesired().GetComposite(), Resources: map[string]*fnv1.Resource{}}
	for key, value := range r.GetDesired().GetResources() {
		desired.Resources[key] = value
	}
	for key, value := range r.GetInput().GetFields()["resources"].GetStructValue().GetFields() {
		desired.Resources[key] = &fnv1.Resource{Resource: value.GetStructValue()}
	}
	return &response{Desired: desired, Context: r.GetContext()}
}

func object(text string) *structpb.Struct {
	docs, err := yamlio.ParseString("", text)
	if err != nil {
		panic(err)
	}
	return toStruct(docs[0])
}

// at returns the value at the end of a dotted path, as Go holds JSON.
func at(s *structpb.Struct, path string) any {
	value := structpb.NewStructValue(s)
	for key := range strings.SplitSeq(path, ".") {
		value = value.GetStructValue().GetFields()[key]
	}
	return value.AsInterface()
}

const (
	app       = "{apiVersion: example.org/v1, kind: App, metadata: {name: shop, namespace: store}, spec: {}}"
	configMap = "{apiVersion: v1, kind: ConfigMap}"
	appXRD    = `{apiVersion: apiextensions.crossplane.io/v2, kind: CompositeResourceDefinition, metadata: {name: apps.example.org},
  spec: {group: example.org, names: {kind: App, plural: apps}, versions: [
    {name: v1beta1, served: true, schema: {openAPIV3Schema: {type: object}}},
    {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object, properties: {
      spec: {type: object, properties: {size: {type: integer, minimum: 1, default: 2}}}}}}}]}}`
)

// composition returns a Composition whose steps each run fn, and have the given fields besides.
func composition(name, kind string, steps ...string) string {
	for i, fields := range steps {
		steps[i] = fmt.Sprintf("{step: s%d, functionRef: {name: fn}, %s}", i, fields)
	}
	return fmt.Sprintf(`{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: {name: %s, labels: {flavour: %[1]s}},
  spec: {compositeTypeRef: {apiVersion: example.org/v1, kind: %s}, pipeline: [%s]}}`, name, kind, strings.Join(steps, ", "))
}

// composing returns the fields of a step with which [literal] composes resources.
func composing(resources string) string { return "input: {resources: {" + resources + "}}" }

func replace(text, old, new string) string {
	if !strings.Contains(text, old) {
		panic(old + " is not in " + text)
	}
	return strings.Replace(text, old, new, 1)
}

func manyApps(n int) []string {
	apps := make([]string, n)
	for i := range apps {
		apps[i] = replace(app, "shop", fmt.Sprint("shop", i))
	}
	return apps
}

func newList(t testing.TB, spec string, items ...string) *krm.List {
	t.Helper()
	parse := func(name, text string) []*resource.Resource {
		objects, err := resource.Parse(&diag.File{Name: name, Text: text})
		if err != nil {
			t.Fatal(err)
		}
		return objects
	}
	return &krm.List{
		Config: parse("compose.yaml", "apiVersion: strake.dev/v1alpha1\nkind: Compose\nmetadata: {name: c}\nspec: {"+spec+"}")[0],
		Items:  parse("in.yaml", "---\n"+strings.Join(items, "\n---\n")),
	}
}

// mustRun returns the composed resources.
func mustRun(t testing.TB, list *krm.List) (composed []*resource.Resource) {
	t.Helper()
	if err := Run(t.Context(), list); err != nil {
		t.Fatal(err)
	}
	for _, r := range list.Items {
		if r.Annotation(resourceNameAnnotation) != "" {
			composed = append(composed, r)
		}
	}
	return composed
}

// mustFail wants exactly one error, which holds each of the fragments.
func mustFail(t testing.TB, list *krm.List, fragments ...string) string {
	t.Helper()
	before := len(list.Items)
	errs := diag.From(Run(t.Context(), list))
	if len(errs) != 1 || len(list.Items) != before {
		t.Fatalf("got %d items of %d, and the errors:\n%v", len(list.Items), before, errs)
	}
	for _, fragment := range fragments {
		if !strings.Contains(errs.Error(), fragment) {
			t.Errorf("got %v, want %s", errs, fragment)
		}
	}
	return errs.Error()
}

func said(list *krm.List) string {
	var lines []string
	for _, result := range list.Results {
		lines = append(lines, fmt.Sprintf("%s %s: %s", result.Severity, result.ResourceRef.Name, result.Message))
	}
	return strings.Join(lines, "\n")
}

func asYAML(t testing.TB, objects ...*resource.Resource) string {
	t.Helper()
	var docs []string
	for _, r := range objects {
		text, err := r.AsYAML()
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, string(text))
	}
	return strings.Join(docs, "---\n")
}
