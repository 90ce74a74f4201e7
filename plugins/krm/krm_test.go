package krm_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

func TestLongStringsStayOnOneLine(t *testing.T) {
	words := []string{"a", "word", "longer-word", " ", "  ", `\`, `\ `, `"`, "'", ": ", " #", "- ", "\t", "é", "😀", "|"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var text strings.Builder
		vocabulary := words[:3+random.IntN(len(words)-2)]
		for range random.IntN(90) {
			text.WriteString(vocabulary[random.IntN(len(vocabulary))] + strings.Repeat(" ", random.IntN(2)))
		}
		value := text.String()
		lines := len(roundTrip(t, "short"))
		if got := roundTrip(t, value); len(got) != lines {
			t.Fatalf("%q is folded:\n%s", value, bytes.Join(got, []byte("\n")))
		}
		roundTrip(t, value+"\n"+value)
		roundTrip(t, value+"\u2028"+value)
	}
}

// roundTrip puts value in a list, checks that it can be read back, and returns the list's lines.
func roundTrip(t *testing.T, value string) [][]byte {
	t.Helper()
	item, err := resource.FromValue(map[string]any{
		"kind": "K", "metadata": map[string]any{"name": "n"}, "a": value, "b": []any{value, []any{value}, map[string]any{"c": value}},
	}, diag.Pos{})
	if err != nil {
		t.Fatal(err)
	}
	text, err := (&krm.List{Items: []*resource.Resource{item}, Config: item}).AsYAML()
	if err != nil {
		t.Fatal(err)
	}
	list, err := krm.Parse(&diag.File{Text: string(text)})
	if err != nil || !tree.Equal(list.Items[0].Root(), item.Root()) || !tree.Equal(list.Config.Root(), item.Root()) {
		t.Fatalf("%q does not survive (%v):\n%s", value, err, text)
	}
	return bytes.Split(text, []byte("\n"))
}

func TestServeAnswersInKindAndReportsErrors(t *testing.T) {
	fail := func(context.Context, *krm.List) error { return errors.New("no") }
	for input, want := range map[string]string{
		"kind: ResourceList\nitems:\n- kind: K\nfunctionConfig: {kind: F}\n": `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- kind: K
functionConfig:
  kind: F
results:
- message: "no"
  resourceRef:
    kind: F
  severity: error
`,
		`{"kind": "ResourceList"}`: `{"apiVersion":"config.kubernetes.io/v1","items":[],"kind":"ResourceList","results":[{"message":"no","severity":"error"}]}`,
	} {
		var out strings.Builder
		if err := krm.Serve(t.Context(), strings.NewReader(input), &out, fail); err == nil {
			t.Error("Serve hid the error")
		}
		if diff := cmp.Diff(want, out.String()); diff != "" {
			t.Error(diff)
		}
	}
}
