package oracle

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/internal/testenv"
)

func TestExamplesBuildAsInKustomize(t *testing.T) {
	examples := os.DirFS(filepath.Join(testenv.ModuleRoot(), "examples"))
	for _, target := range []string{"overlays/staging", "overlays/prod", "components/prod", "generators/prod", "replacements"} {
		t.Run(target, func(t *testing.T) {
			tree := files{"top/kustomization.yaml": "resources: [" + path.Join("..", target) + "]\n"}
			err := fs.WalkDir(examples, ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				content, err := fs.ReadFile(examples, name)
				tree[name] = string(content)
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
			want, err := tree.withKustomize()
			if err != nil {
				t.Fatal(err)
			}
			if got, err := tree.withStrake(t); err != nil || got != want || got == "" {
				t.Errorf("error: %v\n%s", err, cmp.Diff(want, got))
			}
		})
	}
}
