package api_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/testenv"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

func archiveFS(archive string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return files
}

// outcomeOf returns the YAML of a build, or else all that a user would be shown.
func outcomeOf(ctx context.Context, engine *api.Engine, files fs.FS, target string) string {
	result, err := engine.Build(ctx, target, api.Options{FS: api.FromFS(files), Unrestricted: true})
	if err == nil {
		return string(result.YAML())
	}
	var shown strings.Builder
	_ = diag.Printer{}.Print(&shown, result.Diagnostics)
	return shown.String()
}

// everyInput names a file in each way that a kustomization can. Each has a WORD, which shows in the output.
const everyInput = `
-- app/kustomization.yaml --
resources: [../base, "more/*.yaml"]
components: [../component]
openapi: {path: openapi.json}
crds: [crd.yaml]
configurations: [fields.yaml]
generators: [generator.yaml]
transformers: [transformer.yaml]
configMapGenerator: [{name: files, files: [file.txt], envs: [file.env]}]
namePrefix: WORD-
patchesStrategicMerge: [merge.yaml]
patches:
- {path: json.yaml, target: {kind: Widget}}
- patch: '{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, inline: WORD}'
replacements: [{path: replacement.yaml}]
-- app/more/a.yaml --
{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}, from: WORD, WORD: x, parts: [{WORD: a}]}
-- app/openapi.json --
{"definitions": {"Gadget": {
  "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Gadget"}],
  "properties": {"parts": {"type": "array", "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "WORD"}}}}}
-- app/crd.yaml --
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget}
  versions:
  - name: v1
    schema: {openAPIV3Schema: {properties: {WORD: {type: array, x-kubernetes-list-type: set}}}}
-- app/fields.yaml --
namePrefix: [{kind: Gadget, path: WORD}]
-- app/generator.yaml --
{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: made}, literals: [a=WORD]}
-- app/transformer.yaml --
{apiVersion: builtin, kind: LabelTransformer, metadata: {name: l}, labels: {a: WORD}, fieldSpecs: [{path: metadata/labels, create: true}]}
-- app/file.txt --
WORD
-- app/file.env --
KEY=WORD
-- app/merge.yaml --
{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}, parts: [{WORD: b}]}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, WORD: [b]}
-- app/json.yaml --
[{op: add, path: /json, value: WORD}]
-- app/replacement.yaml --
{sourceValue: WORD, targets: [{select: {kind: Widget}, fieldPaths: [copied], options: {create: true}}]}
-- base/kustomization.yaml --
resources: [widget.yaml]
nameSuffix: -WORD
-- base/widget.yaml --
{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, WORD: [a]}
-- component/kustomization.yaml --
{kind: Component, commonAnnotations: {a: WORD}}
`

func inputsWith(word string) fstest.MapFS {
	return archiveFS(strings.ReplaceAll(everyInput, "WORD", word))
}

func TestCacheIsNeverStale(t *testing.T) {
	engine, files := api.NewEngine(api.DefaultCacheSize), inputsWith("old")
	original := outcomeOf(t.Context(), engine, files, "app")
	if !strings.HasPrefix(original, "apiVersion:") {
		t.Fatal(original)
	}
	// An edit keeps the file's name, size and time, which is all that a lesser cache would look at.
	for name, edited := range inputsWith("new") {
		kept := files[name]
		for _, replacement := range []*fstest.MapFile{edited, nil} {
			if files[name] = replacement; replacement == nil {
				delete(files, name)
			}
			got, want := outcomeOf(t.Context(), engine, files, "app"), outcomeOf(t.Context(), api.NewEngine(0), files, "app")
			if got != want || got == original {
				t.Errorf("after a change to %s, got:\n%s\nwant:\n%s", name, got, want)
			}
		}
		files[name] = kept
	}
	if again := outcomeOf(t.Context(), engine, files, "app"); again != original {
		t.Errorf("with every file put back, got:\n%s", again)
	}
}

func TestCacheNeverCrossesTenants(t *testing.T) {
	engine := api.NewEngine(api.DefaultCacheSize)
	const object = "{kind: Widget, metadata: {name: shared}}\n"
	for _, tenant := range []struct{ name, archive, want string }{
		{"alice", "-- kustomization.yaml --\nresources: [a.yaml]\n-- a.yaml --\n{kind: Widget, metadata: {name: alice}}", "name: alice"},
		{"bob", "-- kustomization.yaml --\nresources: [a.yaml]\n-- a.yaml --\n{kind: Widget, metadata: {name: bob}}", "name: bob"},
		{"carol", "-- kustomization.yaml --\nresources: [a.yaml]", "a.yaml does not exist"},

		// The same text under another name, or inside another file, must not bring the first one's positions.
		{"dave", "-- kustomization.yaml --\nresources: [dave.yaml, dave.yaml]\n-- dave.yaml --\n" + object, "dave.yaml:1:1"},
		{"erin", "-- kustomization.yaml --\nresources: [erin.yaml, erin.yaml]\n-- erin.yaml --\n" + object, "erin.yaml:1:1"},
		{"frank", "-- kustomization.yaml --\npatches: [{patch: '[oops'}] # frank", "# frank"},
		{"grace", "-- kustomization.yaml --\npatches: [{patch: '[oops'}] # grace", "# grace"},
	} {
		files := archiveFS(tenant.archive)
		got := outcomeOf(t.Context(), engine, files, ".")
		if alone := outcomeOf(t.Context(), api.NewEngine(0), files, "."); got != alone || !strings.Contains(got, tenant.want) {
			t.Errorf("%s got:\n%s\nwant %q, as in:\n%s", tenant.name, got, tenant.want, alone)
		}
	}
}

func TestBuildReadsOnlyThroughItsFileSystem(t *testing.T) {
	decoys := testenv.Tree(t, strings.ReplaceAll(everyInput, "WORD", "decoy"))
	t.Chdir(decoys)
	engine := api.NewEngine(api.DefaultCacheSize)
	if got := outcomeOf(t.Context(), engine, os.DirFS(decoys), "app"); !strings.Contains(got, "name: decoy-") {
		t.Fatal(got)
	}
	if got := outcomeOf(t.Context(), engine, inputsWith("mine"), "app"); strings.Contains(got, "decoy") || !strings.Contains(got, "name: mine-") {
		t.Error(got)
	}

	onDisk := filepath.ToSlash(filepath.Join(decoys, "base", "widget.yaml"))
	for _, name := range []string{onDisk, strings.Repeat("../", 30) + onDisk, "base/widget.yaml", "link.yaml", "file://" + onDisk} {
		files := fstest.MapFS{
			"kustomization.yaml": {Data: fmt.Appendf(nil, "resources: [%q]", name)},
			"link.yaml":          {Data: []byte(onDisk), Mode: fs.ModeSymlink},
		}
		if got := outcomeOf(t.Context(), engine, files, "."); !strings.Contains(got, "error:") || strings.Contains(got, "decoy:") {
			t.Errorf("%s was read:\n%s", name, got)
		}
	}
}

// hookedFS calls a function before each read.
type hookedFS struct {
	api.FileSystem
	beforeRead func()
}

func (h hookedFS) ReadFile(path string) (string, error) {
	h.beforeRead()
	return h.FileSystem.ReadFile(path)
}

func TestCancellationAtEveryRead(t *testing.T) {
	files := inputsWith("word")
	want := outcomeOf(t.Context(), api.NewEngine(0), files, "app")
	for at := range len(files) {
		engine := api.NewEngine(api.DefaultCacheSize)
		ctx, cancel := context.WithCancel(t.Context())
		var reads atomic.Int64
		result, err := engine.Build(ctx, "app", api.Options{FS: hookedFS{api.FromFS(files), func() {
			if reads.Add(1) > int64(at) {
				cancel()
			}
		}}})
		cancel()
		if !errors.Is(err, context.Canceled) || result.Resources != nil {
			t.Errorf("cancelled at read %d: got %v", at, err)
		}
		if got := outcomeOf(t.Context(), engine, files, "app"); got != want {
			t.Errorf("cancelled at read %d, and the next build gave:\n%s", at, got)
		}
	}
}

func TestFunctionsThatWaitOrPanic(t *testing.T) {
	run := func(ctx context.Context, function krm.Function) error {
		options := api.Options{FS: api.FromFS(archiveFS("-- kustomization.yaml --\ngenerators: ['{apiVersion: a/v1, kind: F, metadata: {name: f}}']"))}
		options.Functions.InProcess = map[resource.Gvk]krm.Function{resource.NewGvk("a/v1", "F"): function}
		_, err := api.Build(ctx, ".", options)
		return err
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := run(ctx, func(ctx context.Context, _ *krm.List) error { cancel(); <-ctx.Done(); return ctx.Err() }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled function gave %v", err)
	}
	if err := run(t.Context(), func(context.Context, *krm.List) error { panic("oops") }); !strings.Contains(fmt.Sprint(err), "oops") {
		t.Errorf("a panic gave %v", err)
	}
}

// tenantTree returns a tree and its output. Trees differ in one name, and in
// whether, and by which key, their own OpenAPI merges the list of one shared kind.
func tenantTree(id int) (files fstest.MapFS, want string) {
	key := []string{"", "a", "b"}[id%3]
	archive := fmt.Sprintf(`
-- base/kustomization.yaml --
resources: [widget.yaml]
-- base/widget.yaml --
{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, parts: [{a: 1, b: 1, c: 1}, {a: 2, b: 2, c: 2}]}
-- app/openapi.json --
{"definitions": {"Widget": {
  "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Widget"}],
  "properties": {"parts": {"type": "array", "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": %q}}}}}
-- app/kustomization.yaml --
resources: [../base]
namePrefix: t%d-
patches: [{patch: '{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, parts: [{a: 1, b: 2}]}'}]
`, key, id)
	if key != "" {
		archive += "openapi: {path: openapi.json}\n"
	}
	parts := map[string]string{
		"":  "- a: 1\n  b: 2\n",
		"a": "- a: 1\n  b: 2\n  c: 1\n- a: 2\n  b: 2\n  c: 2\n",
		"b": "- a: 1\n  b: 2\n  c: 2\n- a: 1\n  b: 1\n  c: 1\n",
	}[key]
	return archiveFS(archive), fmt.Sprintf("apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: t%d-w\nparts:\n%s", id, parts)
}

func TestConcurrentBuildsOnOneEngine(t *testing.T) {
	for _, cacheSize := range []int{api.DefaultCacheSize, 32 << 10} { // the small one evicts all the time
		engine := api.NewEngine(cacheSize)
		var builders sync.WaitGroup
		for id := range 64 {
			builders.Go(func() {
				files, want := tenantTree(id)
				for range 10 {
					if got := outcomeOf(t.Context(), engine, files, "app"); got != want {
						t.Errorf("tree %d gave:\n%s\nwant:\n%s", id, got, want)
						return
					}
				}
			})
		}
		builders.Wait()
	}
}

func TestMemoryStaysLevel(t *testing.T) {
	const builds, samples, cacheSize = 10_000, 10, 1 << 20
	liveBytes := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the first leaves pools their content
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	outcomeOf(t.Context(), api.NewEngine(0), inputsWith("warm"), "app") // tables that are made once
	engine, before, goroutines := api.NewEngine(cacheSize), liveBytes(), runtime.NumGoroutine()
	var held []int
	for id := 1; id <= builds; id++ {
		files, want := tenantTree(id)
		for _, file := range files {
			file.Data = fmt.Appendf(slices.Clip(file.Data), "# revision %d\n", id)
		}
		if got := outcomeOf(t.Context(), engine, files, "app"); got != want {
			t.Fatalf("build %d gave:\n%s", id, got)
		}
		if id%(builds/samples) == 0 {
			held = append(held, (liveBytes()-before)>>10)
		}
	}
	runtime.KeepAlive(engine)

	t.Logf("KiB held after each %d builds: %v", builds/samples, held)
	if most := slices.Max(held); most<<10 > cacheSize*3/2 {
		t.Errorf("an engine with a cache of %d KiB held %d", cacheSize>>10, most)
	}
	if now := runtime.NumGoroutine(); now > goroutines+runtime.GOMAXPROCS(0) {
		t.Errorf("%d goroutines became %d", goroutines, now)
	}
}
