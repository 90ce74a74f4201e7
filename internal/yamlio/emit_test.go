package yamlio

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	yaml2 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

var awkward = []string{
	"", " ", "  ", "\n", "\n\n", "\t", "\r", "a", "B", "word", "several words in a row ", "é", "世界", "😀", "\u00a0", "\u2028", "\u2029",
	"\ufeff", "\x00", "\x1b", ":", ": ", "#", " #", "-", "- ", "---", "...", "?", "*", "&", "!", "|", ">", "'", `"`, `\`, "%", "@", "`",
	",", "[", "]", "{", "}", "<", "=", "_", ".", "+", "0", "1", "9", "10", "007", "0x", "0b", "0o", "1F", "e", "E3", "1.5", "1:30", "59",
	"yes", "No", "on", "y", "true", "null", "~", ".inf", ".nan", "2020-01-02", "T03:04:05Z", " 03:04:05",
	strings.Repeat("x", 70), strings.Repeat("ab ", 30),
}

func randomText(r *rand.Rand) string {
	var text strings.Builder
	for range 1 + r.IntN(1+r.IntN(10)) {
		text.WriteString(awkward[r.IntN(len(awkward))])
	}
	return text.String()
}

func randomValue(r *rand.Rand, depth int) any {
	switch choice := r.IntN(12); {
	case choice < 3 && depth > 0:
		return randomMap(r, depth-1)
	case choice < 5 && depth > 0:
		items := make([]any, r.IntN(4))
		for i := range items {
			items[i] = randomValue(r, depth-1)
		}
		return items
	case choice == 5:
		numbers := []any{nil, true, false, r.Int64(), -r.Int64N(100), r.Uint64(), r.NormFloat64(), 1234567.5, 1e3, 1e19, 1e20, 1e21, 1e-7}
		return numbers[r.IntN(len(numbers))]
	}
	return randomText(r)
}

func randomMap(r *rand.Rand, depth int) map[string]any {
	fields := map[string]any{}
	for range r.IntN(5) {
		if key := randomText(r); len(key) < 150 && key != "<<" && keepsOrderTotal(fields, key) {
			fields[key] = randomValue(r, depth)
		}
	}
	return fields
}

// keepsOrderTotal refuses a key that would make the library's order depend on chance.
func keepsOrderTotal(fields map[string]any, key string) bool {
	for a := range fields {
		for b := range fields {
			if compareKeys(a, b) < 0 && compareKeys(b, key) < 0 && compareKeys(key, a) < 0 {
				return false
			}
		}
	}
	return true
}

func TestEmittersMatchTheLibraries(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		value := randomMap(r, 4)
		root, err := FromValue(value, diag.Pos{})
		if err != nil {
			t.Fatal(err)
		}
		want, err := yaml.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := AppendYAML(nil, root); string(got) != string(want) {
			t.Fatalf("YAML differs\n got: %q\nwant: %q", got, want)
		}

		text := randomText(r) + "\x7f\u0085\b\f\xff"
		want, _ = json.Marshal(text)
		if got := AppendJSONString(nil, text); string(got) != string(want) {
			t.Fatalf("JSON differs\n got: %s\nwant: %s", got, want)
		}
	}
}

func FuzzEmitText(f *testing.F) {
	for _, text := range append(awkward, "\x7f", "a\u0085b", "0b-1", "1_0", "._1", "<<") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		root := tree.NewMap(diag.Pos{}, tree.NewField("key", tree.NewString(text, diag.Pos{})))
		got, _ := AppendYAML(nil, root)
		if want, _ := yaml2.Marshal(map[string]string{"key": text}); string(got) != string(want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
