package bench

import (
	"fmt"
	"strings"
)

// A workload writes a tree, whose target is its top, with n of something.
type workload struct {
	name  string
	small int // the large size is ten times this
	tree  func(n int) map[string]string
	flags []string // if not nil, only commands are timed
	tool  string   // a program that it needs
}

func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

const app = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app#
  labels: {team: t#}
spec:
  template:
    spec:
      containers:
      - name: main
        image: example.com/app#:1
        args: ["--peer=$(VAR#)"]
        envFrom: [{configMapRef: {name: settings#}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings#}
data: {key: value#}
`

// overApps is a kustomization over n applications, with a field that has an entry for each.
func overApps(field, entry string) func(int) map[string]string {
	return func(n int) map[string]string {
		return map[string]string{"apps.yaml": repeat(n, app), "kustomization.yaml": "resources: [apps.yaml]\n" + field + "\n" + repeat(n, entry)}
	}
}

// patched is one object with n of something, and a patch that changes each.
func patched(header, entry, patchEntry string) func(int) map[string]string {
	return func(n int) map[string]string {
		return map[string]string{
			"object.yaml": header + repeat(n, entry), "patch.yaml": header + repeat(n, patchEntry),
			"kustomization.yaml": "resources: [object.yaml]\npatches: [{path: patch.yaml}]\n",
		}
	}
}

// copies is one base included n times, each under its own namespace or prefix.
func copies(rename string) func(int) map[string]string {
	return func(n int) map[string]string {
		files := map[string]string{
			"base/apps.yaml": repeat(2, app), "base/kustomization.yaml": "resources: [apps.yaml]\n",
			"kustomization.yaml": "resources:\n" + repeat(n, "- copy#\n"),
		}
		for i := range n {
			files[fmt.Sprintf("copy%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../base]\n%s: c%d\n", rename, i)
		}
		return files
	}
}

const scale = "  patch: '- {op: add, path: /spec/replicas, value: 2}'\n"

const poolCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  names: {kind: Pool, plural: pools}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties: {min: {type: integer}, max: {type: integer}}
            x-kubernetes-validations: [{rule: self.min <= self.max}]
`

const sedFunction = `---
apiVersion: example.com/v1
kind: Sed
metadata:
  name: f#
  annotations:
    config.kubernetes.io/function: "exec: {path: sed, args: ['s/key: value/&x/']}"
`

var workloads = []workload{
	{name: "resources", small: 300, tree: overApps("namespace: prod\nnamePrefix: p-\ncommonLabels: {a: b}", "")},
	{name: "merge-patches", small: 300, tree: overApps("patches:", "- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: app#}, spec: {replicas: 2}}'\n")},
	{name: "json-patches", small: 300, tree: overApps("patches:", "- target: {kind: Deployment, name: app#}\n"+scale)},
	{name: "label-selectors", small: 300, tree: overApps("patches:", "- target: {labelSelector: team=t#}\n"+scale)},
	{name: "pattern-selectors", small: 300, tree: overApps("patches:", "- target: {kind: Deployment, name: 'app#(-.*)?'}\n"+scale)},
	{name: "replacements", small: 300, tree: overApps("replacements:",
		"- source: {name: settings#, fieldPath: data.key}\n  targets: [{select: {name: app#}, fieldPaths: [metadata.labels.team]}]\n")},
	{name: "vars", small: 300, tree: overApps("vars:", "- {name: VAR#, objref: {apiVersion: v1, kind: ConfigMap, name: settings#}}\n")},
	{name: "images", small: 300, tree: overApps("images:", "- {name: example.com/app#, newTag: v2}\n")},
	{name: "replicas", small: 300, tree: overApps("replicas:", "- {name: app#, count: 2}\n")},
	{name: "generators", small: 300, tree: overApps("configMapGenerator:", "- {name: settings#, behavior: merge, literals: [a=b]}\n")},
	{name: "build-metadata", small: 300, tree: overApps("namespace: prod\nbuildMetadata: [originAnnotations, transformerAnnotations, managedByLabel]", "")},
	{name: "output-folder", small: 300, tree: overApps("", ""), flags: []string{"-o", outputFolder}},
	{name: "copies-by-namespace", small: 150, tree: copies("namespace")},
	{name: "copies-by-prefix", small: 150, tree: copies("namePrefix")},
	{name: "map-keys", small: 2000, tree: patched("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n", "  key#: old\n", "  key#: new\n")},
	{name: "list-entries", small: 1000, tree: patched(
		"apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  volumes:\n", "  - {name: v#}\n", "  - {name: v#, emptyDir: {}}\n")},
	{name: "components", small: 100, tree: func(n int) map[string]string {
		files := overApps("components:", "- c#\n")(n)
		for i := range n {
			files[fmt.Sprintf("c%d/kustomization.yaml", i)] = fmt.Sprintf("kind: Component\npatches:\n- target: {kind: Deployment, name: app%d}\n%s", i, scale)
		}
		return files
	}},
	{name: "image-transformers", small: 300, tree: overApps("transformers:",
		"- '{apiVersion: builtin, kind: ImageTagTransformer, metadata: {name: t#}, imageTag: {name: example.com/app#, newTag: v2}}'\n")},
	{name: "overlays", small: 30, tree: func(n int) map[string]string {
		files := map[string]string{"kustomization.yaml": "resources: [l0]\n"}
		for i := range n {
			files[fmt.Sprintf("l%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../l%d]\ncommonAnnotations: {layer: l%d}\n", i+1, i)
		}
		files[fmt.Sprintf("l%d/kustomization.yaml", n)], files[fmt.Sprintf("l%d/apps.yaml", n)] = "resources: [apps.yaml]\n", repeat(50, app)
		return files
	}},
	{name: "validated-resources", small: 600, flags: []string{}, tree: func(n int) map[string]string {
		return map[string]string{
			"all.yaml":           poolCRD + repeat(n, "---\napiVersion: example.com/v1\nkind: Pool\nmetadata: {name: p#}\nspec: {min: 0, max: #}\n"),
			"kustomization.yaml": "resources: [all.yaml]\n",
		}
	}},
	{name: "five-functions", small: 100, tool: "sed", flags: []string{"--enable-alpha-plugins", "--enable-exec"}, tree: func(n int) map[string]string {
		return map[string]string{
			"apps.yaml": repeat(n, app), "functions.yaml": repeat(5, sedFunction),
			"kustomization.yaml": "resources: [apps.yaml]\ntransformers: [functions.yaml]\n",
		}
	}},
	{name: "charts", small: 2, tool: "helm", flags: []string{"--enable-helm"}, tree: func(n int) map[string]string {
		return map[string]string{
			"charts/app/Chart.yaml":         "{apiVersion: v2, name: app, version: 1.0.0}",
			"charts/app/values.yaml":        "{}",
			"charts/app/templates/app.yaml": strings.ReplaceAll(app, "#", "-{{ .Release.Name }}"),
			"kustomization.yaml":            "helmCharts:\n" + repeat(n, "- {name: app, releaseName: r#}\n"),
		}
	}},
	{name: "generator-file-kB", small: 2000, tree: func(n int) map[string]string {
		return map[string]string{
			"big.txt":            strings.Repeat("a line of a large configuration file, fifty bytes\n", 20*n),
			"kustomization.yaml": "configMapGenerator: [{name: a, files: [big.txt]}]\nsecretGenerator: [{name: a, files: [big.txt]}]\n",
		}
	}},
	{name: "one-file-MB", small: 5, tree: func(n int) map[string]string {
		document := "---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w#}\nspec:\n" +
			repeat(1000, "  field#:\n    description: what this field is for, in a sentence of ordinary length\n    type: string\n")
		return map[string]string{"big.yaml": repeat(10*n, document), "kustomization.yaml": "resources: [big.yaml]\nnamespace: prod\n"}
	}},
}
