package fieldpath

import (
	"slices"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/utils"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/tree/treetest"
)

const sample = "{list: [{name: web.1, v: 1}, {name: web.10, v: 2}], words: [a, b], map: {a.b/c: 3}, none: null}"

func marked(*tree.Node) (*tree.Node, error) { return tree.NewString("X", diag.Pos{}), nil }

func marking(create bool) *Write {
	return &Write{Create: create, Set: func(old *tree.Node, _ *schema.Type) (*tree.Node, error) { return marked(old) }}
}

func TestGet(t *testing.T) {
	root := treetest.Parse(t, sample)
	for path, want := range map[string]string{
		"list.1.v": "2", ".list.-.v": "2", "list.[name=web.1].v": "1", "words.[=b]": `"b"`, "map.[a.b/c]": "3", `map.a\.b/c`: "3",
		"list.2": "absent", "list.[name=web]": "absent", "list.name": "absent", "none.a": "absent",
	} {
		if got := treetest.JSON(ParseDotted(path).Get(root)); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	treetest.Expect(t, ParseVar("list[1].v").Get(root), nil, "2")
}

func TestWrite(t *testing.T) {
	for _, c := range []struct {
		path   string
		create bool
		want   string // the fields that differ from the sample
	}{
		{"list.*.v", false, "list: [{name: web.1, v: X}, {name: web.10, v: X}]"},
		{"list.[name=web.1].v", false, "list: [{name: web.1, v: X}, {name: web.10, v: X}]"},
		{"list.[name=^web.1$].v", false, "list: [{name: web.1, v: X}, {name: web.10, v: 2}]"},
		{"absent.a", false, "{}"},
		{"none.[name=a].b.0", true, "none: [{name: a, b: [X]}]"},
		{"words.2", true, "words: [a, b, X]"},
		{"words.3", true, "error: words: there is no entry 3 in this list of 2"},
		{"words.a", false, "error: a is a key, but this is a list"},
		{"map.*", false, "error: * picks from a list"},
		{"list.0.v.a", true, "error: list[0].v: the path goes on to a"},
		{"list.[name=(].v", false, "error: not a regular expression"},
		{"list.[name=^db$].v", true, "error: none can be created from a pattern"},
	} {
		t.Run(c.path, func(t *testing.T) {
			root := treetest.Parse(t, sample)
			got, err := ParseDotted(c.path).Apply(root, nil, marking(c.create))
			treetest.Expect(t, changes(root, got), err, c.want)
		})
	}
}

func TestWalk(t *testing.T) {
	for _, c := range []struct {
		path   string
		create bool
		want   string
	}{
		{"list/v", false, "list: [{name: web.1, v: X}, {name: web.10, v: X}]"},
		{`map/a.b\/c`, false, "map: {a.b/c: X}"},
		{"new/a", false, "{}"},
		{"new/a", true, "new: {a: X}"},
		{"new[]/a", true, "{}"},
		{"none[]/a", true, "none: []"},
		{"words/a", false, "error: words[0]: expected a map or a list"},
		{"list/0/v", true, `error: cannot have "0" in it`},
	} {
		t.Run(c.path, func(t *testing.T) {
			root := treetest.Parse(t, sample)
			got, err := ParseSlashed(c.path).Apply(root, &Walk{Edit: marked, Create: c.create})
			treetest.Expect(t, changes(root, got), err, c.want)
		})
	}
}

// changes returns the fields that an edit did not share with the tree before it.
func changes(before, after *tree.Node) *tree.Node {
	return after.MapChildren(func(key string, value *tree.Node) *tree.Node {
		if value == before.Get(key) {
			return nil
		}
		return value
	})
}

func FuzzPaths(f *testing.F) {
	for _, path := range []string{"", ".", "/", "list.[name=web.1].v", "list[0].v", "list/v", `map/a.b\/c`, "words.2", "a.[b", "[=]", "[", "new.0.[=a]", `\`, "[0]"} {
		f.Add(path)
	}
	root := treetest.Parse(f, sample)
	f.Fuzz(func(t *testing.T, path string) {
		if got, want := ParseSlashed(path), utils.PathSplitter(path, "/"); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, but kyaml %q", path, got, want)
		}
		_, _ = ParseSlashed(path).Apply(root, &Walk{Edit: marked, Create: true})
		for _, p := range []Dotted{ParseDotted(path), ParseVar(path), ParseValueAdd(path)} {
			written, err := p.Apply(root, nil, marking(true))
			picks := slices.ContainsFunc(p, func(s step) bool { return s.picks || s.text == "*" })
			if err == nil && !picks && p.Get(written).Text() != "X" {
				t.Errorf("%q does not read back from %s", path, treetest.JSON(written))
			}
		}
		treetest.Expect(t, root, nil, sample)
	})
}
