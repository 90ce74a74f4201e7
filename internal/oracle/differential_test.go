package oracle

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/version"
)

var (
	trees     = flag.Int("trees", 300, "how many random trees to compare")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first tree")
)

// files is a tree whose target is the folder top.
type files map[string]string

func (f files) String() string {
	var archive strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(&archive, "-- %s --\n%s", name, f[name])
	}
	return archive.String()
}

func (f files) withStrake(t testing.TB) (string, error) {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	result, err := api.Build(t.Context(), "top", api.Options{FS: api.FromFS(fsys)})
	if errors.As(err, new(*parallel.PanicError)) {
		t.Fatalf("%v\n%s", err, f)
	}
	return string(result.YAML()), err
}

func (f files) withKustomize() (_ string, err error) {
	defer parallel.Recover(&err)
	fsys := filesys.MakeFsInMemory()
	for name, text := range f {
		if err := fsys.WriteFile("/"+name, []byte(text)); err != nil {
			return "", err
		}
	}
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	built, err := krusty.MakeKustomizer(options).Run(fsys, "/top")
	if err != nil {
		return "", err
	}
	text, err := built.AsYaml()
	// The library names the version of whichever program links it.
	return strings.ReplaceAll(string(text), "managed-by: kustomize-(devel)", "managed-by: kustomize-"+version.Kustomize), err
}

// quietKustomize hides its notices of deprecation.
func quietKustomize(t *testing.T) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	stderr := os.Stderr
	os.Stderr = null
	log.SetOutput(io.Discard)
	t.Cleanup(func() { os.Stderr = stderr; null.Close() })
}

// isNeedlessRefusal recognises the two failures of kustomize, on trees that mean
// something, which the generator cannot steer clear of: two resources that share
// a name only between patches, and a replacement into a string that a patch made a number.
func isNeedlessRefusal(err error) bool {
	return err != nil && regexp.MustCompile("already registered id|produces ID conflict|as a !!int").MatchString(err.Error())
}

func TestRandomTreesBuildAsInKustomize(t *testing.T) {
	quietKustomize(t)
	built, differing := 0, 0
	for seed := *firstSeed; seed < *firstSeed+uint64(*trees) && differing < 10; seed++ {
		tree := randomTree(rand.New(rand.NewPCG(seed, 0)))
		want, wantErr := tree.withKustomize()
		got, gotErr := tree.withStrake(t)
		switch {
		case gotErr == nil && isNeedlessRefusal(wantErr):
		case (wantErr == nil) != (gotErr == nil):
			differing++
			t.Errorf("seed %d\nkustomize: %v\nstrake: %v\n%s", seed, wantErr, gotErr, tree)
		case want != got:
			differing++
			t.Errorf("seed %d (-kustomize +strake):\n%s\n%s", seed, cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")), tree)
		case wantErr == nil:
			built++
		}
	}
	t.Logf("%d of %d trees built, and kustomize refused the rest", built, *trees)
	if differing == 0 && built < *trees/2 {
		t.Error("too few trees build for the comparison to mean much")
	}
}

// TestValuesOfTheWrongShape puts a wrong value on a random line of a random tree.
func TestValuesOfTheWrongShape(t *testing.T) {
	shapes := []string{"", "null", "[]", "{}", "[a]", "[[]]", "[null]", "[{}]", "{a: {b: c}}", "x", "7", "true", `""`, "-1", "'['", ".inf"}
	for seed := *firstSeed; seed < *firstSeed+uint64(10**trees); seed++ {
		r := rand.New(rand.NewPCG(seed, 1))
		tree := randomTree(r)
		name := pick(r, slices.Sorted(maps.Keys(tree))...)
		lines := strings.Split(tree[name], "\n")
		at := r.IntN(len(lines))
		key, _, isField := strings.Cut(lines[at], ":")
		if !isField {
			continue
		}
		end, indent := at+1, len(key)-len(strings.TrimLeft(key, " -"))
		for end < len(lines) && len(lines[end])-len(strings.TrimLeft(lines[end], " -")) > indent {
			end++
		}
		tree[name] = strings.Join(slices.Replace(lines, at, end, key+": "+pick(r, shapes...)), "\n")

		_, err := tree.withStrake(t)
		for _, d := range diag.From(err) {
			if !d.Pos.IsValid() {
				t.Fatalf("seed %d: the error has no position: %v\n%s", seed, d, tree)
			}
		}
	}
}

// FuzzBuild looks for panics and hangs, which withStrake and the fuzzer report.
func FuzzBuild(f *testing.F) {
	for seed := range uint64(20) {
		g := newGenerator(rand.New(rand.NewPCG(seed, 2)))
		g.layer("top", false, 0)
		f.Add(g.files["top/kustomization.yaml"], g.files["top/resources.yaml"], g.files["top/patch0.yaml"])
	}
	f.Fuzz(func(t *testing.T, kustomization, resources, patch string) {
		tree := files{
			"top/kustomization.yaml": kustomization, "top/resources.yaml": resources, "top/patch0.yaml": patch,
			"top/settings.env": patch, "top/config.yaml": patch,
		}
		if first, err := tree.withStrake(t); err == nil {
			if second, _ := tree.withStrake(t); first != second {
				t.Fatalf("two builds differ:\n%s", cmp.Diff(first, second))
			}
		}
	})
}
