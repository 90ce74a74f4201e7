package transformers

import (
	"strings"
	"testing"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/internal/tree/treetest"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := (kustomization.Decoder{}).Decode(treetest.Parse(t, text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// mapOf reads one resource a line, as APIVERSION KIND [NAMESPACE/]NAME and then its other fields.
func mapOf(t *testing.T, lines string) *resmap.ResMap {
	t.Helper()
	m := &resmap.ResMap{}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.SplitN(strings.TrimSpace(line)+" ", " ", 4)
		r := resource.Unchecked(treetest.Parse(t, "{"+words[3]+"}")).WithString(words[0], diag.Pos{}, "apiVersion").WithString(words[1], diag.Pos{}, "kind")
		namespace, name, found := strings.Cut(words[2], "/")
		if found {
			r = r.WithString(namespace, diag.Pos{}, "metadata", "namespace")
		} else {
			name = namespace
		}
		if err := m.Append(r.WithString(name, diag.Pos{}, "metadata", "name")); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

func encoded(m *resmap.ResMap) string {
	var lines []string
	for _, r := range m.All() {
		lines = append(lines, treetest.JSON(r.Root()))
	}
	return strings.Join(lines, "\n")
}

// expect transforms input. Want is resources, or a part of the only error or warning.
func expect(t *testing.T, input, want string, steps ...resmap.Transformer) {
	t.Helper()
	base := mapOf(t, input)
	m := base.Clone()
	var log diag.Log
	for _, step := range steps {
		log.Add(diag.From(step.Transform(t.Context(), m, &log))...)
	}
	severity, part, _ := strings.Cut(want, ": ")
	switch found := log.List(); {
	case severity == "error" || severity == "warning":
		if len(found) != 1 || string(found[0].Severity) != severity || !strings.Contains(found.Error(), part) {
			t.Errorf("got  %v\nwant %s", found, want)
		}
	case len(found) > 0 || encoded(m) != encoded(mapOf(t, want)):
		t.Errorf("got:\n%s\n%v\nwant:\n%s", encoded(m), found, encoded(mapOf(t, want)))
	}
	if encoded(base) != encoded(mapOf(t, input)) {
		t.Errorf("the base was changed:\n%s", encoded(base))
	}
}

func text(value string) *resource.Node  { return kustomization.Source{}.String(value) }
func defaults(use fieldspec.Use) Fields { return fieldspec.Defaults().Specs[use] }
func prefix(value string) Affix {
	return Affix{Text: text(value), Fields: defaults(fieldspec.NamePrefix)}
}
func moveToNew() Namespace {
	return Namespace{Name: text("new"), Fields: defaults(fieldspec.Namespace)}
}
func references() References { return References{Known: fieldspec.Defaults().References} }

func TestAffix(t *testing.T) {
	expect(t, "v1 Pod a\nv1 Namespace a\nx/v1 CustomResourceDefinition a", "v1 Pod p-a-s\nv1 Namespace a\nx/v1 CustomResourceDefinition a",
		prefix("p-"), Affix{Text: text("-s"), Suffix: true, Fields: defaults(fieldspec.NameSuffix)})
}

func TestNamespace(t *testing.T) {
	const binding = "rbac.authorization.k8s.io/v1 ClusterRoleBinding b subjects: "
	expect(t, "v1 Pod old/a\nv1 Namespace old\nv1 Node a\nx/v1 Unknown a", "v1 Pod new/a\nv1 Namespace new\nv1 Node a\nx/v1 Unknown new/a", moveToNew())
	expect(t, binding+"[{name: default}, {name: other}]", binding+"[{name: default, namespace: new}, {name: other}]", moveToNew())
	expect(t, "v1 Pod old/a\nv1 Pod b", "v1 Pod old/a\nv1 Pod new/b", Namespace{Name: text("new"), UnsetOnly: true})
	expect(t, "v1 Pod x/a\nv1 Pod z/a", "error: makes them the same", moveToNew())
}

func TestReferences(t *testing.T) {
	const pod, binding = "v1 Pod ", "rbac.authorization.k8s.io/v1 RoleBinding "
	expect(t, "v1 Secret a\n"+pod+"p spec: {volumes: [{secret: {secretName: a}}, {configMap: {name: a}}, {csi: {nodePublishSecretRef: {name: a}}}]}",
		"v1 Secret x-a\n"+pod+"x-p spec: {volumes: [{secret: {secretName: x-a}}, {configMap: {name: a}}, {csi: {nodePublishSecretRef: {name: x-a}}}]}",
		prefix("x-"), references())
	expect(t, "v1 ServiceAccount other/a\n"+pod+"p spec: {serviceAccountName: a}", "v1 ServiceAccount other/x-a\n"+pod+"x-p spec: {serviceAccountName: a}",
		prefix("x-"), references())
	expect(t, "v1 ServiceAccount old/a\n"+binding+"old/b subjects: [{kind: ServiceAccount, name: a, namespace: old}, {kind: User, name: a}]",
		"v1 ServiceAccount new/x-a\n"+binding+"new/x-b subjects: [{kind: ServiceAccount, name: x-a, namespace: new}, {kind: User, name: a}]",
		prefix("x-"), moveToNew(), references())
}

func TestCopiesOfABaseKeepToTheirOwnReferences(t *testing.T) {
	var copies []*resmap.ResMap
	for _, name := range []string{"a-", "b-"} {
		m := mapOf(t, "v1 ServiceAccount s\nv1 Pod p spec: {serviceAccountName: s}")
		if err := prefix(name).Transform(t.Context(), m, nil); err != nil {
			t.Fatal(err)
		}
		copies = append(copies, m)
	}
	m, _ := resmap.MergeWithoutOverride(copies...)
	want := mapOf(t, "v1 ServiceAccount a-s\nv1 Pod a-p spec: {serviceAccountName: a-s}\nv1 ServiceAccount b-s\nv1 Pod b-p spec: {serviceAccountName: b-s}")
	if err := references().Transform(t.Context(), m, nil); err != nil || encoded(m) != encoded(want) {
		t.Errorf("got %s, %v", encoded(m), err)
	}
}

func TestPairs(t *testing.T) {
	labels := Pairs{Values: treetest.Parse(t, "a: b"), Fields: defaults(fieldspec.CommonLabels)}
	expect(t, "v1 Service s metadata: {labels: {a: old, c: d}}", "v1 Service s metadata: {labels: {a: b, c: d}}, spec: {selector: {a: b}}", labels)
	expect(t, "v1 Service s spec: {selector: [a]}", `error: Service "s": spec.selector: expected a map`, labels)
}

func TestImages(t *testing.T) {
	for _, c := range [][3]string{
		{"[{name: a, newTag: '2'}]", "a:1@sha256:f", "a:2"},
		{"[{name: a, digest: 'sha256:f'}]", "a:1", "a@sha256:f"},
		{"[{name: a, tagSuffix: -x}]", "a:1", "a:1-x"},
		{"[{name: a, newName: 'host:5000/b'}, {name: 'host:5000/b', newTag: '2'}]", "a:1", "host:5000/b:2"},
	} {
		pod := func(image string) string {
			return "v1 Pod p spec: {containers: [{image: '" + image + "'}, {image: aa}]}"
		}
		expect(t, pod(c[1]), pod(c[2]), Images{Changes: decoded[[]kustomization.Image](t, c[0]), Fields: defaults(fieldspec.Images)})
	}
	expect(t, "v1 Pod p", `warning: no container has the image "a"`, Images{Changes: []kustomization.Image{{Name: "a"}}})
}

func TestReplicas(t *testing.T) {
	scale := Replicas{kustomization.Replica{Name: "web"}, defaults(fieldspec.Replicas)}
	expect(t, "apps/v1 Deployment web\nv1 Service web", "apps/v1 Deployment x-web spec: {replicas: 0}\nv1 Service x-web", prefix("x-"), scale)
	expect(t, "apps/v1 Deployment webs\nv1 Service web", "error: did you mean `webs`?", scale)
}

func TestPatches(t *testing.T) {
	const input = "v1 Secret a\nv1 Pod p spec: {imagePullSecrets: [{name: a}]}"
	const renamed = "v1 Secret b\nv1 Pod p spec: {imagePullSecrets: [{name: b}]}"
	for _, c := range [][3]string{
		{"{}", "{apiVersion: v1, kind: Pod, metadata: {name: p}, $patch: delete}", "v1 Secret a"},
		{"target: {kind: Secret}", "{kind: Any, metadata: {name: b, namespace: b}}", input},
		{"{target: {kind: Secret}, options: {allowNameChange: true}}", "{kind: Any, metadata: {name: b}}", renamed},
		{"target: {kind: Secret}", "[{op: replace, path: /metadata/name, value: b}]", renamed},
		{"target: {name: absent}", "[{op: remove, path: /spec}]", "warning: this patch matches no resource (name absent)"},
		{"{}", "{apiVersion: v2, kind: Pod, metadata: {name: p}}", "error: has the apiVersion v1"},
	} {
		patch, err := NewPatch(decoded[kustomization.Patch](t, c[0]), treetest.Documents(t, c[1]))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, input, c[2], patch, references())
	}
}

func TestReplacements(t *testing.T) {
	const source = "v1 ConfigMap from data: {port: '80', host: 'db:5432'}\n"
	for _, c := range [][4]string{ // the source's field, the target, and a Widget before and after
		{"fieldPath: data.port", "fieldPaths: [a, b]", "a: 1, b: text", "a: 80, b: '80'"},
		{"fieldPath: data.host, options: {delimiter: ':', index: 1}", "fieldPaths: [a], options: {delimiter: /, index: 1}", "a: x/x/x", "a: x/5432/x"},
		{"fieldPath: data", "fieldPaths: [a.b], options: {create: true}", "", "a: {b: {port: '80', host: 'db:5432'}}"},
		{"", "fieldPaths: [a.b]", `a: '{"b":"x"}'`, `a: '{"b":"from"}'`},
		{"", "fieldPaths: [a], reject: [{name: w}]", "a: x", "warning: this replacement matches no resource"},
		{"", "fieldPaths: [a]", "a: 1", "error: this field is an integer, but the source's value is a string"},
		{"", "fieldPaths: [a]", "", "error: there is no field a to replace"},
		{"fieldPath: absent", "fieldPaths: [a]", "a: x", "error: has no value at absent"},
	} {
		replacement, err := NewReplacement(decoded[kustomization.Replacement](t, "{source: {name: from, "+c[0]+"}, targets: [{select: {kind: Widget}, "+c[1]+"}]}"))
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasPrefix(c[3], "a: ") {
			c[3] = source + "x/v1 Widget w " + c[3]
		}
		expect(t, source+"x/v1 Widget w "+c[2], c[3], replacement)
	}
}

func TestVars(t *testing.T) {
	m := mapOf(t, "v1 Service s spec: {ports: [{port: 80}]}\nv1 Pod p spec: {containers: [{args: ['$(NAME):$(PORT)', $(PORT), $$(NAME), $(OTHER), $(]}]}")
	vars := decoded[[]kustomization.Var](t, `
- {name: NAME, objref: {apiVersion: v1, kind: Service, name: s}}
- {name: PORT, objref: {apiVersion: v1, kind: Service, name: s}, fieldref: {fieldPath: "spec.ports[0].port"}}`)
	for _, err := range []error{
		BindVar(m, vars[0]), BindVar(m, vars[1]), prefix("x-").Transform(t.Context(), m, nil),
		Vars{Vars: vars, Fields: defaults(fieldspec.VarReference)}.Transform(t.Context(), m, nil),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	treetest.Expect(t, m.At(1).Root().Get("spec"), nil, "containers: [{args: ['x-s:80', 80, $(NAME), $(OTHER), $(]}]")
}

func TestValueAdd(t *testing.T) {
	expect(t, "x/v1 Widget w path: /a/b", "x/v1 Widget new/w path: /a/new/b, made: {here: new}", ValueAdd{text("new"), []ValueAddTarget{
		{FieldPath: "path", FilePathPosition: 2}, {FieldPath: "made/here"}, {FieldPath: "metadata/namespace"},
	}})
}

func TestSort(t *testing.T) {
	const loaded = "x/v1 ValidatingWebhookConfiguration a\nv1 Pod b\nv1 Pod a\nv1 Pod x/c\nv1 Namespace x"
	for options, want := range map[string]string{
		"order: fifo":   loaded,
		"order: legacy": "v1 Namespace x\nv1 Pod x/c\nv1 Pod a\nv1 Pod b\nx/v1 ValidatingWebhookConfiguration a",
		"order: random": "error: must be legacy or fifo",
		"{order: legacy, legacySortOptions: {orderLast: [Namespace]}}": "x/v1 ValidatingWebhookConfiguration a\nv1 Pod x/c\nv1 Pod a\nv1 Pod b\nv1 Namespace x",
	} {
		expect(t, loaded, want, Sort{decoded[kustomization.SortOptions](t, options)})
	}
}

func TestFinish(t *testing.T) {
	expect(t, `v1 Pod local metadata: {annotations: {config.kubernetes.io/local-config: "true"}}
		v1 Pod p metadata: {annotations: {a: 1.10, config.kubernetes.io/path: x}}, spec: {hostPID: yes}`,
		"v1 Pod p metadata: {annotations: {a: '1.10'}}, spec: {hostPID: true}", Finish{})
}
