package api_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/internal/git/gittest"
)

// outputsOf builds ./... from nothing, and returns each target's bytes, or "failed".
func outputsOf(t *testing.T) map[string]string {
	t.Helper()
	outputs := map[string]string{}
	for result, err := range api.NewEngine(0).BuildAll(t.Context(), api.Options{}, "./...") {
		if outputs[result.Target] = string(result.YAML()); err != nil {
			outputs[result.Target] = "failed"
		}
	}
	return outputs
}

// mutate makes one random edit among bases b0 to b3, links l0 and l1, and overlays o0 to o3.
func mutate(r gittest.Repo, random *rand.Rand) {
	pick := func(prefix string, n int) string { return fmt.Sprint(prefix, random.IntN(n)) }
	base, link, overlay, file := pick("b", 4), pick("l", 2), pick("o", 4), pick("f", 3)
	remove := func(steps ...string) { _ = os.RemoveAll(filepath.Join(r.Dir, filepath.Join(steps...))) }
	switch random.IntN(9) {
	case 0, 1, 2:
		_ = os.Remove(filepath.Join(r.Dir, base)) // if it is a link
		r.Write(fmt.Sprintf("-- %[1]s/kustomization.yaml --\nresources: [\"**/*.json\"]\n-- %[1]s/sub/%[2]s.json --\n"+
			`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": %[2]q}, "data": {"k": %[3]q}}`, base, file, pick("v", 1000)))
	case 3, 4:
		r.Write(fmt.Sprintf("-- %s/kustomization.yaml --\nresources: [../%s]\n", overlay, []string{base, link, pick("o", 4)}[random.IntN(3)]))
	case 5:
		remove(link)
		_ = os.Symlink([]string{base, base, "l0"}[random.IntN(3)], filepath.Join(r.Dir, link)) // without it, its overlays fail
	case 6:
		remove(base, "sub", file+".json")
	case 7:
		remove([]string{base, overlay}[random.IntN(2)])
	case 8:
		remove(base)
		_ = os.Symlink(pick("b", 4), filepath.Join(r.Dir, base))
	}
}

// TestChangesAreNeverMissed holds the selection and the diff to full builds of the work tree before and after.
func TestChangesAreNeverMissed(t *testing.T) {
	gittest.Isolate(t)
	r := gittest.Init(t, t.TempDir(), "-- still/kustomization.yaml --\nresources: []\n")
	t.Chdir(r.Dir)
	random, engine := rand.New(rand.NewPCG(1, 2)), api.NewEngine(api.DefaultCacheSize)
	for round := range 80 {
		before := outputsOf(t)
		for range 1 + random.IntN(3) {
			mutate(r, random)
		}
		after := outputsOf(t)

		plan, err := engine.Select(t.Context(), api.Options{}, api.Selection{ChangedSince: "HEAD"}, "./...")
		if err != nil {
			t.Fatal(err)
		}
		for name, output := range after {
			if kept := slices.Contains(plan.Targets(), name); output != before[name] && !kept || name == "still" && kept {
				t.Fatalf("round %d: %s in %q\n%s", round, name, plan.Targets(), r.Git("status", "--short"))
			}
		}
		checkDiff(t, engine, api.Revisions{From: "HEAD"}, before, after)
		r.Commit("")
		checkDiff(t, engine, api.Revisions{From: "HEAD", To: "HEAD~1"}, after, before)
	}
}

func checkDiff(t *testing.T, engine *api.Engine, revisions api.Revisions, before, after map[string]string) {
	t.Helper()
	want, got := map[string]string{}, map[string]string{}
	for _, outputs := range []map[string]string{before, after} {
		for name := range outputs {
			old, was := before[name]
			current, is := after[name]
			switch {
			case old == "failed" || current == "failed":
				want[name] = "failed"
			case !was:
				want[name] = "added"
			case !is:
				want[name] = "removed"
			case old != current:
				want[name] = "changed"
			}
		}
	}
	report, err := engine.DiffRevisions(t.Context(), api.Options{}, revisions, "./...")
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range report.Targets {
		got[target.Name] = string(target.Action)
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Fatalf("%+v:\n%s%v", revisions, difference, report.Diagnostics)
	}
}

// committedFleet makes the working folder a repository of clusters that share some apps.
func committedFleet(t testing.TB, apps, clusters int) gittest.Repo {
	t.Helper()
	var archive strings.Builder
	archive.WriteString("-- base/kustomization.yaml --\nresources: [apps.yaml]\n-- base/apps.yaml --\n")
	for i := range apps {
		fmt.Fprintf(&archive, "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: app%d}, spec: {template: {spec: {containers: [{name: a, image: app}]}}}}\n", i)
	}
	for i := range clusters {
		fmt.Fprintf(&archive, "-- clusters/c%d/kustomization.yaml --\nresources: [../../base]\nnamespace: c%[1]d\n", i)
	}
	gittest.Isolate(t)
	r := gittest.Init(t, t.TempDir(), archive.String())
	t.Chdir(r.Dir)
	return r
}

const (
	editOneCluster = "-- clusters/c0/kustomization.yaml --\nresources: [../../base]\nnamespace: c0\nimages: [{name: app, newTag: v1}]\n"
	editTheBase    = "-- base/kustomization.yaml --\nresources: [apps.yaml]\nimages: [{name: app, newTag: v2}]\n"
)

func TestDiffBuildsOnlyWhatChanged(t *testing.T) {
	committedFleet(t, 2, 20).Write(editOneCluster)
	built := 0
	report, err := api.NewEngine(0).DiffRevisions(t.Context(), api.Options{}, api.Revisions{From: "HEAD", Progress: func(int, int) { built++ }}, "clusters/...")
	if err != nil || built != 1 || len(report.Targets) != 1 {
		t.Errorf("built %d targets, and found %+v, %v", built, report, err)
	}
}

func BenchmarkRepository(b *testing.B) {
	for _, clusters := range []int{100, 1000} {
		r := committedFleet(b, 100, clusters)
		run := func(name string, fn func(*api.Engine) error) {
			b.Run(fmt.Sprintf("%s/clusters=%d", name, clusters), func(b *testing.B) {
				for b.Loop() {
					if err := fn(api.NewEngine(api.DefaultCacheSize)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		list := func(selection api.Selection) func(*api.Engine) error {
			return func(e *api.Engine) error {
				_, err := e.Select(b.Context(), api.Options{}, selection, "clusters/...")
				return err
			}
		}
		diff := func(e *api.Engine) error {
			report, err := e.DiffRevisions(b.Context(), api.Options{}, api.Revisions{From: "HEAD"}, "clusters/...")
			if err != nil {
				return err
			}
			return report.WriteText(io.Discard, false)
		}
		r.Write(editOneCluster)
		run("list", list(api.Selection{}))
		run("changed", list(api.Selection{ChangedSince: "HEAD"}))
		run("diff-one", diff)
		r.Write(editTheBase)
		run("diff-all", diff)
	}
}

func BenchmarkBlame(b *testing.B) {
	for _, apps := range []int{100, 10_000} {
		committedFleet(b, apps, 1)
		b.Run(fmt.Sprint("objects=", apps), func(b *testing.B) {
			for b.Loop() {
				result, err := api.Build(b.Context(), "clusters/c0", api.Options{Trace: true})
				if err == nil {
					err = result.WriteBlame(io.Discard, "")
				}
				if err == nil {
					err = result.WriteHistory(io.Discard, "Deployment/app0", "metadata.namespace")
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
