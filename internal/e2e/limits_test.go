package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/internal/build"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/testenv"
	"github.com/strake-dev/strake/internal/yamlio"
)

func repeat(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i))
	}
	return text.String()
}

// stack returns the layers l0 to ln, each of which includes the next as its kustomization says.
func stack(n int, kustomization func(next string) string, last string) map[string]string {
	files := map[string]string{fmt.Sprintf("l%d/kustomization.yaml", n): last}
	for i := range n {
		files[fmt.Sprintf("l%d/kustomization.yaml", i)] = kustomization(fmt.Sprintf("../l%d", i+1))
	}
	return files
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return widget(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	laughs := widget("\n  a0: &a0 [x]\n" + repeat(40, func(i int) string { return fmt.Sprintf("  a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i) }))
	runAll(t, []faultCase{
		{name: "nesting", resources: nested(yamlio.MaxDepth + 1), refusal: "app.yaml:4:1007: maps and lists nest more than 1000 deep"},
		{name: "endless nesting", resources: nested(1 << 20), refusal: "app.yaml"},
		{name: "nesting in JSON", resources: strings.Repeat("[", 1<<20), refusal: "app.yaml:1:1002: maps and lists nest"},
		{name: "aliases", resources: laughs, refusal: "app.yaml: aliases expand to more than 64 MiB"},
		{name: "documents", resources: strings.Repeat("kind: A\n---\n", yamlio.MaxDocuments+1), refusal: "app.yaml: this file has more than 500000 documents"},
		{
			name: "copies", resources: widget("[x]"), kustomization: patch(strings.Repeat("- {op: copy, from: /spec, path: /spec/-}\n", 60)),
			refusal: "this would copy more than 64 MiB",
		},
		{
			name: "overlays", kustomization: "bases: [l0]", refusal: "kustomization.yaml:1:1: kustomizations are stacked more than 1000 deep",
			files: stack(build.MaxDepth, func(next string) string { return "resources: [" + next + "]" }, "resources: []"),
		},
		{
			name: "components", kustomization: "components: [l0]", refusal: "this applies more than 100000 components",
			files: stack(60, func(next string) string { return "kind: Component\ncomponents: [" + next + ", " + next + "]" }, "kind: Component\nresources: []"),
		},
		{
			name: "a base that multiplies", kustomization: "bases: [l0]", refusal: "l20/kustomization.yaml:1:1: this is included so often",
			files: stack(20, func(next string) string { return "resources: [" + next + ", " + next + "]" }, "configMapGenerator: [{name: a}]"),
		},
		{
			name: "a cycle", kustomization: "bases: [l0]", refusal: "l2/kustomization.yaml:1:13: these kustomizations include each other in a cycle: l0 -> l1 -> l2 -> l0",
			files: stack(2, func(next string) string { return "resources: [" + next + "]" }, "resources: [../l0]"),
		},
	})
}

// TestSharedBasesAreBuiltOnce would take 2^60 steps otherwise.
func TestSharedBasesAreBuiltOnce(t *testing.T) {
	fsys := fstest.MapFS{}
	for name, text := range stack(60, func(next string) string { return "resources: [" + next + ", " + next + "]" }, "resources: []") {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if _, err := api.Build(t.Context(), "l0", api.Options{FS: api.FromFS(fsys)}); err != nil {
		t.Fatal(err)
	}
}

func TestFileSizeLimit(t *testing.T) {
	dir := testenv.Tree(t, "-- kustomization.yaml --\nresources: [huge.yaml]\n-- huge.yaml --\n")
	if err := os.Truncate(filepath.Join(dir, "huge.yaml"), load.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := api.Build(t.Context(), dir, api.Options{}); err == nil || !strings.Contains(err.Error(), "huge.yaml: it is larger than 256 MiB") {
		t.Fatalf("got %v", err)
	}
}
