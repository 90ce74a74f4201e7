package build

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/testenv"
)

type readRecorder struct {
	load.Disk
	mu   sync.Mutex
	read map[string]bool
}

func (r *readRecorder) ReadFile(path string) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.read[path] = true
	return r.Disk.ReadFile(path)
}

// checkInputs holds the inputs of a target to what a real build of it reads. It reports false if either is incomplete.
func checkInputs(t *testing.T, dir string) bool {
	t.Helper()
	plan := func(fsys load.FileSystem) (*Session, []*Target) {
		s, err := NewSession(Options{FS: fsys, Cache: NewCache(0), Unrestricted: true})
		if err != nil {
			t.Fatal(err)
		}
		return s, s.Plan(t.Context(), dir)
	}
	recorder := &readRecorder{read: map[string]bool{}}
	s, targets := plan(recorder)
	_, err := s.Build(t.Context(), targets[0])

	found, sure := map[string]bool{}, true
	s, targets = plan(load.Disk{})
	for _, inputs := range s.Inputs(t.Context(), targets) {
		sure = sure && inputs.Doubt == nil
		for _, read := range inputs.Reads {
			if !read.IsDir {
				found[read.Path] = true
			}
		}
	}
	if err != nil { // it stopped early, and so read less
		maps.DeleteFunc(found, func(path string, _ bool) bool { return !recorder.read[path] })
	}
	if difference := gocmp.Diff(recorder.read, found); sure && targets[0].Err == nil && difference != "" {
		t.Errorf("%s (-read +inputs):\n%s", dir, difference)
	}
	return sure && err == nil
}

func TestInputsCoverEveryField(t *testing.T) {
	archive, err := os.ReadFile(filepath.Join("testdata", "inputs.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	if !checkInputs(t, filepath.Join(testenv.Tree(t, string(archive)), "top")) {
		t.Error("the tree did not build, or its inputs are in doubt")
	}
}

// TestInputsOfRealTrees takes the examples, or any folder that STRAKE_TEST_TREES names.
func TestInputsOfRealTrees(t *testing.T) {
	complete := 0
	top := cmp.Or(os.Getenv("STRAKE_TEST_TREES"), filepath.Join(testenv.ModuleRoot(), "examples"))
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains(kustomization.FileNames(), entry.Name()) && checkInputs(t, filepath.Dir(path)) {
			complete++
		}
		return err
	})
	if t.Logf("%d targets built with sure inputs", complete); err != nil || complete == 0 {
		t.Errorf("nothing was checked in full: %v", err)
	}
}

// TestInputsKnowEveryField fails when a kustomization gains a field, until someone has said whether it names files.
func TestInputsKnowEveryField(t *testing.T) {
	known := []string{
		"Resources", "Bases", "Components", "OpenAPI", "Crds", "Configurations", "ConfigMapGenerator", "SecretGenerator", "HelmGlobals", "HelmCharts",
		"HelmChartInflationGenerator", "Generators", "PatchesStrategicMerge", "Patches", "PatchesJson6902", "Replacements", "Transformers", "Validators",

		// These name none.
		"Source", "APIVersion", "Kind", "Metadata", "GeneratorOptions", "Namespace", "NamePrefix", "NameSuffix", "Labels", "CommonLabels",
		"CommonAnnotations", "Replicas", "Images", "ImageTags", "Vars", "SortOptions", "BuildMetadata",
	}
	for field := range reflect.TypeFor[kustomization.Kustomization]().Fields() {
		if !slices.Contains(known, field.Name) {
			t.Errorf("does inputFinder need to look at %s?", field.Name)
		}
	}
}

func TestInputsOfCharts(t *testing.T) {
	dir := testenv.Tree(t, `
-- kustomization.yaml --
helmGlobals: {chartHome: vendor}
helmCharts: [{name: a, valuesFile: first.yaml, additionalValuesFiles: [second.yaml]}]
generators:
- "{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: b}, name: b, repo: r, version: 1.0.0, valuesFile: third.yaml}"
-- first.yaml --
-- second.yaml --
-- third.yaml --
-- vendor/a/Chart.yaml --
-- vendor/a/templates/deep/x.yaml --
-- vendor/unused/Chart.yaml --
-- charts/b-1.0.0/b/Chart.yaml --
`)
	s, err := NewSession(Options{FS: load.Disk{}, Cache: NewCache(0)})
	if err != nil {
		t.Fatal(err)
	}
	targets := s.Plan(t.Context(), dir)
	top := targets[0].Layers[0]
	pulled := map[string]bool{}
	for _, read := range s.Inputs(t.Context(), targets)[top].Reads {
		pulled[filepath.ToSlash(load.RelativeTo(top.Root.Dir)(read.Path))] = read.Pulled
	}
	want := map[string]bool{
		"kustomization.yaml": false, "first.yaml": false, "second.yaml": false, "third.yaml": false,
		"vendor/a/Chart.yaml": false, "vendor/a/templates/deep/x.yaml": false, "charts/b-1.0.0/b/Chart.yaml": true,
	}
	if difference := gocmp.Diff(want, pulled); difference != "" {
		t.Error(difference)
	}
}

func TestIsExactVersion(t *testing.T) {
	for version, want := range map[string]bool{
		"1.2.3": true, "v1.2.3": true, "1.2.3-rc.1+build": true,
		"": false, "1.2": false, "1.2.x": false, "^1.2.3": false, ">=1.2.3": false, "1.2.3 - 1.4.0": false, "1.2.3-a || 2.0.0": false,
	} {
		if isExactVersion(version) != want {
			t.Errorf("isExactVersion(%q) is not %t", version, want)
		}
	}
}
