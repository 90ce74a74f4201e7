package diff

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

var update = flag.Bool("update", false, "rewrite what the archives in testdata expect")

func parse(t testing.TB, text string) Build {
	t.Helper()
	resources, err := resource.Parse(&diag.File{Name: "objects.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return Build{Resources: resources}
}

func written(t testing.TB, r *Report) (text, markdown, asJSON string) {
	t.Helper()
	var a, b, c strings.Builder
	for _, err := range []error{r.WriteText(&a, false), r.WriteMarkdown(&b), r.WriteJSON(&c)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if !json.Valid([]byte(c.String())) {
		t.Fatalf("not JSON: %s", c.String())
	}
	return a.String(), b.String(), c.String()
}

// TestArchives compares TARGET/old with TARGET/new. The last file is the text expected, and no format may show "hunter".
func TestArchives(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	for _, file := range paths {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var c Collector
			want := &archive.Files[len(archive.Files)-1]
			for sides := range slices.Chunk(archive.Files[:len(archive.Files)-1], 2) {
				differences := Compare(parse(t, string(sides[0].Data)), parse(t, string(sides[1].Data)), ByIdentity)
				c.Add(Target{path.Dir(sides[0].Name), Changed}, differences, nil)
			}
			text, markdown, asJSON := written(t, c.Report())
			if strings.Contains(text+markdown+asJSON, "hunter") {
				t.Errorf("a secret shows in\n%s%s%s", text, markdown, asJSON)
			}
			if *update {
				want.Data = []byte(text)
				if err := os.WriteFile(file, txtar.Format(archive), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if difference := cmp.Diff(string(want.Data), text); difference != "" {
				t.Error(difference)
			}
		})
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const object = `{apiVersion: v1, kind: ConfigMap, metadata: {name: "a\e[2J"}, data: {"k\n# x": %q}}`
	var c Collector
	hostile := "same\n```\n</details>\n````\n@everyone \x1b[31m\u202e\r\n"
	c.Add(Target{"`<b>\n", Changed}, Compare(parse(t, fmt.Sprintf(object, "same\n```\n")), parse(t, fmt.Sprintf(object, hostile)), ByIdentity), nil)
	text, markdown, _ := written(t, c.Report())
	if strings.ContainsAny(text+markdown, "\x1b\r\u202e") || strings.Contains(text, "\n# x") {
		t.Errorf("a control character got through:\n%q", text+markdown)
	}
	parts := strings.Split(markdown, "\n`````")
	if len(parts) != 3 || !strings.HasSuffix(parts[0], "### `` `<b>\ufffd ``\n") || !strings.Contains(parts[1], "@everyone") || parts[2] != "\n" {
		t.Errorf("not all of the text is inside code:\n%s", markdown)
	}
}

func manyDeployments(t testing.TB, count int, image string) Build {
	t.Helper()
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, `---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: app%d}, spec: {template: {spec: {containers: [{name: a, image: %s}, {name: b}]}}}}
`, i, image)
	}
	return parse(t, text.String())
}

func TestMarkdownFitsAComment(t *testing.T) {
	var c Collector
	huge := parse(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: huge}, data: {k: \""+strings.Repeat(`line\n`, 50_000)+"\"}}")
	c.Add(Target{"a", Changed}, Compare(Build{}, huge, ByIdentity), nil)
	c.Add(Target{"b", Changed}, Compare(manyDeployments(t, 2000, "old"), manyDeployments(t, 2000, "new"), ByIdentity), nil)
	_, markdown, _ := written(t, c.Report())
	for _, want := range []string{"2000 changed", "more lines left out", `Deployment "app0"`, "more changes did not fit"} {
		if !strings.Contains(markdown, want) {
			t.Errorf("the comment lacks %q", want)
		}
	}
	if len(markdown) > 65_536 {
		t.Errorf("the comment has %d bytes", len(markdown))
	}
}

func TestColor(t *testing.T) {
	var c Collector
	c.Add(Target{"a", Changed}, Compare(manyDeployments(t, 1, "old"), manyDeployments(t, 1, "new"), ByIdentity), nil)
	var text strings.Builder
	if err := c.Report().WriteText(&text, true); err != nil || !strings.Contains(text.String(), "\x1b[31m-   old\x1b[0m\n\x1b[32m+   new\x1b[0m\n") {
		t.Errorf("%v: %q", err, text.String())
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, count := range []int{100, 10_000} {
		before, after := manyDeployments(b, count, "old"), manyDeployments(b, count, "new")
		b.Run(fmt.Sprint("objects=", count), func(b *testing.B) {
			for b.Loop() {
				var c Collector
				c.Add(Target{"a", Changed}, Compare(before, after, ByIdentity), nil)
				written(b, c.Report())
			}
		})
	}
}
