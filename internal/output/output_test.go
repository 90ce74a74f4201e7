package output

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/testenv"
	"github.com/strake-dev/strake/internal/tree/treetest"
	"github.com/strake-dev/strake/resource"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// contents returns the text of each file under dir, and "/" for each folder.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		text, _ := os.ReadFile(filepath.Join(dir, path))
		if found[path] = string(text); entry.IsDir() {
			found[path] = "/"
		}
		return nil
	}))
	return found
}

func objects(t *testing.T, text string) []*resource.Resource {
	t.Helper()
	resources, err := resource.FromDocuments(treetest.Documents(t, strings.ReplaceAll(text, "\n", "\n---\n")))
	check(t, err)
	return resources
}

func TestFileNames(t *testing.T) {
	const web, space = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: Web}}", "\n{apiVersion: v1, kind: Namespace, metadata: {name: a}}"
	for text, want := range map[string]string{
		web + space: "apps_v1_deployment_web.yaml v1_namespace_a.yaml",
		web + space + "\n{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: a}}": "default_apps_v1_deployment_web.yaml v1_namespace_a.yaml a_v1_pod_p.yaml",
	} {
		if got := strings.Join(fileNames(objects(t, text)), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryResourceGetsAFileOfItsOwnInTheFolder(t *testing.T) {
	long := strings.Repeat("é", 200)
	var resources []*resource.Resource
	var want []string
	for _, text := range []string{"a", "A", "a~2", "a_a", "a/b", "a%2fb", "..", "../../up", "/root", `..\up`, "a\x00b", "a\nb", long + "1", long + "2"} {
		for _, keys := range [][]string{{"metadata", "name"}, {"metadata", "namespace"}, {"kind"}, {"apiVersion"}} {
			r := objects(t, "{kind: K, metadata: {name: x}}")[0].WithString(text, diag.Pos{}, keys...)
			content, err := r.AsYAML()
			check(t, err)
			resources, want = append(resources, r), append(want, string(content))
		}
	}
	top := t.TempDir()
	check(t, ToFolder(t.Context(), filepath.Join(top, "a", "out"), resources))

	var got []string
	for path, text := range contents(t, top) {
		if filepath.Dir(path) == filepath.Join("a", "out") {
			got = append(got, text)
		} else if path != "a" && path != "a/out" {
			t.Errorf("%s was written", path)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Error(diff)
	}
}

func TestFailureLeavesNothing(t *testing.T) {
	const good = "{kind: A, metadata: {name: old}}\n{kind: A, metadata: {name: new}}\n"
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx       context.Context
		dir, text string
	}{
		{t.Context(), "out", good + "{kind: A, metadata: {name: folder}}"},
		{t.Context(), "out", good + "{kind: A, metadata: {name: unprintable}, a: .nan}"},
		{t.Context(), "out/a_old.yaml", good},
		{cancelled, "out", good},
		{cancelled, "new", good},
		{cancelled, "new/and/deep", good},
	} {
		top := testenv.Tree(t, "-- out/a_old.yaml --\nold\n-- out/a_folder.yaml/file --\n")
		before := contents(t, top)
		if err := ToFolder(c.ctx, filepath.Join(top, c.dir), objects(t, c.text)); err == nil {
			t.Errorf("%s: no error for %s", c.dir, c.text)
		}
		if diff := cmp.Diff(before, contents(t, top)); diff != "" {
			t.Errorf("%s:\n%s", c.dir, diff)
		}
	}
}

func TestReplacedFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs Unix modes and links")
	}
	top := testenv.Tree(t, "-- precious --\nkept\n-- out/a_private.yaml --\n-- out/unrelated --\nkept\n")
	out := filepath.Join(top, "out")
	check(t, os.Chmod(out+"/a_private.yaml", 0o600))
	check(t, os.Symlink("../precious", out+"/a_link.yaml"))
	check(t, ToFolder(t.Context(), out, objects(t, "{kind: A, metadata: {name: private}}\n{kind: A, metadata: {name: link}}")))

	info, err := os.Stat(out + "/a_private.yaml")
	check(t, err)
	if got := contents(t, top); got["precious"] != "kept\n" || got["out/unrelated"] != "kept\n" || !strings.Contains(got["out/a_link.yaml"], "link") || info.Mode() != 0o600 {
		t.Errorf("got %q, and the mode %v", got, info.Mode())
	}
}

func TestStream(t *testing.T) {
	large := strings.Repeat("# filler\n", spoolInMemory/9+1)
	for _, first := range []string{"a: 1\n", large} {
		var out strings.Builder
		sink := NewStream(&out)
		check(t, sink.Add(t.Context(), "dev", strings.NewReader(first)))
		check(t, sink.Add(t.Context(), "two\nlines\u2028", strings.NewReader("b: 2\n")))
		if out.Len() > 0 {
			t.Error("something was shown before the commit")
		}
		check(t, sink.Commit())
		sink.Close()
		if want := "# dev\n" + first + "---\n# two\ufffdlines \nb: 2\n"; out.String() != want {
			t.Errorf("got %.100q", out.String())
		}
	}
}

func TestTree(t *testing.T) {
	for targets, want := range map[string]string{
		". a/b ../../c /d":   "out/a/b/manifests.yaml out/c/manifests.yaml out/d/manifests.yaml out/manifests.yaml",
		"a ../a":             "",
		"a a/manifests.yaml": "",
	} {
		top := t.TempDir()
		sink, err := NewTree(filepath.Join(top, "out"))
		for _, target := range strings.Fields(targets) {
			if err == nil {
				err = sink.Add(t.Context(), target, strings.NewReader(target))
			}
		}
		if err == nil {
			err = sink.Commit()
		}
		sink.Close()
		written := contents(t, top)
		maps.DeleteFunc(written, func(_, text string) bool { return err == nil && text == "/" })
		if got := strings.Join(slices.Sorted(maps.Keys(written)), " "); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", targets, got, err, want)
		}
	}
}

func TestOnlyChangedFilesAreReplaced(t *testing.T) {
	dir := t.TempDir()
	write := func(value string) (kept, edited fs.FileInfo) {
		check(t, ToFolder(t.Context(), dir, objects(t, "{kind: K, metadata: {name: kept}}\n{kind: K, metadata: {name: edited}, value: "+value+"}")))
		kept, err := os.Stat(filepath.Join(dir, "k_kept.yaml"))
		check(t, err)
		edited, err = os.Stat(filepath.Join(dir, "k_edited.yaml"))
		check(t, err)
		return kept, edited
	}
	kept, edited := write("old")
	keptAgain, editedAgain := write("new")
	if !os.SameFile(kept, keptAgain) || os.SameFile(edited, editedAgain) || !strings.Contains(contents(t, dir)["k_edited.yaml"], "new") {
		t.Errorf("the folder holds %v", contents(t, dir))
	}
}
