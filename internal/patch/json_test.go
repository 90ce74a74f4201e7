package patch

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/tree/treetest"
)

func applyJSON(t *testing.T, root *tree.Node, text string) (*tree.Node, error) {
	operations, err := ParseJSON(treetest.Documents(t, text))
	if err != nil {
		return nil, err
	}
	return operations.Apply(root)
}

func TestJSON(t *testing.T) {
	root := treetest.Parse(t, "{labels: {a/b: x}, list: [1]}")
	for text, want := range map[string]string{
		"[{op: add, path: /list/-, value: yes}, {op: remove, path: /labels/a~1b}]": "{labels: {}, list: [1, true]}",

		"[{op: replace, path: '', value: {a: 1}}]":  "{a: 1}",
		"[{op: replace, path: '', value: 1}]":       "error: expected a Kubernetes object",
		"[{op: remove, path: ''}]":                  "error: cannot remove the whole object",
		"[{op: add, path: list/0, value: 2}]":       "error: 1:18: the path list/0 must start with a slash",
		"[{op: copy, from: /absent, path: /copy}]":  "error: 1:19: /absent does not exist",
		"[{op: remove, path: /labels/a/b}]":         "error: write a slash inside a key as ~1",
		"[{op: remove, path: /lst}]":                "error: did you mean `list`?",
		"[{op: ad, path: /a}]":                      "error: did you mean `add`?",
		"[{op: add}]":                               "error: this operation has no path",
		"[{op: test, path: /list/0, value: '1'}]":   "error: the test of /list/0 fails",
		"[{op: move, from: /list, path: /list/0}]":  "error: /list does not exist",
		"[{op: add, path: /list/2, value: beyond}]": "error: /list is a list of 1",
	} {
		t.Run(text, func(t *testing.T) {
			got, err := applyJSON(t, root, text)
			treetest.Expect(t, got, err, want)
		})
	}
}

type jsonGenerator struct{ *rand.Rand }

func (g jsonGenerator) pick(texts ...string) string { return texts[g.IntN(len(texts))] }

func (g jsonGenerator) value(depth int) string {
	switch choice := g.IntN(3); {
	case depth == 0 || choice == 0:
		return g.pick("1", "1.5", `"1"`, `"text"`, "true", "null", "[]", "{}")
	case choice == 1:
		return fmt.Sprintf("[%s,%s]", g.value(depth-1), g.value(depth-1))
	}
	return fmt.Sprintf(`{"a":%s,%q:%s}`, g.value(depth-1), g.pick("0", "a/b", "~1"), g.value(depth-1))
}

func (g jsonGenerator) path() string {
	path := g.pick("/a", "/b", "/b", "/new")
	for range g.IntN(3) {
		path += g.pick("/a", "/a", "/0", "/0", "/1", "/2", "/3", "/-", "/-1", "/-3", "/a~1b", "/~01")
	}
	return path
}

// byLibrary returns nil where the library fails, which it may do by a panic.
func byLibrary(doc, text string) (patched any) {
	defer func() { _ = recover() }()
	operations, _ := jsonpatch.DecodePatch([]byte(text))
	if result, err := operations.Apply([]byte(doc)); err == nil {
		_ = json.Unmarshal(result, &patched)
	}
	return patched
}

func TestJSONAgreesWithTheLibrary(t *testing.T) {
	g := jsonGenerator{rand.New(rand.NewPCG(1, 2))}
	applied, differences := map[string]int{}, 0
	for range 4000 {
		root := treetest.Parse(t, fmt.Sprintf(`{"a":%s,"b":%s}`, g.value(3), g.value(3)))
		for range 8 {
			doc, op := treetest.JSON(root), g.pick("add", "remove", "replace", "move", "copy", "test")
			text := fmt.Sprintf(`[{"op":%q,"from":%q,"path":%q,"value":%s}]`, op, g.path(), g.path(), g.value(g.IntN(2)))
			var got any
			patched, err := applyJSON(t, root, text)
			if treetest.JSON(root) != doc {
				t.Fatalf("%s changed its input", text)
			}
			if err == nil {
				root = patched
				applied[op]++
				_ = json.Unmarshal([]byte(treetest.JSON(patched)), &got)
			}
			if from, _ := parsePointer(treetest.Parse(t, text).Items[0], "from"); op == "copy" && err != nil {
				if _, missing := from.get(root); missing != nil {
					continue // the library may copy null, and so hide a mistake in the path
				}
			}
			if want := byLibrary(doc, text); !reflect.DeepEqual(got, want) {
				t.Errorf("%s on %s\ngot  %v, %v\nwant %v", text, doc, got, err, want)
				if differences++; differences == 10 {
					t.FailNow()
				}
			}
		}
	}
	for _, op := range strings.Fields("add remove replace move copy test") {
		if applied[op] < 100 {
			t.Errorf("%s succeeded only %d times", op, applied[op])
		}
	}
}
