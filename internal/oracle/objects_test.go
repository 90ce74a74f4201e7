package oracle

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The generator stays clear of the inputs that docs/differences.md lists. It
// draws names from small sets, so that references and collisions are common.

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// An object is what later layers know of a resource.
type object struct{ apiVersion, kind, name, namespace string }

func (o object) header() string {
	text := fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n", o.apiVersion, o.kind, o.name)
	if o.namespace != "" {
		text += "  namespace: " + o.namespace + "\n"
	}
	return text
}

func (o object) hasPods() bool { return o.kind == "Deployment" || o.kind == "StatefulSet" }

var kinds = []object{
	{apiVersion: "apps/v1", kind: "Deployment"}, {apiVersion: "apps/v1", kind: "Deployment"}, {apiVersion: "apps/v1", kind: "StatefulSet"},
	{apiVersion: "batch/v1", kind: "CronJob"}, {apiVersion: "v1", kind: "Pod"}, {apiVersion: "v1", kind: "Service"},
	{apiVersion: "v1", kind: "ConfigMap"}, {apiVersion: "v1", kind: "Secret"}, {apiVersion: "v1", kind: "ServiceAccount"},
	{apiVersion: "v1", kind: "Namespace"}, {apiVersion: "v1", kind: "PersistentVolumeClaim"},
	{apiVersion: "rbac.authorization.k8s.io/v1", kind: "Role"}, {apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole"},
	{apiVersion: "rbac.authorization.k8s.io/v1", kind: "RoleBinding"}, {apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRoleBinding"},
	{apiVersion: "networking.k8s.io/v1", kind: "Ingress"}, {apiVersion: "autoscaling/v2", kind: "HorizontalPodAutoscaler"},
	{apiVersion: "admissionregistration.k8s.io/v1", kind: "ValidatingWebhookConfiguration"},
	{apiVersion: "example.com/v1", kind: "Widget"},
}

func (g *generator) name() string      { return pick(g.r, "web", "db", "cache", "default", "web-2") }
func (g *generator) namespace() string { return pick(g.r, "", "", "", "default", "one", "two") }

func (g *generator) image() string {
	return pick(g.r, "nginx", "nginx:1.2", "reg.io:5000/team/app:v1", "busybox@sha256:abc", "app:1@sha256:def", `"nginx-x"`)
}

func (g *generator) scalar() string {
	return pick(g.r, "plain", `"quoted"`, `'5'`, "5", "1.0", "0755", "1e3", "true", "null", "~", "", "a b", `"a: b"`, "$(VAR)", "x$(VAR)$$", `"yes"`, `"é😀"`, "é",
		strings.Repeat("long words ", 12)+"end", `"two\nlines\n"`)
}

func (g *generator) text() string {
	return pick(g.r, "plain", `"5"`, `"true"`, "a.b.c", "$(VAR)-x", `"a b"`, `""`)
}

// sometimes returns text with a chance of one in n.
func (g *generator) sometimes(n int, format string, args ...any) string {
	if g.r.IntN(n) > 0 {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// some returns a random selection of names, in a random order.
func (g *generator) some(names ...string) []string {
	g.r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:g.r.IntN(len(names)+1)]
}

func indent(text string, spaces int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.Repeat(" ", spaces) + line)
	}
	return out.String()
}

// section returns a key with a body, or nothing if the body is empty.
func section(key, body string) string {
	if body == "" {
		return ""
	}
	return key + ":\n" + indent(body, 2)
}

func each(names []string, entry func(name string) string) string {
	var text string
	for _, name := range names {
		text += entry(name)
	}
	return text
}

func (g *generator) manifest(o object) string {
	return o.header() +
		g.sometimes(2, "  labels:\n    app: %s\n    tier: %s\n", g.name(), pick(g.r, "front", `"1"`)) +
		g.sometimes(3, "  annotations:\n    note: %s\n    count: %s\n", g.text(), pick(g.r, "1", "true", `"x"`)) +
		g.finalizers(o) +
		g.body(o)
}

// isData is true of the kinds that a generator may merge into, where kustomize would drop any extra field.
func (o object) isData() bool { return o.kind == "ConfigMap" || o.kind == "Secret" }

func (g *generator) finalizers(o object) string {
	if o.isData() {
		return ""
	}
	return g.sometimes(8, "  finalizers: [%s]\n", strings.Join(g.some("a", "b", "c"), ", "))
}

func (g *generator) body(o object) string {
	switch o.kind {
	case "Deployment", "StatefulSet":
		return "spec:\n" + g.sometimes(2, "  replicas: 1\n") + g.sometimes(3, "  serviceName: %s\n", g.name()) +
			g.sometimes(2, "  selector:\n    matchLabels:\n      app: web\n") +
			g.sometimes(5, "  volumeClaimTemplates:\n  - metadata: {name: data}\n") + "  template:\n    spec:\n" + indent(g.pod(), 6)
	case "CronJob":
		return "spec:\n  jobTemplate:\n    spec:\n      template:\n        spec:\n" + indent(g.pod(), 10)
	case "Pod":
		return section("spec", g.pod())
	case "Service":
		return "spec:\n" + g.sometimes(2, "  selector: {app: web}\n") + "  ports:\n  - {port: 80, protocol: TCP}\n  - {port: 53, protocol: UDP}\n"
	case "ConfigMap":
		return "data:\n  key: " + pick(g.r, "value", "a.b.c", `"7"`) + "\n" +
			"  app.json: '{\"server\": {\"host\": \"old\", \"port\": 1}}'\n  app.yaml: |\n    # note\n    server:\n      host: 'old'\n    list: [a, b]\n"
	case "Secret":
		return "type: Opaque\n" + g.sometimes(2, "data: {key: dmFsdWU=}\n") + g.sometimes(2, "stringData: {plain: text}\n")
	case "Role", "ClusterRole":
		return fmt.Sprintf("rules:\n- resourceNames: [%s]\n  verbs: [get]\n", g.name())
	case "RoleBinding", "ClusterRoleBinding":
		return fmt.Sprintf("roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %s, name: %s}\n", pick(g.r, "Role", "ClusterRole"), g.name()) +
			section("subjects", each(g.some("web", "db", "default"), func(name string) string {
				return "- kind: ServiceAccount\n  name: " + name + "\n" + g.sometimes(2, "  namespace: %s\n", pick(g.r, "default", "one", "two"))
			}))
	case "Ingress":
		return fmt.Sprintf("spec:\n  tls: [{secretName: %s}]\n  defaultBackend: {service: {name: %s}}\n", g.name(), g.name())
	case "HorizontalPodAutoscaler":
		return fmt.Sprintf("spec:\n  scaleTargetRef: {kind: Rollout, name: %s}\n", g.name())
	case "ValidatingWebhookConfiguration":
		return fmt.Sprintf("webhooks:\n- name: a\n  clientConfig:\n    service: {name: %s, namespace: %s}\n", g.name(), pick(g.r, "default", "one"))
	case "Widget":
		return "spec:\n  ref: " + g.name() + "\n  selector: {}\n  containers: [{name: a, image: nginx}]\n  free: &free\n" + indent(g.freeMap(2), 4) + "  copy: *free\n"
	}
	return ""
}

func (g *generator) freeMap(depth int) string {
	text := each(g.some("a", "B", "a10", "a2", "_x"), func(key string) string { return key + ": " + g.scalar() + "\n" }) + "list: [1, two]\n"
	if depth > 0 {
		text += section("inner", g.freeMap(depth-1))
	}
	return text
}

func (g *generator) pod() string {
	return g.sometimes(2, "serviceAccountName: %s\n", g.name()) + g.sometimes(6, "initContainers:\n") + g.sometimes(6, "nodeName:\n") +
		"containers:\n" + each(append([]string{"main"}, g.some("side", "log")...), g.container) +
		section("volumes", each(g.some("a", "b", "c"), func(name string) string {
			source := pick(g.r, "configMap: {name: %s}", "secret: {secretName: %s}", "persistentVolumeClaim: {claimName: %s}")
			return "- name: " + name + "\n  " + fmt.Sprintf(source, g.name()) + "\n"
		}))
}

func (g *generator) container(name string) string {
	return "- name: " + name + "\n" + indent("image: "+g.image()+"\n"+
		g.sometimes(2, "args: [%s, %s]\n", `"--x=$(VAR)"`, pick(g.r, "a", `"1"`))+
		g.sometimes(3, "envFrom:\n- %s: {name: %s}\n", pick(g.r, "configMapRef", "secretRef"), g.name())+
		section("ports", each(g.some("80", "443"), func(port string) string { return "- {containerPort: " + port + ", protocol: TCP}\n" }))+
		section("env", each(g.some("A", "B", "C"), func(name string) string { return "- name: " + name + "\n  value: " + g.text() + "\n" })), 2)
}
