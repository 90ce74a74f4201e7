package oracle

import (
	"fmt"
	"slices"
)

// edits returns the fields of a kustomization that patch and replace.
func (d *draft) edits() string {
	var patches, strategic, json6902, replacements string
	for range d.r.IntN(5) {
		o := pick(d.r, d.objects...)
		switch d.r.IntN(6) {
		case 0:
			patches += d.patchEntry(d.strategicPatch(o))
		case 1:
			patches += d.patchEntry(d.strategicPatch(o)) + "  target: " + d.selector(o) + "\n" + d.sometimes(6, "  options: {allowNameChange: true}\n")
		case 2:
			patches += d.patchEntry(d.jsonPatch(o)) + "  target: " + d.selector(o) + "\n"
		case 3:
			strategic += "- " + d.patchFile(d.strategicPatch(o)) + "\n"
		case 4:
			json6902 += d.patchEntry(d.jsonPatch(o)) + fmt.Sprintf("  target: {kind: %s, name: %s}\n", o.kind, o.name)
		default:
			replacements += d.replacement(o)
		}
	}
	if i := d.r.IntN(len(d.objects)); len(d.objects) > 3 && d.r.IntN(10) == 0 {
		patches += d.patchEntry(d.objects[i].header() + "$patch: delete\n")
		d.objects = slices.Delete(d.objects, i, i+1)
	}
	return section("patches", patches) + section("patchesStrategicMerge", strategic) +
		section("patchesJson6902", json6902) + section("replacements", replacements)
}

func (d *draft) patchFile(text string) string {
	d.patches++
	return d.file(fmt.Sprintf("patch%d.yaml", d.patches-1), text)
}

func (d *draft) patchEntry(text string) string {
	if d.r.IntN(2) == 0 {
		return "- path: " + d.patchFile(text) + "\n"
	}
	return "- patch: |\n" + indent(text, 4)
}

func (d *draft) selector(o object) string {
	return "{kind: " + o.kind + pick(d.r, "", ", name: "+o.name, ", name: '.*"+o.name+".*'", ", namespace: default", ", namespace: one",
		", labelSelector: 'app in (web,db)'", ", labelSelector: '!tier'", ", annotationSelector: note=plain", ", version: v1") + "}"
}

func (d *draft) strategicPatch(o object) string {
	text := o.header() + d.sometimes(3, "  labels: {app: patched, extra: %s}\n", pick(d.r, "x", "2")) +
		d.sometimes(4, "  annotations: {note: %s}\n", pick(d.r, "3", "patched")) + d.finalizers(o)
	switch {
	case o.hasPods():
		return text + "spec:\n" + d.sometimes(2, "  replicas: %s\n", pick(d.r, "3", "null")) + "  template:\n    spec:\n" + indent(d.podPatch(), 6)
	case o.kind == "Service":
		return text + "spec:\n  ports:\n  - " + pick(d.r, "{port: 80, protocol: TCP, name: x}", "{port: 53, protocol: UDP, $patch: delete}", "{port: 9, protocol: TCP}") + "\n"
	case o.kind == "ConfigMap":
		return text + "data:\n" + d.sometimes(6, "  $patch: replace\n") + "  key: " + pick(d.r, "9", "new", `"eight"`) + "\n  more: |\n    text\n"
	case o.kind == "Widget":
		return text + "spec:\n  free:\n" + d.sometimes(6, "    $patch: %s\n", pick(d.r, "replace", "merge")) + indent(d.freeMap(d.r.IntN(3)), 4)
	}
	return text
}

func (d *draft) podPatch() string {
	deletable := func(key string, entry func(string) string) func(string) string {
		return func(name string) string {
			if d.r.IntN(5) == 0 && name != "main" {
				return "- {" + key + ": " + name + ", $patch: delete}\n"
			}
			return entry(name)
		}
	}
	container := func(name string) string {
		return "- name: " + name + "\n" + indent(d.sometimes(2, "image: %s\n", d.image())+d.sometimes(4, "args: %s\n", pick(d.r, "[new]", "null", "[]"))+
			d.sometimes(4, "ports: [{containerPort: %s, protocol: TCP, name: p}]\n", pick(d.r, "80", "9"))+
			section("env", each(d.some("A", "C", "D"), deletable("name", func(name string) string {
				return "- {name: " + name + ", value: " + pick(d.r, "7", "new", `"eight"`, "null") + "}\n"
			}))), 2)
	}
	return "restartPolicy: Always\n" + section("containers", each(d.some("main", "side", "new"), deletable("name", container))) +
		section("volumes", each(d.some("a", "z"), deletable("name", func(name string) string { return "- {name: " + name + ", emptyDir: {}}\n" })))
}

func (d *draft) jsonPatch(o object) string {
	operations := []string{
		"{op: add, path: /metadata/labels, value: {app: json}}",
		"{op: add, path: /metadata/annotations/a~1b, value: " + pick(d.r, "x", "1", "yes") + "}",
		"{op: replace, path: /metadata/name, value: " + d.unique("renamed") + "}",
		"{op: test, path: /kind, value: " + o.kind + "}",
	}
	if !o.isData() {
		operations = append(operations, "{op: copy, from: /metadata/name, path: /copied}", "{op: replace, path: /status, value: {num: 1.0, list: [null, on]}}")
	}
	if o.hasPods() {
		operations = append(operations,
			"{op: add, path: /spec/template/spec/containers/"+pick(d.r, "-", "0", "-1")+", value: {name: "+d.unique("added")+", image: nginx}}",
			"{op: replace, path: /spec/template/spec/containers/0/image, value: app}",
			"{op: remove, path: /spec/template/spec/containers/0/image}",
			"{op: move, from: /spec/template/spec/containers/0/name, path: /moved}\n- {op: copy, from: /moved, path: /spec/template/spec/containers/0/name}")
	}
	return "- " + pick(d.r, operations...) + "\n" + d.sometimes(3, "- %s\n", pick(d.r, operations[:4]...))
}

func (d *draft) replacement(target object) string {
	from := pick(d.r, d.objects...)
	source := fmt.Sprintf("source: {kind: %s, name: %s%s}", from.kind, from.name, pick(d.r, "", ", fieldPath: kind",
		", fieldPath: apiVersion, options: {delimiter: /, index: 0}"))
	if d.r.IntN(5) == 0 {
		source = "sourceValue: literal"
	}
	writes := []string{
		"fieldPaths: ['metadata.annotations.[a.b/c]'], options: {create: true}",
		"fieldPaths: [metadata.labels.copied], options: {create: true}",
	}
	switch {
	case target.hasPods():
		writes = append(writes, "fieldPaths: [extra.0.deep], options: {create: true}",
			"fieldPaths: ['spec.template.spec.containers.[name=main].image'], options: {delimiter: ':', index: "+pick(d.r, "-1", "0", "1", "5")+"}",
			"fieldPaths: ['spec.template.spec.containers.*.workingDir'], options: {create: true}",
			"fieldPaths: ['spec.template.spec.containers.0.env.[name=NEW].value'], options: {create: true}")
	case target.kind == "ConfigMap":
		writes = append(writes, "fieldPaths: [data.key]", `fieldPaths: ['data.app\.json.server.host']`, `fieldPaths: ['data.app\.yaml.server.host', 'data.app\.yaml.list.1']`)
	}
	return fmt.Sprintf("- %s\n  targets:\n  - {select: %s, %s%s}\n", source, d.selector(target), d.sometimes(4, "reject: [{name: %s}], ", d.name()), pick(d.r, writes...))
}
