package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

type generator struct {
	r      *rand.Rand
	files  files
	serial int
	hasVar bool
}

func newGenerator(r *rand.Rand) *generator { return &generator{r: r, files: files{}} }

func randomTree(r *rand.Rand) files {
	g := newGenerator(r)
	g.layer("top", false, r.IntN(3))
	return g.files
}

// unique returns a word that no other layer has.
func (g *generator) unique(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

// A draft is one kustomization being written.
type draft struct {
	*generator
	dir     string
	objects []object
	patches int

	hasComponent bool
}

// layer writes a kustomization, and returns the objects in it. A component is given those of its parent.
func (g *generator) layer(dir string, component bool, depth int, inherited ...object) []object {
	d := &draft{generator: g, dir: dir, objects: slices.Clone(inherited)}
	d.hasComponent = depth > 0 && g.r.IntN(3) == 0
	text := d.resources(depth) + d.generators()
	if component {
		text = "kind: Component\n" + text
	} else if d.hasComponent {
		name := g.unique("component")
		d.objects = g.layer(name, true, 0, d.objects...)
		text += "components: [../" + name + "]\n"
	}
	text += d.edits() + d.renames() + d.metadata() + d.plugins()
	if dir == "top" {
		text += g.sometimes(5, "buildMetadata: [%s]\n", strings.Join(g.some("originAnnotations", "transformerAnnotations", "managedByLabel"), ", ")) +
			g.sometimes(5, "sortOptions: %s\n", pick(g.r, "{order: fifo}", "{order: legacy}",
				"{order: legacy, legacySortOptions: {orderFirst: [Service], orderLast: [Namespace, Role]}}"))
	}
	g.files[dir+"/kustomization.yaml"] = text
	return d.objects
}

func (d *draft) file(name, text string) string {
	d.files[d.dir+"/"+name] = text
	return name
}

func (d *draft) has(o object) bool {
	return slices.ContainsFunc(d.objects, func(known object) bool { return known.kind == o.kind && known.name == o.name })
}

func (d *draft) resources(depth int) string {
	var bases, manifests []string
	for i := 0; depth > 0 && i <= d.r.IntN(2); i++ {
		name := d.unique("base")
		d.objects = append(d.objects, d.layer(name, false, depth-1)...)
		bases = append(bases, "../"+name)
		if d.r.IntN(8) == 0 { // a second copy of the base, told apart by a prefix or a namespace
			twin := d.unique("twin")
			d.files[twin+"/kustomization.yaml"] = fmt.Sprintf("resources: [../%s]\n%s: %s\n", name, pick(d.r, "namePrefix", "namespace"), twin)
			bases = append(bases, "../"+twin)
		}
	}
	for range 1 + d.r.IntN(7) {
		o := pick(d.r, kinds...)
		if o.name, o.namespace = d.name(), d.namespace(); !d.has(o) {
			d.objects, manifests = append(d.objects, o), append(manifests, d.manifest(o))
		}
	}
	if d.r.IntN(10) == 0 {
		manifests = append(manifests, "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: "+d.unique("local")+
			"\n  annotations: {config.kubernetes.io/local-config: 'true'}\n")
	}
	text := strings.Join(manifests, "---\n")
	if d.r.IntN(10) == 0 && !strings.Contains(text, "&free") {
		text = "apiVersion: v1\nkind: List\nitems:\n" + each(manifests, func(m string) string { return "- " + indent(m, 2)[2:] })
	}
	own := d.file("resources.yaml", text)
	if d.r.IntN(5) == 0 {
		return fmt.Sprintf("resources: [%s]\nbases: [%s]\n", own, strings.Join(bases, ", "))
	}
	return fmt.Sprintf("resources: [%s]\n", strings.Join(append(bases, own), ", "))
}

func (d *draft) generators() (text string) {
	last := map[bool]string{true: "immutable: true"}[d.dir == "top" && !d.hasComponent] // a later merge would drop it
	for _, kind := range d.some("ConfigMap", "Secret") {
		o := object{"v1", kind, d.name(), d.namespace()}
		behavior := d.sometimes(3, "  behavior: create\n")
		if i := slices.IndexFunc(d.objects, func(known object) bool { return known.kind == kind && known.name == o.name }); i >= 0 {
			o, behavior = d.objects[i], "  behavior: "+pick(d.r, "merge", "merge", "replace")+"\n"
		} else {
			d.objects = append(d.objects, o)
		}
		text += map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}[kind] +
			fmt.Sprintf(":\n- name: %s\n  namespace: %q\n%s  literals: [key=%s]\n", o.name, o.namespace, behavior, pick(d.r, "a.b.c", `'"7"'`, "<&>")) +
			d.sometimes(3, "  envs: [%s]\n", d.file("settings.env", "# comment\nA=\"1\"\n\n  B=x=y\nC\n")) +
			d.sometimes(3, "  files: [%s%s]\n", pick(d.r, "", "other="), d.file("data.txt", strings.Repeat(pick(d.r, "line\n", "x "), d.r.IntN(40)))+d.sometimes(3, ", %s", d.file("data.bin", "\xff\n"))) +
			d.sometimes(4, "  options: {%s}\n", pick(d.r, "disableNameSuffixHash: true", last, "labels: {made: 'yes'}"))
	}
	return text + d.sometimes(6, "generatorOptions: {%s}\n", pick(d.r, "disableNameSuffixHash: true", "annotations: {made: here}"))
}

func (d *draft) renames() string {
	text := d.sometimes(3, "namespace: %s\n", pick(d.r, "one", "two", "default")) +
		d.sometimes(2, "namePrefix: %s-\n", pick(d.r, "p", d.unique("q"))) + d.sometimes(4, "nameSuffix: -%s\n", pick(d.r, "s", "t")) +
		d.sometimes(3, "%s:\n- {name: %s, %s}\n", pick(d.r, "images", "imageTags"), pick(d.r, "nginx", "reg.io:5000/team/app", "busybox", "app", "ngin.*"),
			pick(d.r, "newTag: v2", "newName: mirror/other", "digest: 'sha256:123'", "newName: other, newTag: '3', digest: 'sha256:4'"))
	if o := pick(d.r, d.objects...); o.hasPods() {
		text += d.sometimes(2, "replicas:\n- {name: %s, count: %d}\n", o.name, d.r.IntN(4))
	}
	if o := pick(d.r, d.objects...); !d.hasVar && d.r.IntN(4) == 0 {
		d.hasVar = true
		text += fmt.Sprintf("vars:\n- name: VAR\n  objref: {apiVersion: %s, kind: %s, name: %s}\n", o.apiVersion, o.kind, o.name)
	}
	return text
}

func (d *draft) metadata() string {
	return d.sometimes(4, "commonLabels: {%s: %s}\n", d.unique("common"), pick(d.r, "v", `"5"`, `""`)) +
		d.sometimes(4, "commonAnnotations: {owner: %s}\n", pick(d.r, "v", `"5"`, "a b")) +
		d.sometimes(3, "labels:\n- pairs: {%s: v}\n  %s\n", d.unique("label"), pick(d.r, "", "includeSelectors: true", "includeTemplates: true",
			"includeVolumeClaimTemplates: true", "fields: [{kind: Widget, path: spec/selector, create: true}]"))
}

func (d *draft) plugins() string {
	return d.sometimes(5, "configurations: [%s]\n", d.file("config.yaml", pick(d.r,
		"nameReference:\n- kind: "+pick(d.r, "Service", "ConfigMap")+"\n  fieldSpecs: [{kind: Widget, path: spec/ref}]\n",
		"commonLabels: [{kind: Widget, path: spec/selector, create: true}]\n",
		"commonLabels: [{kind: Widget, path: metadata/labels, create: true}]\n",
		"namespace: [{kind: Widget, path: spec/home, create: true}]\nnamePrefix: [{kind: Widget, path: spec/ref}]\n",
		"varReference: [{kind: Widget, path: spec/free}]\n"))) +
		d.sometimes(12, "crds: [%s]\n", d.file("crd.json", `{"example.com/v1.Widget": {"Schema": {"properties": {"apiVersion": {}, "kind": {}, "metadata": {},
  "spec": {"$ref": "Spec"}}}}, "Spec": {"Schema": {"properties": {"selector": {"x-kubernetes-annotation": ""}}}}}`+"\n")) +
		d.sometimes(5, "transformers: [%s]\n", d.file("transformer.yaml", "apiVersion: builtin\nmetadata: {name: t, namespace: two}\nkind: "+pick(d.r,
			"NamespaceTransformer\nunsetOnly: true\nsetRoleBindingSubjects: allServiceAccounts",
			"PrefixSuffixTransformer\nprefix: x-\nsuffix: -y\nfieldSpecs: [{kind: Service, path: metadata/name}]",
			"AnnotationsTransformer\nannotations: {k: 1}\nfieldSpecs: [{path: metadata/annotations, create: true}]",
			"ImageTagTransformer\nimageTag: {name: nginx, newTag: v9}"+d.moreImageTransformers(),
			"ValueAddTransformer\nvalue: v\ntargets: [{selector: {kind: Widget}, fieldPath: spec/path, filePathPosition: 1}]",
			"HashTransformer")+"\n"))
}

func (d *draft) moreImageTransformers() (text string) {
	for range d.r.IntN(4) {
		text += fmt.Sprintf("\n---\napiVersion: builtin\nkind: ImageTagTransformer\nmetadata: {name: %s}\nimageTag: {name: %s, %s}\n%s",
			d.unique("t"), pick(d.r, "nginx", "busybox", "app"), pick(d.r, "newName: nginx", "newName: app", "newTag: v3"),
			d.sometimes(4, "fieldSpecs: [{kind: Widget, path: spec/%s}]", "ref"))
	}
	return text
}
