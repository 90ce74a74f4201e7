package kubernetes

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/testenv"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

func run(t *testing.T, dir, config, spec string) ([]*resource.Resource, error) {
	t.Helper()
	configs, err := resource.Parse(&diag.File{
		Name: "p.yaml",
		Text: "kind: Provider\nmetadata: {name: kubernetes}\nspec:\n  config: {" + config + "}\n  " + spec,
	})
	if err != nil {
		t.Fatal(err)
	}
	list := &krm.List{Config: configs[0], Annotations: map[string]string{krm.AllowChangesAnnotation: "true"}}
	err = New(dir).Run(t.Context(), list)
	return list.Items, err
}

// bundleTree feeds an object from the cluster's object of the same name.
const bundleTree = `
-- kustomization.yaml --
resources: [ca.yaml]
transformers: [cluster.yaml]
-- ca.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: ca, namespace: a}
data: {trust: none}
-- cluster.yaml --
apiVersion: strake.dev/v1alpha1
kind: Provider
metadata:
  name: kubernetes
  annotations:
    config.kubernetes.io/function: "exec: {path: strake-fn}"
spec:
  config: {kubeconfig: %q}
  read:
  - type: kubernetes_manifest
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: ca, namespace: a}}
    as: cluster-ca
---
apiVersion: builtin
kind: ReplacementTransformer
metadata: {name: copy}
replacements:
- source: {kind: ConfigMap, name: cluster-ca, fieldPath: "data.[ca.crt]"}
  targets:
  - select: {name: ca}
    fieldPaths: [data.trust]
`

func TestAgainstAPIServer(t *testing.T) {
	server := testenv.Cluster(t)
	dir, file := filepath.Split(server.Kubeconfig)
	config := "kubeconfig: " + file
	type object = map[string]any
	configMap := func(namespace, name string, labels object) {
		server.MustDo(t, http.MethodPost, "/api/v1/namespaces/"+namespace+"/configmaps",
			object{"metadata": object{"name": name, "labels": labels}, "data": object{"ca.crt": "bundle of " + name}})
	}
	for _, name := range []string{"a", "b", "many"} {
		server.MustDo(t, http.MethodPost, "/api/v1/namespaces", object{"metadata": object{"name": name}})
	}
	configMap("a", "ca", object{"trust": "yes"})
	configMap("a", "other", nil)
	configMap("b", "ca", object{"trust": "yes"})
	service := server.MustDo(t, http.MethodPost, "/api/v1/namespaces/a/services",
		object{"metadata": object{"name": "lb"}, "spec": object{"type": "LoadBalancer", "ports": []object{{"port": 443}}}})
	service["status"] = object{"loadBalancer": object{"ingress": []object{{"hostname": "lb.example.com"}}}}
	server.MustDo(t, http.MethodPut, "/api/v1/namespaces/a/services/lb/status", service)

	entry := func(verb, object, more string) string {
		return verb + ": [{type: kubernetes_manifest, object: {" + object + "}" + more + "}]"
	}
	const configMaps = "apiVersion: v1, kind: ConfigMap"

	t.Run("values", func(t *testing.T) {
		for _, test := range []struct{ object, field, want string }{
			{configMaps + ", metadata: {name: ca, namespace: a}", "data[ca.crt]", "bundle of ca"},
			{"apiVersion: v1, kind: Service, metadata: {name: lb, namespace: a}", "status.loadBalancer.ingress[0].hostname", "lb.example.com"},
			{"apiVersion: v1, kind: Namespace, metadata: {name: b}", "status.phase", "Active"},
		} {
			items, err := run(t, dir, config, entry("read", test.object, ""))
			if err != nil || len(items) != 1 {
				t.Fatalf("%s: %v, %v", test.object, items, err)
			}
			if got := items[0].Root().Locate(test.field).Node.Text(); got != test.want || !items[0].IsLocalConfig() {
				t.Errorf("%s: got %q, want %q in a local object", test.field, got, test.want)
			}
		}
	})

	t.Run("emitted", func(t *testing.T) {
		items, err := run(t, dir, config, entry("read", configMaps+", metadata: {name: other, namespace: a}", ", emit: true"))
		if err != nil {
			t.Fatal(err)
		}
		want := `{"apiVersion":"v1","data":{"ca.crt":"bundle of other"},"kind":"ConfigMap","metadata":{"name":"other","namespace":"a"}}`
		if got, _ := items[0].MarshalJSON(); string(got) != want {
			t.Errorf("got %s", got)
		}
	})

	t.Run("outcomes", func(t *testing.T) {
		for spec, want := range map[string]string{
			entry("list", configMaps+", metadata: {namespace: a}", ""):                            `[ConfigMap "a/ca" ConfigMap "a/other"]`,
			entry("list", configMaps, `, labelSelector: {matchLabels: {trust: "yes"}}`):           `[ConfigMap "a/ca" ConfigMap "b/ca"]`,
			entry("list", configMaps+", metadata: {name: other}", ""):                             `[ConfigMap "a/other"]`,
			entry("list", "apiVersion: apps/v1, kind: Deployment", ""):                            `[] <nil>`,
			entry("read", configMaps+", metadata: {name: no, namespace: a}", ""):                  `spec.read[0]: ConfigMap "a/no" not found`,
			entry("read", configMaps+", metadata: {name: ca}", ""):                                "object.metadata.namespace: a ConfigMap has a namespace",
			entry("read", configMaps, ""):                                                         "a read needs a name",
			entry("read", configMaps+", metadata: {name: ../x, namespace: a}", ""):                "invalid resource name",
			entry("list", configMaps+", metadata: {labels: {a: b}}", ""):                          "use the labelSelector",
			entry("list", "apiVersion: v1, kind: Node, metadata: {namespace: a}", ""):             "a Node has no namespace",
			entry("list", "apiVersion: v1, kind: Configmap", ""):                                  "did you mean `ConfigMap`?",
			entry("list", "apiVersion: example.com/v1, kind: Thing", ""):                          "object.apiVersion: the cluster does not serve example.com/v1",
			entry("list", "apiVersion: ../healthz, kind: Thing", ""):                              "object.apiVersion: ",
			entry("manage", configMaps+", metadata: {name: ca, namespace: a}", ", state: absent"): `cannot manage "kubernetes_manifest"`,
		} {
			if items, err := run(t, dir, config, spec); !strings.Contains(fmt.Sprint(items, err), want) {
				t.Errorf("%s: got %v, %v; want %s", spec, items, err, want)
			}
		}
	})

	t.Run("configuration", func(t *testing.T) {
		for config, want := range map[string]string{
			config + ", context: elsewhere": `context "elsewhere" does not exist`,
			config + ", contxt: elsewhere":  "spec.config.contxt: unknown field",
			"kubeconfig: absent":            "spec.config: ",
		} {
			if _, err := run(t, dir, config, entry("list", configMaps, "")); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", config, err, want)
			}
		}
	})

	t.Run("in a build", func(t *testing.T) { testBuild(t, server.Kubeconfig) })

	t.Run("pages", func(t *testing.T) {
		for i := range pageSize + 1 {
			configMap("many", fmt.Sprint("c", i), nil)
		}
		if items, err := run(t, dir, config, entry("list", configMaps+", metadata: {namespace: many}", "")); len(items) != pageSize+1 {
			t.Errorf("got %d objects, and %v", len(items), err)
		}
	})
}

func testBuild(t *testing.T, kubeconfig string) {
	tree := testenv.Tree(t, fmt.Sprintf(bundleTree, kubeconfig))
	t.Setenv("PATH", testenv.Binaries(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, program := range []string{testenv.Strake(t), testenv.Tool(t, "kustomize")} {
		got := testenv.Run(t, tree, program, "build", "--enable-alpha-plugins", "--enable-exec").MustSucceed(t)
		if want := "apiVersion: v1\ndata:\n  trust: bundle of ca\nkind: ConfigMap\nmetadata:\n  name: ca\n  namespace: a\n"; got != want {
			t.Errorf("%s printed:\n%s", program, got)
		}
	}
}
