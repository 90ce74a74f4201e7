package yamledit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

func parse(t testing.TB, text string) (*diag.File, *tree.Node) {
	t.Helper()
	file := &diag.File{Name: "f.yaml", Text: text}
	docs, err := yamlio.Parse(file)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return file, append(docs, nil)[0]
}

type change func(*tree.Node) *tree.Node

func set(value string, keys ...string) change {
	return func(n *tree.Node) *tree.Node { return n.WithAt(String(value), keys...) }
}

func remove(keys ...string) change {
	return func(n *tree.Node) *tree.Node { return n.Without(keys...) }
}

func splice(key string, start, end int, texts ...string) change {
	return func(n *tree.Node) *tree.Node {
		var items []*tree.Node
		for _, text := range texts {
			items = append(items, String(text))
		}
		return n.With(key, tree.NewList(diag.Pos{}, slices.Concat(n.Get(key).Entries()[:start], items, n.Get(key).Entries()[end:])...))
	}
}

func inItem(key string, i int, edit change) change {
	return func(n *tree.Node) *tree.Node { return n.With(key, n.Get(key).WithItem(i, edit(n.Get(key).Items[i]))) }
}

func TestRewrite(t *testing.T) {
	for name, c := range map[string]struct {
		before string
		change change
		after  string
	}{
		"a comment stays":       {"# top\n\na:   x   # why\nb:   1.0\n", set("z", "a"), "# top\n\na: z   # why\nb:   1.0\n"},
		"quotes stay":           {"a: 'x'\nb: \"x\"\n", func(n *tree.Node) *tree.Node { return set("1", "a")(set("z", "b")(n)) }, "a: '1'\nb: \"z\"\n"},
		"a string stays one":    {"a: x\n", set("no", "a"), "a: \"no\"\n"},
		"text of many lines":    {"m:\n  a: x # c\n", set("1\n\n# 2\n", "m", "a"), "m:\n  a: | # c\n    1\n\n    # 2\n"},
		"a new field goes last": {"l:\n- a\n# - b\n\n", set("x", "b"), "l:\n- a\n# - b\nb: x\n\n"},
		"kind goes first":       {"# licence\n\n# on a\na: x\n", set("K", "kind"), "# licence\n\nkind: K\n# on a\na: x\n"},
		"only comments":         {"# nothing yet", set("x", "a"), "# nothing yet\na: x\n"},
		"a blank field":         {"l: # none\n  # - old\nb: x\n", splice("l", 0, 0, "a"), "l: # none\n- a\n# - old\nb: x\n"},
		"lists indent alike":    {"l:\n    - a\n", splice("m", 0, 0, "b"), "l:\n    - a\nm:\n    - b\n"},
		"an empty list":         {"l: [] # c\n", splice("l", 0, 0, "a"), "l: # c\n- a\n"},
		"a flow list":           {"l: [a, 'b'] # c\n", splice("l", 2, 2, "c,d"), "l: [a, \"b\", \"c,d\"] # c\n"},
		"a long flow list":      {"l: [\n  a, # one\n  b,\n]\n", splice("l", 1, 2), "# one\nl:\n- a\n"},
		"removing an item":      {"l:\n  # group\n  - a # on a\n  - b # on b\n", splice("l", 0, 1), "l:\n  # group\n  - b # on b\n"},
		"removing a field":      {"a: x\nl:\n  - a\n  # - b\nb: x\n", remove("l"), "a: x\n# - b\nb: x\n"},
		"an item's first field": {"l:\n-   a: x\n    b: z # c\n", inItem("l", 0, remove("a")), "l:\n-   b: z # c\n"},
		"a dash on its own":     {"l:\n-\n  a: x\n- # c\n  a: x\n", inItem("l", 1, set("z", "b")), "l:\n-\n  a: x\n- # c\n  a: x\n  b: z\n"},
		"hashes in text":        {"a: |\n  x\n  # z\n# c\nb: x\n", remove("a"), "# c\nb: x\n"},
		"kept blank lines":      {"m:\n  a: |+\n    x\n\n", set("z", "m", "b"), "m:\n  a: |+\n    x\n\n  b: z\n"},
		"no final line break":   {"a: |\n  x", set("z", "b"), "a: x\nb: z\n"},
		"CRLF":                  {"a: x # c\r\n", splice("l", 0, 0, "1\n2"), "a: x # c\r\nl:\r\n- |-\r\n  1\r\n  2\r\n"},
		"later documents":       {"---\na: x\n---\nb:  x\n", set("z", "c"), "---\na: x\nc: z\n---\nb:  x\n"},
		"a changed anchor":      {"a: &a x\nb: &b z\nl:\n- *a\n- *b\n", set("w", "a"), "a: w\nb: &b z\nl:\n- x\n- *b\n"},
		"a changed alias":       {"a: &a\n  k: x\nb: *a\n", set("z", "b", "j"), "a: &a\n  k: x\nb:\n  k: x\n  j: z\n"},
		"a merge stays":         {"a: &a {k: x}\nb:\n  <<: *a\n", set("z", "b", "j"), "a: &a {k: x}\nb:\n  <<: *a\n  j: z\n"},
		"a merged key goes":     {"a: &a {k: x, j: z}\nb:\n  <<: *a\n", remove("b", "k"), "a: &a {k: x, j: z}\nb:\n  j: z\n"},
		"JSON":                  {"{\n\t\"b\": [\"x\"],\n\t\"a\": 1\n}", splice("b", 0, 1, "z"), "{\n\t\"b\": [\n\t\t\"z\"\n\t],\n\t\"a\": 1\n}\n"},
		"all in flow style":     {"# c\n{b: x, a: yes} # d\n", set("z", "b"), "# c\n# d\nb: z\na: yes\n"},
	} {
		file, root := parse(t, c.before)
		if got, err := Rewrite(file, c.change(root)); got != c.after {
			t.Errorf("%s: got %v\n%s", name, err, got)
		}
	}
}

func TestRefusal(t *testing.T) {
	file, root := parse(t, "a: x\nb: x\rc: x\n")
	if _, err := Rewrite(file, set("z", "c")(root)); err == nil || !strings.HasPrefix(err.Error(), "f.yaml:2:1:") {
		t.Errorf("got %v", err)
	}
}

// A fuzzer writes files in many styles, and edits them.
type fuzzer struct {
	*rand.Rand
	comments int
}

func (f *fuzzer) pick(choices ...string) string { return choices[f.IntN(len(choices))] }

func (f *fuzzer) block(indent, depth int, isList bool) (text string) {
	pad := strings.Repeat(" ", indent)
	for i := range 1 + f.IntN(3) {
		if f.comments++; f.IntN(3) == 0 {
			text += fmt.Sprintf("%s%s# own %d.\n", f.pick("", "\n"), f.pick("", pad), f.comments)
		}
		head, trailer, step := fmt.Sprintf("k%d:", i), f.pick("", "  # line"), 2+2*f.IntN(2)
		if isList {
			head = "-"
		}
		switch kind := f.IntN(7); {
		case kind == 0:
			text += pad + head + " " + f.pick("|", "|-", ">") + trailer + "\n" + pad + "      text\n\n" + pad + "      # more\n"
		case kind < 4 || depth == 0:
			text += pad + head + " " + f.pick("é", "'a # b'", `"1"`, "-2", "", "[a, {b: c}]", "{}", "one\n  "+pad+"two") + trailer + "\n"
		case isList && kind == 4:
			text += strings.Join(withDash(slices.Collect(strings.Lines(f.block(indent+step, depth-1, f.IntN(4) == 0))), indent), "")
		case !isList && kind == 4:
			text += pad + head + trailer + "\n" + f.block(indent, depth-1, true)
		default:
			text += pad + head + trailer + "\n" + f.block(indent+step, depth-1, kind == 5)
		}
	}
	return text
}

func (f *fuzzer) edit(n *tree.Node) *tree.Node {
	fresh := String(f.pick("a", "", "on", "1", "a: b", "#", " x\ny", "x\n", "- z", strings.Repeat("long ", 30)))
	if f.IntN(3) == 0 {
		fresh = tree.NewList(diag.Pos{}, (*tree.Node)(nil).With("new", fresh))
	}
	if n.IsScalar() || n.IsEmpty() {
		return fresh
	}
	i := f.IntN(len(n.Items) + len(n.Fields))
	switch action := f.IntN(5); {
	case n.IsList() && action == 0:
		return n.Spliced(i, i, fresh)
	case n.IsList() && action == 1 && len(n.Items) > 1:
		return n.Spliced(i, i+1)
	case n.IsList() && action == 2:
		return n.WithItems(slices.Concat(n.Items[i:], n.Items[:i]))
	case n.IsList():
		return n.WithItem(i, f.edit(n.Items[i]))
	case action == 0:
		return n.With("new", fresh)
	case action == 1 && len(n.Fields) > 1:
		return n.Without(n.Fields[i].Key)
	}
	return n.With(n.Fields[i].Key, f.edit(n.Fields[i].Value))
}

// Rewrite checks the values itself, so this is about its never refusing, and never losing a comment.
func TestRandomEdits(t *testing.T) {
	f := &fuzzer{Rand: rand.New(rand.NewPCG(1, 2))}
	for range 5000 {
		before := strings.ReplaceAll(f.block(0, 3, false), "\n", f.pick("\n", "\r\n"))
		file, root := parse(t, before)
		if same, err := Rewrite(file, root); same != before {
			t.Fatalf("with no change, %v\n%s\nbecame\n%s", err, before, same)
		}
		root = f.edit(root)
		after, err := Rewrite(file, root)
		if err != nil || strings.Count(after, "# own") != strings.Count(before, "# own") {
			t.Fatalf("%v\n%s\nwith the values %s became\n%s", err, before, flow(root, false), after)
		}
	}
}
