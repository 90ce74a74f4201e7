package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/internal/testenv"
)

const outputFolder = "out"

func write(b *testing.B, files map[string]string) string {
	dir := b.TempDir()
	files[outputFolder+"/.keep"] = ""
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

func timeCommand(b *testing.B, dir, stdin, program string, args ...string) {
	for b.Loop() {
		var stderr strings.Builder
		cmd := exec.CommandContext(b.Context(), program, args...)
		cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(stdin), &stderr
		if err := cmd.Run(); err != nil {
			b.Fatal(err, stderr.String())
		}
	}
}

const buildHere = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items: []
functionConfig: {apiVersion: strake.dev/v1alpha1, kind: Build, metadata: {name: here}, spec: {path: .}}
`

func BenchmarkBuild(b *testing.B) {
	for _, w := range workloads {
		for _, n := range []int{w.small, 10 * w.small} {
			b.Run(fmt.Sprintf("%s=%d", w.name, n), func(b *testing.B) { timeInterfaces(b, w, n) })
		}
	}
}

func timeInterfaces(b *testing.B, w workload, n int) {
	if w.tool != "" {
		testenv.Tool(b, w.tool)
	}
	dir, args := write(b, w.tree(n)), slices.Concat([]string{"build", "."}, w.flags)
	b.Run("command", func(b *testing.B) { timeCommand(b, dir, "", testenv.Strake(b), args...) })
	if n == w.small { // ten times that takes it minutes
		b.Run("kustomize", func(b *testing.B) { timeCommand(b, dir, "", testenv.Tool(b, "kustomize"), args...) })
	}
	if w.flags != nil {
		return
	}
	b.Run("function", func(b *testing.B) { timeCommand(b, dir, buildHere, filepath.Join(testenv.Binaries(b), "strake-fn")) })
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			if _, err := api.Build(b.Context(), dir, api.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkRepository builds every target under the folder in STRAKE_BENCH_REPOSITORY, each on its own.
func BenchmarkRepository(b *testing.B) {
	dir := os.Getenv("STRAKE_BENCH_REPOSITORY")
	if dir == "" {
		b.Skip("STRAKE_BENCH_REPOSITORY is not set")
	}
	options := api.Options{Unrestricted: true}
	plan, err := api.NewEngine(0).Plan(b.Context(), options, filepath.Join(dir, "..."))
	if err != nil {
		b.Fatal(err)
	}
	defer plan.Close()
	for b.Loop() {
		built := 0
		for _, target := range plan.Targets() {
			if _, err := api.Build(b.Context(), target, options); err == nil {
				built++
			}
		}
		b.ReportMetric(float64(built), "targets")
	}
}
