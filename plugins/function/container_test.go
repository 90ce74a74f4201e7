//go:build unix

package function

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strake-dev/strake/internal/testenv"
)

func TestAKustomizationCannotWidenTheSandbox(t *testing.T) {
	dir := filepath.Join(testenv.Tree(t, "-- app/data/file --\n-- private/file --\n"), "app")
	if err := os.Symlink("../private", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	for container, want := range map[string]string{
		"{image: i, mounts: [{type: bind, src: data, dst: /d}]}":            "--mount type=bind,source=" + dir + "/data,target=/d,readonly -e",
		"{image: i, mounts: [{type: tmpfs, dst: /d, rw: true}]}":            "--mount type=tmpfs,target=/d -e",
		"{image: i, mounts: [{type: bind, src: ../private, dst: /d}]}":      "must be a relative path inside",
		"{image: i, mounts: [{type: bind, src: " + dir + ", dst: /d}]}":     "must be a relative path inside",
		"{image: i, mounts: [{type: bind, src: link, dst: /d}]}":            "link is a link that leads outside",
		"{image: i, mounts: [{type: bind, src: dta, dst: /d}]}":             "did you mean `data`?",
		"{image: i, mounts: [{type: bind, src: data, dst: '/d,source=x'}]}": "cannot have a comma",
		"{image: --help}":           "cannot start with -",
		"{image: i, network: true}": "pass --network",
	} {
		spec, err := readSpec(configWith(t, "example.com/v1", "F", "container: "+container))
		if err != nil {
			t.Fatal(err)
		}
		args, err := Options{}.containerArgs(spec.Container, dir)
		if err != nil {
			args = []string{err.Error()}
		}
		if got := strings.Join(args, " "); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", container, got, want)
		}
	}
}
