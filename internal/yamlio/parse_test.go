package yamlio

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

// outline writes out all that trees hold, positions included.
func outline(nodes ...*tree.Node) string {
	var text strings.Builder
	for _, n := range nodes {
		fmt.Fprintf(&text, "(%s %d %q %s", n.Pos, n.Kind, n.Value, outline(n.Items...))
		for _, field := range n.Fields {
			fmt.Fprintf(&text, "%s %q %s", field.Pos, field.Key, outline(field.Value))
		}
		text.WriteString(")")
	}
	return text.String()
}

func TestParse(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x]\n"
	for i := range 20 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"---\n# nothing\n---\na: 1\n---\n":      `[{"a":1}]`,
		"a: 1\n---# comment\nb: 2":              `[{"a":1},{"b":2}]`,
		`{"a": "\/\ud83d\ude00"} {"b": 2}`:      `[{"a":"/😀"},{"b":2}]`,
		"a: &x {b: 1, c: 1}\nd: {<<: *x, c: 2}": `[{"a":{"b":1,"c":1},"d":{"b":1,"c":2}}]`,
		"a: 1\na: 1":                            `[{"a":1}]`,
		"a: 1\na: 2":                            `f:2:1: the key "a" is repeated`,
		"{\"a\": 1,\n \"a\": 2}":                `f:2:2: the key "a" is repeated`,
		"a: 1\nb: c: d":                         "f:2",
		"a: &x [*x]":                            "f:1",
		bomb:                                    "alias",
		strings.Repeat("[", 2*MaxDepth):         "deep",
	} {
		docs, err := ParseString("f", text)
		printed, _ := AppendJSON(nil, tree.NewList(diag.Pos{}, docs...))
		if got := fmt.Sprint(string(printed), err); !strings.Contains(got, want) {
			t.Errorf("%.60q: got %s, want %s", text, got, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, clean := range []string{"a: é\nb: |\n  one\n  two\n---\nc: [1]\n", "{\n  \"a\": \"é\"\n}\n"} {
		want, _ := ParseString("f", clean)
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
		for _, saved := range []string{"\ufeff" + clean, crlf, little, big} {
			if got, err := ParseString("f", saved); err != nil || outline(got...) != outline(want...) {
				t.Errorf("%q: got %s, %v", saved, outline(got...), err)
			}
		}
	}
}

func TestInlinePositions(t *testing.T) {
	docs, _ := ParseString("f", "block: |\n    a: 1\n    b: 2\nquoted: \"a: 1\\nb: 2\"\n")
	for key, want := range map[string]string{"block": "f:3:8", "quoted": "f:4:9"} {
		if inner, err := ParseInline(docs[0].Get(key)); err != nil || inner[0].Get("b").Pos.String() != want {
			t.Errorf("%s: got %s, %v", key, outline(inner...), err)
		}
	}
}

// FuzzSplit pads a stream, so that it is cut at the first marker in it.
func FuzzSplit(f *testing.F) {
	for _, text := range []string{
		"a: 1\n---\nb: 2", "a: |\n  x\n--- b", "a: 'x\n--- y'", "a: 1\r\n---\r\nb: 2", "a\n----\nb", "a: 1\n...\n%YAML 1.1\n---\nb: 2", "a: [\n---\n]", "a: |+\n  x\n\n---",
		"a: &x 1\n---\nb: *x", "a: 1\n...\n%YAML 1.1\n# why\n---\nb: 2", "a: \"x\u2028y\"\rb: 1\n---\nc: 2",
	} {
		f.Add(text)
	}
	padding := "#" + strings.Repeat(" ", chunkSize) + "\n"
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ParseString("f", text)
		if text = padding + text; strings.Contains(text, "\n---#") {
			return // a marker only to kustomize, and so to split
		}
		at := frame{file: &diag.File{Name: "f", Text: text}}
		// The library counts these as lines and split does not, so positions cannot be compared.
		at.fixed = strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r\u0085\u2028\u2029")
		want, wantErr := parseYAML(text, at, new(atomic.Int64))
		got, err := parse(text, at)
		if (err != nil) != (wantErr != nil) || outline(got...) != outline(want...) {
			t.Errorf("in pieces: %s, %v\nas one:    %s, %v", outline(got...), err, outline(want...), wantErr)
		}
	})
}

func FuzzJSON(f *testing.F) {
	for _, text := range []string{`{"a":[1,-0.5e3,true,null,"\u00e9\/"]}`, `{"a":1,"a":1}`, `{"a" 1}`, `[1,]`, `[1}`, "{\t\"\":{}\r\n}", `""`, `[1e999]`, `[18446744073709551616]`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		docs, err := readJSON(text, frame{file: &diag.File{Text: text}})
		var want, got any
		if json.Unmarshal([]byte(text), &want) != nil {
			if err == nil && len(docs) == 1 {
				t.Errorf("this is not JSON, but gave %s", outline(docs...))
			}
			return
		}
		if err != nil {
			refusals := []string{"repeated", "deep"}
			if notUTF8 := errors.Is(err, errNotJSON) && strings.ToValidUTF8(text, "") != text; !notUTF8 &&
				!slices.ContainsFunc(refusals, func(word string) bool { return strings.Contains(err.Error(), word) }) {
				t.Error(err)
			}
			return
		}
		printed, err := AppendJSON(nil, docs[0])
		if err != nil || json.Unmarshal(printed, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %s, %v", printed, err)
		}
	})
}
