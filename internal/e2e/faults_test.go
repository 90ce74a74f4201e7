package e2e

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/internal/fieldpath"
	"github.com/strake-dev/strake/internal/yamlio"
)

// A faultCase is one input that kustomize gets wrong. docs/differences.md has a row for each kind.
type faultCase struct {
	name          string
	resources     string // the file app.yaml
	kustomization string // all but `resources: [app.yaml]`
	files         map[string]string

	path, want string // a field of the last resource printed, as JSON
	refusal    string // or else a part of the error
}

func (c faultCase) run(t *testing.T) {
	fsys := fstest.MapFS{
		"app.yaml":           {Data: []byte(c.resources)},
		"kustomization.yaml": {Data: []byte("resources: [app.yaml]\n" + c.kustomization)},
	}
	for name, text := range c.files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	result, err := api.Build(t.Context(), ".", api.Options{FS: api.FromFS(fsys)})
	if c.refusal != "" || err != nil {
		if err == nil || c.refusal == "" || !strings.Contains(err.Error(), c.refusal) {
			t.Fatalf("got the error %v, want %q\n%s", err, c.refusal, result.YAML())
		}
		return
	}
	// Read the output back, so that the test sees what kubectl would be given.
	docs, err := yamlio.ParseString("output", string(result.YAML()))
	if err != nil {
		t.Fatal(err)
	}
	value := fieldpath.ParseDotted(c.path).Get(docs[len(docs)-1])
	if value == nil {
		t.Fatalf("there is no %s in\n%s", c.path, result.YAML())
	}
	if got, _ := yamlio.AppendJSON(nil, value); string(got) != c.want {
		t.Errorf("%s\n got: %s\nwant: %s", c.path, got, c.want)
	}
}

func runAll(t *testing.T, cases []faultCase) {
	for _, c := range cases {
		t.Run(c.name, c.run)
	}
}

func object(apiVersion, kind, body string) string {
	return "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {name: app}\n" + body + "\n"
}

func pod(spec string) string       { return object("v1", "Pod", "spec: "+spec) }
func service(ports string) string  { return object("v1", "Service", "spec: {ports: "+ports+"}") }
func configMap(data string) string { return object("v1", "ConfigMap", "data: "+data) }
func widget(spec string) string    { return object("example.com/v1", "Widget", "spec: "+spec) }

func patch(text string) string {
	return "patches:\n- target: {name: app}\n  patch: |\n    " + strings.ReplaceAll(text, "\n", "\n    ") + "\n"
}

func replacement(value, path, options string) string {
	return "replacements:\n- sourceValue: " + value + "\n  targets: [{select: {name: app}, fieldPaths: ['" + path + "'], options: {" + options + "}}]\n"
}

func TestPatchesKeepListEntries(t *testing.T) {
	runAll(t, []faultCase{
		{
			name: "an unrelated patch keeps both protocols", resources: service("[{port: 53, protocol: UDP}, {port: 53}]"),
			kustomization: patch(object("v1", "Service", "spec: {type: NodePort}")),
			path:          "spec.ports", want: `[{"port":53,"protocol":"UDP"},{"port":53}]`,
		}, {
			name: "a port without a protocol is TCP", resources: service("[{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]"),
			kustomization: patch(service("[{port: 53, name: a}]")),
			path:          "spec.ports", want: `[{"port":53,"protocol":"UDP"},{"name":"a","port":53,"protocol":"TCP"}]`,
		}, {
			name: "deleting a port by its default protocol", resources: service("[{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]"),
			kustomization: patch(service("[{port: 53, $patch: delete}]")),
			path:          "spec.ports", want: `[{"port":53,"protocol":"UDP"}]`,
		}, {
			name: "a UDP twin is a new port", resources: service("[{port: 53}]"), kustomization: patch(service("[{port: 53, protocol: UDP}]")),
			path: "spec.ports", want: `[{"port":53,"protocol":"UDP"},{"port":53}]`,
		}, {
			name: "the only port is not TCP", resources: service("[{port: 53, protocol: UDP}]"), kustomization: patch(service("[{port: 53, name: a}]")),
			refusal: "kustomization.yaml:8:20: Service \"app\": spec.ports[0]: this entry needs a protocol",
		}, {
			name: "entries that share a key", resources: pod("{hostAliases: [{ip: a, hostnames: [b]}, {ip: a, hostnames: [c]}]}"),
			kustomization: patch(pod("{hostname: x}")),
			path:          "spec.hostAliases", want: `[{"hostnames":["b"],"ip":"a"},{"hostnames":["c"],"ip":"a"}]`,
		}, {
			name: "a resource's entry without its key", resources: pod("{volumes: [{emptyDir: {}}, {name: a}]}"), kustomization: patch(pod("{volumes: [{name: b}]}")),
			path: "spec.volumes", want: `[{"name":"b"},{"emptyDir":{}},{"name":"a"}]`,
		}, {
			name: "a patch's entry without its key", resources: pod("{containers: [{name: a}]}"), kustomization: patch(pod("{containers: [{image: x}]}")),
			refusal: "spec.containers[0]: this entry has no name",
		}, {
			name: "a repeated variable is still patched", resources: pod("{containers: [{name: a, env: [{name: X, value: a}, {name: X, value: b}]}]}"),
			kustomization: patch(pod("{containers: [{name: a, env: [{name: X, value: c}]}]}")),
			path:          "spec.containers.0.env", want: `[{"name":"X","value":"c"}]`,
		}, {
			name: "a patch that names an entry twice", resources: pod("{containers: [{name: a}]}"),
			kustomization: patch(pod("{containers: [{name: a, image: x}, {name: a, tty: true}]}")),
			path:          "spec.containers", want: `[{"image":"x","name":"a","tty":true}]`,
		}, {
			name: "deleting from a list without keys", resources: widget("{list: [{name: a}, {name: b}]}"),
			kustomization: patch(widget("{list: [{name: a, $patch: delete}]}")), refusal: "this list has no merge key",
		}, {
			name: "a custom schema leaves the built-in kinds", resources: pod("{containers: [{name: a, image: x}]}"),
			kustomization: "openapi: {path: schema.json}\n" + patch(pod("{containers: [{name: a, tty: true}]}")),
			files:         map[string]string{"schema.json": `{"definitions": {}}`},
			path:          "spec.containers", want: `[{"image":"x","name":"a","tty":true}]`,
		}, {
			name: "a CRD gives merge keys", resources: widget("{steps: [{id: a}, {id: b}]}"),
			kustomization: "crds: [crd.yaml]\n" + patch(widget("{steps: [{id: c}, {id: b, x: 1}]}")),
			files: map[string]string{"crd.yaml": object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `spec:
  {group: example.com, names: {kind: Widget}, versions: [{name: v1, schema: {openAPIV3Schema: {properties: {spec: {properties:
    {steps: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id]}}}}}}}]}`)},
			path: "spec.steps", want: `[{"id":"a"},{"id":"b","x":1},{"id":"c"}]`,
		},
	})
}

func TestInstructionsTakeEffect(t *testing.T) {
	two := pod("{containers: [{name: a, image: x}, {name: b}]}")
	runAll(t, []faultCase{
		{
			name: "replacing one entry", resources: two, kustomization: patch(pod("{containers: [{name: a, tty: true, $patch: replace}]}")),
			path: "spec.containers", want: `[{"name":"a","tty":true},{"name":"b"}]`,
		}, {
			name: "replacing a whole object", resources: configMap("{a: b}"), kustomization: patch(configMap("{c: d}") + "$patch: replace"),
			path: "data", want: `{"c":"d"}`,
		}, {
			name: "retainKeys", resources: widget("{a: 1, b: 2}"), kustomization: patch(widget("{$retainKeys: [a, c], c: 3}")),
			path: "spec", want: `{"a":1,"c":3}`,
		}, {
			name: "setElementOrder", resources: two, kustomization: patch(pod("{$setElementOrder/containers: [{name: b}, {name: a}]}")),
			path: "spec", want: `{"containers":[{"name":"b"},{"image":"x","name":"a"}]}`,
		}, {
			name: "deleteFromPrimitiveList", resources: widget("{list: [a, b]}"), kustomization: patch(widget("{$deleteFromPrimitiveList/list: [a]}")),
			path: "spec", want: `{"list":["b"]}`,
		}, {
			name: "a null label deletes", resources: "kind: A\nmetadata: {name: app, labels: {a: b, c: d}}",
			kustomization: patch("kind: A\nmetadata: {name: app, labels: {a: null}}"), path: "metadata.labels", want: `{"c":"d"}`,
		}, {
			name: "each document of a JSON patch", resources: configMap("{}"),
			kustomization: patch("[{op: add, path: /data/a, value: b}]\n---\n- {op: add, path: /data/c, value: d}"), path: "data", want: `{"a":"b","c":"d"}`,
		}, {
			name: "a pointer without its slash", resources: widget("{}"), kustomization: patch("- {op: add, path: spec/a, value: 1}"),
			refusal: "the path spec/a must start with a slash",
		}, {
			name: "copying what is not there", resources: widget("{}"), kustomization: patch("- {op: copy, from: /spec/a, path: /spec/b}"),
			refusal: "/spec/a does not exist",
		}, {
			name: "a tag's suffix is added once", resources: pod("{containers: [{name: a, image: 'x:1'}]}"), kustomization: "images: [{name: x, tagSuffix: -slim}]",
			path: "spec.containers.0.image", want: `"x:1-slim"`,
		}, {
			name: "a replacement inside text behind a wildcard", resources: widget(`{list: [{text: "a: old"}]}`),
			kustomization: replacement("new", "spec.list.*.text.a", ""), path: "spec.list.0.text", want: `"a: new"`,
		}, {
			name: "a replacement into a blank field", resources: widget("\n  a:"), kustomization: replacement("new", "spec.a", ""), path: "spec.a", want: `"new"`,
		}, {
			name: "an entry cannot be made from a pattern", resources: two, kustomization: replacement("x", "spec.containers.[name=^c$].image", "create: true"),
			refusal: "[name=^c$] matches no entry",
		}, {
			name: "an unknown field in a replacement file", resources: widget("{}"), kustomization: "replacements: [{path: copy.yaml}]",
			files: map[string]string{"copy.yaml": "sourceValue: x\ntargets: [{select: {}, fieldPath: spec.a}]"}, refusal: "did you mean `fieldPaths`?",
		},
	})
}

func TestValuesKeepTheirTextAndType(t *testing.T) {
	touch := patch("- {op: add, path: /touched, value: true}")
	runAll(t, []faultCase{
		{name: "dates", resources: configMap("{a: 2024-03-05, b: 2024-03-05 10:00:00}"), path: "data", want: `{"a":"2024-03-05","b":"2024-03-05 10:00:00"}`},
		{name: "64 bits", resources: widget("{a: 9007199254740993}"), kustomization: touch, path: "spec.a", want: "9007199254740993"},
		{name: "an annotation's digits", resources: "kind: A\nmetadata: {name: app, annotations: {a: 1.10, b: null}}", kustomization: touch, path: "metadata.annotations", want: `{"a":"1.10","b":""}`},
		{name: "a folded scalar", resources: configMap("\n  a: >\n    one\n      two"), path: "data.a", want: `"one\n  two\n"`},
		{name: "rare characters", resources: configMap(`{a: "\N\x7f"}`), path: "data.a", want: "\"\u0085\x7f\""},
		{name: "keys", resources: configMap(`{80: a, true: b, "<<": c}`), path: "data", want: `{"80":"a","\u003c\u003c":"c","true":"b"}`},
		{name: "a key named on", resources: widget("{}"), kustomization: patch("- {op: add, path: /spec, value: {on: a}}"), path: "spec", want: `{"on":"a"}`},
		{name: "yes in a boolean field", resources: pod("{hostPID: yes, hostname: yes}"), path: "spec", want: `{"hostPID":true,"hostname":"yes"}`},
		{
			name: "an integer over quoted text", resources: service(`[{port: 1, name: "a", targetPort: "http"}]`),
			kustomization: patch(service("[{port: 1, name: 2, targetPort: 3}]")), path: "spec.ports", want: `[{"name":"2","port":1,"targetPort":3}]`,
		},
		{
			name: "replicas over a placeholder", resources: object("apps/v1", "Deployment", `spec: {replicas: "N"}`),
			kustomization: "replicas: [{name: app, count: 2}]", path: "spec.replicas", want: "2",
		},
		{name: "a new label", resources: widget("{}"), kustomization: replacement(`"12"`, "metadata.labels.a", "create: true"), path: "metadata.labels.a", want: `"12"`},
		{name: "a new integer field", resources: pod("{}"), kustomization: replacement(`"12"`, "spec.priority", "create: true"), path: "spec.priority", want: "12"},
		{name: "a new unknown field", resources: widget("{}"), kustomization: replacement(`"1.10"`, "spec.a", "create: true"), path: "spec.a", want: `"1.10"`},
		{name: "a name of digits", resources: "kind: A\nmetadata: {name: 1}", kustomization: `nameSuffix: "2"`, path: "metadata.name", want: `"12"`},
		{
			name: "a label changes where it is aimed", resources: object("v1", "Service", ""),
			kustomization: "commonLabels: {a: old}\n" + replacement("new", "metadata.labels.a", ""), path: "spec.selector.a", want: `"old"`,
		},
		{
			name: "a var in a common label", resources: object("v1", "Service", ""), path: "spec.selector.a", want: `"app"`,
			kustomization: "commonLabels: {a: $(NAME)}\nvars: [{name: NAME, objref: {apiVersion: v1, kind: Service, name: app}}]",
		},
	})
}

func TestInputsAreReadWhole(t *testing.T) {
	const jsonObject = `{"kind": "A", "metadata": {"name": "%s"}, "text": "a\/b \ud83d\ude00"}`
	named := func(name string) string { return strings.Replace(jsonObject, "%s", name, 1) }
	long := strings.Repeat("x", 70_000)
	runAll(t, []faultCase{
		{name: "a stream of JSON", resources: named("a") + named("b"), path: "metadata.name", want: `"b"`},
		{name: "JSON between markers", resources: configMap("{}") + "---\n" + named("b") + "\n---\n", kustomization: "sortOptions: {order: fifo}", path: "text", want: `"a/b 😀"`},
		{name: "a comma in a name", resources: "kind: A\nmetadata: {name: 'a,b'}", kustomization: "namePrefix: x-", path: "metadata.name", want: `"x-a,b"`},
		{
			name: "a long line in an env file", kustomization: "configMapGenerator: [{name: a, envs: [a.env]}]",
			files: map[string]string{"a.env": "A=" + long + "\nB=2"}, path: "data.B", want: `"2"`,
		},
		{
			name: "a file keeps its bytes", kustomization: "configMapGenerator: [{name: a, files: [a]}]",
			files: map[string]string{"a": "\ufeff\tone \r\ntwo"}, path: "data.a", want: "\"\ufeff\\tone \\r\\ntwo\"",
		},
		{name: "a key repeated alike", resources: configMap("{a: b, a: b}"), path: "data", want: `{"a":"b"}`},
		{name: "a key repeated otherwise", resources: configMap("{a: b, a: c}"), refusal: `app.yaml:4:14: the key "a" is repeated`},
		{name: "a field in two spellings", kustomization: "Resources: [other.yaml]", refusal: `the key "Resources" is repeated`},
		{name: "two patches run together", resources: configMap("{}"), kustomization: patch(configMap("{a: b}") + configMap("{c: d}")), refusal: "is a `---` missing"},
		{name: "an anchor inside itself", resources: widget("&a {b: *a}"), refusal: `the anchor "a" contains an alias of itself`},
		{name: "an annotation that is a map", resources: "kind: A\nmetadata: {name: a, annotations: {b: {c: d}}}", refusal: "metadata.annotations.b: expected a string"},
		{name: "subjects that are strings", resources: object("rbac.authorization.k8s.io/v1", "RoleBinding", "subjects: [a]"), refusal: "subjects[0]: expected a map"},
		{name: "a later document's line", resources: configMap("{}") + "---\na:\n\tb: c", refusal: "app.yaml:7:1"},
	})
}

func TestReferencesFollowRenames(t *testing.T) {
	const generated = "secretGenerator: [{name: s}]\nconfigMapGenerator: [{name: s}]\nsortOptions: {order: legacy, legacySortOptions: {orderFirst: [Secret, ConfigMap]}}"
	account := object("v1", "ServiceAccount", "") + "---\n"
	runAll(t, []faultCase{
		{
			name: "a volume's Secret", resources: pod("{volumes: [{csi: {nodePublishSecretRef: {name: s}}}]}"), kustomization: generated,
			path: "spec.volumes.0.csi.nodePublishSecretRef.name", want: `"s-46f8b28mk5"`,
		}, {
			name: "a role's Secret", resources: object("v1", "Role", "rules: [{resources: [secrets], resourceNames: [s]}]"), kustomization: generated,
			path: "rules.0.resourceNames", want: `["s-46f8b28mk5"]`,
		}, {
			name: "a ReplicaSet's account", resources: account + object("apps/v1", "ReplicaSet", "spec: {template: {spec: {serviceAccountName: app}}}"),
			kustomization: "namePrefix: x-", path: "spec.template.spec.serviceAccountName", want: `"x-app"`,
		}, {
			name: "a user is no account", resources: account + object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "subjects: [{kind: User, name: app}]"),
			kustomization: "namePrefix: x-", path: "subjects", want: `[{"kind":"User","name":"app"}]`,
		}, {
			name: "a merge keeps what it does not set", resources: object("v1", "Secret", "type: kubernetes.io/tls\nimmutable: true"),
			kustomization: "secretGenerator: [{name: app, behavior: merge, literals: [a=b]}]", path: "",
			want: `{"apiVersion":"v1","data":{"a":"Yg=="},"immutable":true,"kind":"Secret","metadata":{"name":"app"},"type":"kubernetes.io/tls"}`,
		},
	})
}
