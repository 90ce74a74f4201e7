package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strake-dev/strake/internal/testenv"
)

// eachFileSystem runs a test in the folder app of one tree, on disk and mounted.
func eachFileSystem(t *testing.T, test func(*testing.T, Root)) {
	var archive strings.Builder
	for _, name := range strings.Fields(`outside.yaml app-other/near.yaml app/kustomization.yaml app/a.yaml app/b.yaml
		app/.hidden.yaml app/[x].txt app/sub/c.yaml app/sub/deep/d.yaml app/.git/e.yaml`) {
		fmt.Fprintf(&archive, "-- %s --\n%[1]s\n", name)
	}
	top, err := filepath.EvalSymlinks(testenv.Tree(t, archive.String()))
	if err != nil {
		t.Fatal(err)
	}
	for name, destination := range map[string]string{
		"in": "sub/c.yaml", "chain": "in", "absolute": filepath.Join(top, "app", "a.yaml"), "out": "../outside.yaml",
		"sub/up": "..", "far": "../app-other", "dangling": "nothing", "loop": "loop", "deep": "sub/deep", "through": "deep/../c.yaml",
	} {
		if err := os.Symlink(destination, filepath.Join(top, "app", name)); err != nil {
			testenv.Missing(t, "no symbolic links: %v", err)
		}
	}
	for name, fsys := range map[string]FileSystem{"disk": Disk{}, "mount": Mount(os.DirFS(top), top)} {
		t.Run(name, func(t *testing.T) { test(t, Root{FS: fsys, Dir: filepath.Join(top, "app"), Display: RelativeTo(top)}) })
	}
}

func loaded(root Root, name string) string {
	file, err := root.Load(name)
	if err != nil {
		return err.Error()
	}
	return "read " + strings.TrimSpace(file.Text)
}

func TestLoad(t *testing.T) {
	eachFileSystem(t, func(t *testing.T, root Root) {
		for name, want := range map[string]string{
			"a.yaml": "read app/a.yaml", "../app/./a.yaml": "read app/a.yaml", filepath.Join(root.Dir, "a.yaml"): "read app/a.yaml",
			"chain": "read app/sub/c.yaml", "absolute": "read app/a.yaml", "sub/up/sub/up/b.yaml": "read app/b.yaml",
			"through":                "read app/sub/c.yaml", // in a link, .. follows the link before it
			"../outside.yaml":        "is outside the kustomization's folder",
			"../app-other/near.yaml": "is outside the kustomization's folder",
			"out":                    "is a link that leads outside",
			"far/near.yaml":          "is a link that leads outside",
			"sub":                    "is a folder",
			"":                       "a path is missing",
			"dangling":               "does not exist",
			"sub/c.yml":              "did you mean `sub/c.yaml`?",
			"loop":                   "cannot read loop",
			"a.yaml/below":           "a.yaml/below",
		} {
			if got := loaded(root, name); !strings.Contains(got, want) {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
		if _, err := root.Load("missing"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing file gave %v", err)
		}
		if root.Unrestricted = true; loaded(root, "out") != "read outside.yaml" {
			t.Errorf("without the restriction: %s", loaded(root, "out"))
		}
	})
}

func TestMountHasNoWayOut(t *testing.T) {
	eachFileSystem(t, func(t *testing.T, root Root) {
		root.FS, root.Unrestricted = Mount(os.DirFS(root.Dir), root.Dir), true
		outside := filepath.Join(root.Dir, "..", "outside.yaml")
		for _, name := range []string{"out", "far/near.yaml", "../outside.yaml", "../app-other/near.yaml", outside} {
			if got := loaded(root, name); !strings.Contains(got, errLinkOutside.Error()) {
				t.Errorf("%s: %s", name, got)
			}
		}
		_, readErr := root.FS.ReadFile(outside)
		if _, listErr := root.FS.ReadDir(filepath.Dir(outside)); readErr == nil || listErr == nil {
			t.Errorf("got %v and %v", readErr, listErr)
		}
	})
}

func TestExpand(t *testing.T) {
	eachFileSystem(t, func(t *testing.T, root Root) {
		for pattern, want := range map[string]string{
			"*.yaml":         "[a.yaml b.yaml] <nil>",
			"./[b-z].y?ml":   "[b.yaml] <nil>",
			".*.yaml":        "[.hidden.yaml] <nil>",
			"**/*.yaml":      "[a.yaml b.yaml sub/c.yaml sub/deep/d.yaml] <nil>",
			"**/**/d.yaml":   "[sub/deep/d.yaml] <nil>",
			"s*/c.yaml":      "[sub/c.yaml] <nil>",
			"sub/deep/**":    "[sub/deep/d.yaml] <nil>",
			"../*.yaml":      "[../outside.yaml] <nil>", // for Load to refuse
			"[x].txt":        "[[x].txt] <nil>",
			"not-a-pattern":  "[not-a-pattern] <nil>",
			"*.json":         "[] nothing matches *.json",
			"kustomization*": "[] nothing matches kustomization*",
			"[a":             "[] [a does not exist, and is not a valid pattern",
		} {
			if got := fmt.Sprint(root.Expand(pattern)); got != want {
				t.Errorf("%s: got %s, want %s", pattern, got, want)
			}
		}
	})
}

func TestReadAll(t *testing.T) {
	for _, size := range []int64{-1, 0, 4, 1000} { // a file may change after it is measured
		if got, err := ReadAll(strings.NewReader("text"), size); got != "text" {
			t.Errorf("size %d: got %q, %v", size, got, err)
		}
	}
	if _, err := ReadAll(strings.NewReader(""), MaxFileSize+1); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
