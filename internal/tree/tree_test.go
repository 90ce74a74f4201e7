package tree_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/tree/treetest"
)

func TestEditsAgreeWithAMapAndChangeNoEarlierTree(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	n, model := tree.NewMap(diag.Pos{}), map[string]string{}
	history := map[*tree.Node]map[string]string{}
	for i := range 2000 {
		key, other, value := fmt.Sprint(r.IntN(30)), fmt.Sprint(r.IntN(30), "0"), tree.NewString(fmt.Sprint(i), diag.Pos{})
		switch r.IntN(4) {
		case 0:
			n, model[key] = n.With(key, value), value.Value
		case 1:
			n, model[key], model[other] = n.Overlay(n.Get("absent").With(key, value).With(other, value)), value.Value, value.Value
		case 2:
			n = n.Without(key)
			delete(model, key)
		default:
			n = n.MapChildren(func(k string, child *tree.Node) *tree.Node { return map[bool]*tree.Node{true: child}[k != other] })
			delete(model, other)
		}
		history[n] = maps.Clone(model)
	}
	for n, want := range history {
		if !maps.Equal(n.StringMap(), want) || !slices.Equal(n.Keys(), slices.Sorted(maps.Keys(want))) || n.Get("7").Text() != want["7"] {
			t.Fatalf("got %s, want %v", treetest.JSON(n), want)
		}
	}
}

func TestEditsShareWhatTheyDoNotTouch(t *testing.T) {
	n := treetest.Parse(t, "{a: {b: 1}, c: [2]}")
	edited := n.WithAt(tree.NewString("x", diag.Pos{}), "a", "d", "e")
	treetest.Expect(t, edited, nil, "{a: {b: 1, d: {e: x}}, c: [2]}")
	if edited.Get("c") != n.Get("c") {
		t.Error("an untouched list was copied")
	}
	for i, same := range []*tree.Node{
		n.WithAt(n.At("a", "b"), "a", "b"), n.Without("a", "z"), n.Overlay(nil), n.MapScalars(func(s *tree.Node) *tree.Node { return s }),
	} {
		if same != n {
			t.Errorf("edit %d changed nothing, but made a copy", i)
		}
	}
}

func TestLocate(t *testing.T) {
	n := treetest.Parse(t, "labels:\n  a.b/c: x\nlist:\n- name: web\n  port:\n")
	for path, want := range map[string]string{
		"labels[a.b/c]": "2:10 true", "labels.a.b/c": "2:10 true", "labels": "1:1 true", "labels.z.z": "1:1 false",
		"list[0].name": "4:9 true", "list[name=web].port": "5:3 true", "list[1].name": "3:1 false", "list[-1]": "3:1 false",
	} {
		if at := n.Locate(path); fmt.Sprint(at.Pos(), at.Found) != "test.yaml:"+want {
			t.Errorf("%s: got %s %t, want %s", path, at.Pos(), at.Found, want)
		}
	}
	if err := tree.InField("a", tree.InItem(1, tree.InField("b.c", tree.InField("d", errors.New("wrong"))))); err.Error() != "a[1][b.c].d: wrong" {
		t.Error(err)
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]any{
		"0x1F": int64(31), "0o17": int64(15), "017": int64(15), "1_000": int64(1000), "+1": int64(1), "1.0": int64(1), "1e3": int64(1000),
		".5": 0.5, "1e30": 1e30, "9223372036854775807": int64(1<<63 - 1), "1.2.3": "1.2.3", "2020-01-02": "2020-01-02", "1:30": "1:30", "yes": "yes",
	} {
		if got := treetest.Parse(t, "a: "+text).Get("a").Interface(); got != want {
			t.Errorf("%s: got %#v, want %#v", text, got, want)
		}
	}
	if pair := treetest.Parse(t, "[{a: 16, b: ~}, {b: null, a: 0x10}, {a: '16', b: ~}]").Items; !tree.Equal(pair[0], pair[1]) || tree.Equal(pair[0], pair[2]) {
		t.Error("Equal does not go by what would be printed")
	}
}

func FuzzResolve(f *testing.F) {
	for _, text := range []string{"", "~", "True", "-0", "0b1", "-0b1", "0o7", "09", "1_", "_1", "._1", "1e", "1e999", ".inf", "0x", "0x1p2", "18446744073709551616"} {
		f.Add(text)
	}
	kinds := map[string]tree.Kind{"!!null": tree.Null, "!!bool": tree.Bool, "!!int": tree.Int, "!!float": tree.Float}
	f.Fuzz(func(t *testing.T, text string) {
		theirs := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
		want, typed := kinds[theirs.ShortTag()]
		if !typed {
			want = tree.String
		}
		ours := &tree.Node{Kind: tree.Resolve(text), Value: text}
		if ours.Kind != want {
			t.Fatalf("%q is %s, but %s to the library", text, ours.Kind, want)
		}
		var number float64
		if (want == tree.Int || want == tree.Float) && ours.IsFinite() && (theirs.Decode(&number) != nil || !reflect.DeepEqual(number, ours.Float())) {
			t.Errorf("%q is %v, but %v to the library", text, ours.Float(), number)
		}
	})
}
