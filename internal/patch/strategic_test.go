package patch

import (
	"testing"

	"github.com/strake-dev/strake/internal/tree/treetest"
)

func TestStrategic(t *testing.T) {
	const two, dns = "containers: [{name: a, image: x}, {name: b}]", "ports: [{port: 53, protocol: TCP}, {port: 53, protocol: UDP}]"
	for name, c := range map[string]struct{ kind, base, patch, want string }{
		"maps merge, and null deletes":  {"Widget", "a: {b: 1, c: 2}, d: 3", "a: {b: null, e: 4}", "a: {c: 2, e: 4}, d: 3"},
		"a map is replaced on request":  {"Widget", "a: {b: 1}", "a: {$patch: replace, c: 2}", "a: {c: 2}"},
		"a map is deleted on request":   {"Widget", "a: {b: 1}, c: 2", "a: {$patch: delete}", "c: 2"},
		"a blank goes, and null stays":  {"Widget", "a: , b: null", "c: 1", "b: null, c: 1"},
		"an unknown list is replaced":   {"Widget", two, "containers: [{name: c}]", "containers: [{name: c}]"},
		"quotes keep a string a string": {"Widget", "a: '1'", "a: 2", "a: '2'"},
		"unless the type is known":      {"Pod", "priority: '1'", "priority: 2", "priority: 2"},
		"patched entries go first":      {"Pod", two, "containers: [{name: b, image: y}, {name: c}]", "containers: [{name: b, image: y}, {name: c}, {name: a, image: x}]"},
		"an entry is deleted":           {"Pod", two, "containers: [{name: a, $patch: delete}]", "containers: [{name: b}]"},
		"a list is replaced on request": {"Pod", two, "containers: [{$patch: replace}, {name: c}]", "containers: [{name: c}]"},
		"kubectl's order is followed":   {"Pod", two, "$setElementOrder/containers: [{name: b}, {name: a}]", "containers: [{name: b}, {name: a, image: x}]"},
		"kubectl's keys are retained":   {"Widget", "a: 1, b: 2", "$retainKeys: [a], c: 3", "a: 1, c: 3"},
		"kubectl's entries are removed": {"Widget", "a: [x, z]", "$deleteFromPrimitiveList/a: [x]", "a: [z]"},
		"a port's twin survives":        {"Service", dns, "ports: [{port: 53, protocol: TCP, name: t}]", "ports: [{port: 53, protocol: TCP, name: t}, {port: 53, protocol: UDP}]"},
		"a port's protocol is TCP":      {"Service", "ports: [{port: 80}]", "ports: [{port: 80, protocol: TCP}]", "ports: [{port: 80, protocol: TCP}]"},
		"the last variable wins":        {"Pod", "containers: [{name: a, env: [{name: V, value: x}, {name: V, value: z}]}]", "", "containers: [{name: a, env: [{name: V, value: z}]}]"},

		"no key":         {"Pod", two, "containers: [{image: y}]", "error: spec.containers[0]: this entry has no name"},
		"no merge key":   {"Widget", two, "containers: [{name: a, $patch: delete}]", "error: this list has no merge key"},
		"unclear port":   {"Service", "ports: [{port: 53, protocol: UDP}]", "ports: [{port: 53, name: u}]", "error: this entry needs a protocol"},
		"another shape":  {"Widget", "a: [1]", "a: {b: 1}", "error: spec.a: the patch has a map here, but the resource has a list"},
		"unknown $patch": {"Widget", "", "a: {$patch: delte}", "error: did you mean `delete`?"},
	} {
		t.Run(name, func(t *testing.T) {
			text := "{apiVersion: v1, kind: " + c.kind + ", spec: {" + c.base + "}}"
			base, want := treetest.Parse(t, text), c.want
			got, err := Strategic(base, treetest.Parse(t, "spec: {"+c.patch+"}"), nil)
			if err == nil {
				want = "{" + want + "}"
			}
			treetest.Expect(t, got.Get("spec"), err, want)
			treetest.Expect(t, base, nil, text)
		})
	}
}
