package gitfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/internal/git/gittest"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/parallel"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir, ref string) *FS {
	t.Helper()
	fsys, err := Open(t.Context(), dir, ref)
	must(t, err)
	t.Cleanup(fsys.Close)
	return fsys
}

// snapshot describes all that fsys shows under dir, with links followed.
func snapshot(t testing.TB, fsys load.FileSystem, dir string) []string {
	t.Helper()
	entries, err := fsys.ReadDir(dir)
	must(t, err)
	var lines []string
	for _, entry := range entries {
		if entry.Name() == ".git" {
			continue
		}
		path, isDir, err := fsys.Resolve(dir, entry.Name())
		lines = append(lines, fmt.Sprint(entry.Name(), entry.Type()))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		must(t, err)
		if isDir {
			lines = append(append(lines, path), snapshot(t, fsys, path)...)
			continue
		}
		text, err := fsys.ReadFile(path)
		must(t, err)
		lines = append(lines, path, text)
	}
	return lines
}

func withSubmodule(t *testing.T) (repo, module gittest.Repo) {
	gittest.Isolate(t)
	library := gittest.Init(t, t.TempDir(), "-- deep/lib.yaml --\none\n-- same.yaml --\nsame\n")
	repo = gittest.Init(t, t.TempDir(), `
-- app/a.yaml --
a
-- app.yaml --
sorted before the folder by git, and after it by name
-- app/empty --
-- with space/é.yaml --
b
-- .gitignore --
ignored
`)
	must(t, os.Symlink("../with space", filepath.Join(repo.Dir, "app/link")))
	repo.Git("submodule", "add", library.Dir, "vendor/lib")
	repo.Commit("")
	return repo, gittest.Init(t, filepath.Join(repo.Dir, "vendor/lib"), "")
}

func TestShowsWhatTheWorkTreeShowed(t *testing.T) {
	repo, module := withSubmodule(t)
	outside := filepath.Join(t.TempDir(), "outside")
	must(t, os.WriteFile(outside, []byte("no newline\x00"), 0o666))
	must(t, os.Symlink(outside, filepath.Join(repo.Dir, "absolute")))
	must(t, os.Symlink("nowhere", filepath.Join(repo.Dir, "dangling")))
	must(t, os.WriteFile(filepath.Join(repo.Dir, "long"), []byte(strings.Repeat("x", 300_000)), 0o666))
	repo.Git("config", "filter.crypt.clean", "tr a-z n-za-m")
	repo.Git("config", "filter.crypt.smudge", "tr a-z n-za-m")
	repo.Commit("-- .gitattributes --\n*.bat text eol=crlf\n*.key filter=crypt\n-- a.bat --\none\r\ntwo\r\n-- a.key --\nplain\n")
	repo.Git("tag", "-a", "-m", "v1", "v1")
	want := snapshot(t, load.Disk{}, repo.Dir)

	module.Commit("-- deep/lib.yaml --\ntwo\n")
	repo.Git("rm", "-r", "app")
	repo.Commit("-- new.yaml --\n-- a.bat --\nthree\r\n")
	fsys := open(t, filepath.Join(repo.Dir, "app"), "v1")
	must(t, parallel.Workers(4, 4, func(int) error {
		if diff := cmp.Diff(want, snapshot(t, fsys, repo.Dir)); diff != "" {
			return errors.New(diff)
		}
		return nil
	}))

	t.Chdir(filepath.Join(repo.Dir, "with space"))
	if path, _, err := fsys.Resolve("", "../app/link/é.yaml"); path != filepath.Join(repo.Dir, "with space/é.yaml") {
		t.Errorf("from the working folder: %q, %v", path, err)
	}
	for _, name := range []string{"../new.yaml", "../app.yaml/below"} {
		if _, _, err := fsys.Resolve("", name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSubmoduleWithoutTheCommitIsAnError(t *testing.T) {
	repo, _ := withSubmodule(t)
	repo.Git("update-index", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",vendor/lib")
	repo.Git("commit", "-m", "move")
	if _, err := open(t, repo.Dir, "HEAD").ReadDir(filepath.Join(repo.Dir, "vendor/lib")); err == nil || !strings.Contains(err.Error(), "lacks the object") {
		t.Errorf("got %v", err)
	}
}

func TestBadRevisions(t *testing.T) {
	gittest.Isolate(t)
	repo := gittest.Init(t, t.TempDir(), "-- a --\n")
	for _, ref := range []string{"missing", "--output=written", "--all", "^HEAD", "HEAD..HEAD"} {
		_, openErr := Open(t.Context(), repo.Dir, ref)
		_, fromErr := Changed(t.Context(), repo.Dir, ref, "")
		_, toErr := Changed(t.Context(), repo.Dir, "HEAD", ref)
		for _, err := range []error{openErr, fromErr, toErr} {
			if err == nil || !strings.Contains(err.Error(), "has no revision") {
				t.Errorf("%s: %v", ref, err)
			}
		}
	}
	if _, err := Open(t.Context(), t.TempDir(), "HEAD"); err == nil || !strings.Contains(err.Error(), "cannot find the git repository") {
		t.Errorf("outside a repository: %v", err)
	}
}

func TestChanged(t *testing.T) {
	repo, module := withSubmodule(t)
	first := repo.Commit("-- gone --\n-- touched --\nsame\n")
	check := func(from, to string, want ...string) {
		t.Helper()
		index := filepath.Join(repo.Dir, ".git/index")
		before, _ := os.ReadFile(index)
		got, err := Changed(t.Context(), filepath.Join(repo.Dir, "app"), from, to)
		must(t, err)
		for i, name := range want {
			want[i] = filepath.Join(repo.Dir, name)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		if after, _ := os.ReadFile(index); string(before) != string(after) {
			t.Error("the index was written")
		}
	}
	must(t, os.Chtimes(filepath.Join(repo.Dir, "touched"), time.Time{}, time.Now().Add(time.Hour)))
	must(t, os.Rename(filepath.Join(repo.Dir, "app/link"), filepath.Join(repo.Dir, "ignored")))
	must(t, os.Symlink("../with space", filepath.Join(repo.Dir, "app/link")))
	check(first, "")

	repo.Git("mv", "app.yaml", "moved.yaml")
	must(t, os.Remove(filepath.Join(repo.Dir, "gone")))
	repo.Write("-- app/a.yaml --\nchanged\n-- new/untracked --\n")
	module.Write("-- deep/lib.yaml --\ntwo\n-- extra --\n")
	all := func() []string {
		return []string{"app.yaml", "app/a.yaml", "gone", "moved.yaml", "new/untracked", "vendor/lib", "vendor/lib/deep/lib.yaml", "vendor/lib/extra"}
	}
	check(first, "", all()...)
	module.Commit("")
	repo.Commit("")
	check(first, "HEAD", all()...)
	check("HEAD", first, all()...)
	check(first+"~2", first+"~1", ".gitmodules", "app/link", "vendor/lib", "vendor/lib/deep/lib.yaml", "vendor/lib/same.yaml")
}

func BenchmarkLargeRepository(b *testing.B) {
	gittest.Isolate(b)
	var archive strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&archive, "-- team%d/app%d/%d.yaml --\nname: %d\n", i/1000, i/20, i, i%100)
	}
	repo := gittest.Init(b, b.TempDir(), archive.String())
	for name, dir := range map[string]string{"read 20 files": "team7/app350", "read 20000 files": "."} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fsys := open(b, repo.Dir, "HEAD")
				snapshot(b, fsys, filepath.Join(repo.Dir, dir))
				fsys.Close()
			}
		})
	}
	b.Run("changed", func(b *testing.B) {
		for b.Loop() {
			_, err := Changed(b.Context(), repo.Dir, "HEAD", "")
			must(b, err)
		}
	})
}
