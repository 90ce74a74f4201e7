package helm

import (
	"math/rand/v2"
	"strings"
	"testing"

	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"
	"sigs.k8s.io/yaml"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// randomValues gives each key one shape, since kustomize refuses to merge a map with anything else.
func randomValues(random *rand.Rand, indent string) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var text strings.Builder
	for _, key := range []string{"s", "t", "list", "map", "other"} {
		value := pick("1", `""`, "text", `"5"`, "1.5", "true", "yes", `"no"`, "1000000")
		switch {
		case random.IntN(3) == 0:
			continue
		case random.IntN(5) == 0:
			value = pick("", "null", "~")
		case key == "list":
			value = pick("[]", "[1, null]", "[{name: a, x: null}]", "[{name: b}, on]")
		case len(key) > 1:
			if value = "{}"; len(indent) < 4 {
				value = "\n" + randomValues(random, indent+"  ") + pick("", "", "", "", indent+"  $patch: "+pick("delete", "replace", "merge"))
			}
		}
		text.WriteString(indent + key + ": " + value + "\n")
	}
	return text.String()
}

func TestValuesMergeAsInKustomize(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 4000 {
		file, inline, mode := "file: 1\n"+randomValues(random, ""), "inline: 1\n"+randomValues(random, ""), []string{overrideValues, mergeValues}[i%2]
		want := mergedByKyaml(t, file, inline, mode)
		g := generator{
			chart: kustomization.HelmChart{ValuesInline: parse(t, inline), ValuesMerge: mode},
			files: func(string) (*diag.File, error) { return &diag.File{Text: file}, nil },
		}
		got, err := g.firstValues(g.path, nil)
		if err != nil {
			t.Fatal(err)
		}
		if !tree.Equal(parse(t, got.Text), parse(t, want)) {
			t.Fatalf("%s of the file\n%s\nand inline\n%s\ngives\n%s\nwant\n%s", mode, file, inline, got.Text, want)
		}
	}
}

func mergedByKyaml(t *testing.T, file, inline, mode string) string {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatalf("%v\n%s\n%s", err, file, inline)
		}
	}
	var values map[string]any
	check(yaml.Unmarshal([]byte(inline), &values))
	over, err := kyaml.FromMap(values)
	check(err)
	under := kyaml.MustParse(file)
	if mode == mergeValues {
		under, over = over, under
	}
	merged, err := merge2.Merge(over, under, kyaml.MergeOptions{})
	check(err)
	values, err = merged.Map()
	check(err)
	text, err := yaml.Marshal(values)
	check(err)
	return string(text)
}

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	docs, err := yamlio.ParseString("values.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return docs[0]
}
