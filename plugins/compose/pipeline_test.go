package compose

import (
	"fmt"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

func TestEachStepReplacesDesiredStateAndContext(t *testing.T) {
	f := serve(t, func(r *request) *response {
		if at(r.Input, "forget") == true {
			r = &request{Input: r.Input}
		}
		answer := literal(r)
		answer.Context = object("{from: step}")
		return answer
	})
	got := mustRun(t, newList(t, f.spec()+", context: {from: config, blank: null}", app,
		composition("a", "App", composing("a: "+configMap), "input: {forget: true, resources: {b: "+configMap+"}}", composing("c: "+configMap))))
	expect(t, 2, len(got))
	expect(t, "bc", got[0].Annotation(resourceNameAnnotation)+got[1].Annotation(resourceNameAnnotation))
	expect(t, map[string]any{"from": "config", "blank": nil}, f.requests[0].Context.AsMap())
	expect(t, map[string]any{"from": "step"}, f.requests[1].Context.AsMap())
	expect(t, 1, len(f.requests[1].Desired.Resources))
	if first, second := f.requests[0].Meta.Tag, f.requests[1].Meta.Tag; len(first) != 64 || first == second {
		t.Errorf("the tags are %q and %q", first, second)
	}
}

func TestResults(t *testing.T) {
	results := []*fnv1.Result{
		{Severity: fnv1.Severity_SEVERITY_NORMAL, Message: "a"}, {Severity: fnv1.Severity_SEVERITY_WARNING, Message: "b"}, {Message: "c"},
	}
	f := serve(t, func(*request) *response { return &response{Results: results} })
	list := newList(t, f.spec(), app, composition("a", "App", ""))
	mustRun(t, list)
	expect(t, `info shop: step "s0" of Composition "a": a
warning shop: step "s0" of Composition "a": b
warning shop: step "s0" of Composition "a": c`, said(list))

	f = serve(t, func(*request) *response {
		return &response{Results: []*fnv1.Result{{Severity: fnv1.Severity_SEVERITY_FATAL, Message: "no"}}, Requirements: wanting(byName("x"))}
	})
	mustFail(t, newList(t, f.spec(), app, composition("a", "App", "", "")), `in.yaml:2:1: App "store/shop": step "s0" of Composition "a": no`)
	expect(t, 1, len(f.requests))
}

func TestCredentials(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: ops}, data: {a: b3Blbi1zZXNhbWU=, b: eA==}, stringData: {b: hunter22}}"
	using := composition("a", "App", "credentials: [{name: none, source: None}, {name: login, source: Secret, secretRef: {name: s, namespace: ops}}]")
	f := serve(t, func(r *request) *response {
		data := r.Credentials["login"].GetCredentialData().GetData()
		return &response{Results: []*fnv1.Result{{Severity: fnv1.Severity_SEVERITY_FATAL, Message: fmt.Sprintf("%s and %s fail", data["a"], data["b"])}}}
	})
	mustFail(t, newList(t, f.spec(), app, secret, using), ": [redacted] and [redacted] fail")
	expect(t, 1, len(f.requests[0].Credentials))
	expect(t, map[string][]byte{"a": []byte("open-sesame"), "b": []byte("hunter22")}, f.requests[0].Credentials["login"].GetCredentialData().Data)

	mustFail(t, newList(t, f.spec(), app, using), `spec.pipeline[0].credentials[1].secretRef: the build has no Secret "ops/s"`)
	if got := mustFail(t, newList(t, f.spec(), app, replace(secret, "b3Blbi1zZXNhbWU=", "plain!"), using), "data.a: the value is not base64"); strings.Contains(got, "plain!") {
		t.Error(got)
	}
}

func wanting(selector *fnv1.ResourceSelector) *fnv1.Requirements {
	return &fnv1.Requirements{Resources: map[string]*fnv1.ResourceSelector{"r": selector}}
}

func byName(name string) *fnv1.ResourceSelector {
	return &fnv1.ResourceSelector{ApiVersion: "v1", Kind: "ConfigMap", Match: &fnv1.ResourceSelector_MatchName{MatchName: name}}
}

func TestRequiredResources(t *testing.T) {
	items := []string{app, "{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: env, namespace: stamped}}"}
	for _, metadata := range []string{
		"name: z, namespace: a, labels: {p: q, r: s}", "name: m, namespace: b, labels: {p: q}", "name: k, namespace: a, labels: {p: q}", "name: plain",
	} {
		items = append(items, "{apiVersion: v1, kind: ConfigMap, metadata: {"+metadata+"}}")
	}
	const configMaps = "apiVersion: v1, kind: ConfigMap, "
	for selector, want := range map[string]string{
		configMaps + "name: z, namespace: a":             "z",
		configMaps + "name: z, namespace: b":             "",
		configMaps + "name: plain, namespace: default":   "plain",
		configMaps + "matchLabels: {p: q}":               "k z m",
		configMaps + "matchLabels: {p: q}, namespace: a": "k z",
		configMaps + "matchLabels: {p: q, r: s}":         "z",
		configMaps + "matchLabels: {p: other}":           "",
		configMaps:                                       "k z m plain",
		"apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, name: env": "env",
	} {
		f := serve(t, literal)
		mustRun(t, newList(t, f.spec(), append(items, composition("a", "App", "requirements: {requiredResources: [{requirementName: r, "+selector+"}]}"))...))
		found, present := f.requests[0].RequiredResources["r"]
		var names []string
		for _, item := range found.GetItems() {
			names = append(names, at(item.Resource, "metadata.name").(string))
		}
		if got := strings.Join(names, " "); got != want || !present {
			t.Errorf("%s: got %q, want %q", selector, got, want)
		}
	}
}

func TestRequirementsLoop(t *testing.T) {
	link := func(name, next string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {next: %s}}", name, next)
	}
	follow := func(r *request) *response {
		next := "a"
		for _, item := range r.RequiredResources["r"].GetItems() {
			next = at(item.Resource, "data.next").(string)
		}
		answer := literal(r)
		answer.Requirements, answer.Context = wanting(byName(next)), object("{asked: "+next+"}")
		return answer
	}
	plain := composition("a", "App", composing("x: "+configMap))

	f := serve(t, follow)
	mustRun(t, newList(t, f.spec(), app, plain, link("a", "b"), link("b", "b")))
	expect(t, 3, len(f.requests))
	expect(t, "b", at(f.requests[2].Context, "asked"))
	expect(t, 0, len(f.requests[2].Desired.Resources))

	f = serve(t, follow)
	mustFail(t, newList(t, f.spec(), app, plain, link("a", "b"), link("b", "a")), "still asks for other resources after 6 calls")
	expect(t, 6, len(f.requests))

	f = serve(t, follow)
	mustRun(t, newList(t, f.spec(), app, link("a", "a"),
		composition("a", "App", "requirements: {requiredResources: [{requirementName: r, apiVersion: v1, kind: ConfigMap, name: a}]}")))
	expect(t, 1, len(f.requests))
}

//nolint:staticcheck // the deprecated field is what is tested
func TestExtraResourcesAndSchemas(t *testing.T) {
	f := serve(t, func(*request) *response {
		return &response{Requirements: &fnv1.Requirements{
			ExtraResources: map[string]*fnv1.ResourceSelector{"old": byName("a")},
			Schemas:        map[string]*fnv1.SchemaSelector{"app": {ApiVersion: "example.org/v1", Kind: "App"}, "none": {ApiVersion: "x/v1", Kind: "Y"}},
		}}
	})
	mustRun(t, newList(t, f.spec(), app, appXRD, composition("a", "App", ""), "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"))
	last := f.requests[1]
	expect(t, 1, len(last.ExtraResources["old"].Items))
	expect(t, 2.0, at(last.RequiredSchemas["app"].OpenapiV3, "properties.spec.properties.size.default"))
	expect(t, true, last.RequiredSchemas["none"] != nil && last.RequiredSchemas["none"].OpenapiV3 == nil)
}

func TestFallsBackToV1beta1(t *testing.T) {
	service := fnv1.FunctionRunnerService_ServiceDesc
	service.ServiceName = "apiextensions.fn.proto.v1beta1.FunctionRunnerService"
	items := append(manyApps(3), composition("a", "App", composing("b: "+configMap)))
	expect(t, 3, len(mustRun(t, newList(t, serveAs(t, service, literal).spec(), items...))))

	service.ServiceName = "something.Else"
	mustFail(t, newList(t, serveAs(t, service, literal).spec(), items...), `function "fn" does not serve RunFunction`)
}
