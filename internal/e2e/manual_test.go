package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/strake-dev/strake/internal/testenv"
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func readmeBlocks(t *testing.T, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(t, testenv.ModuleRoot(), "README.md"), -1) {
		blocks = append(blocks, match[1])
	}
	if blocks == nil {
		t.Fatalf("the README has no %s blocks", language)
	}
	return blocks
}

// checkout returns a git repository with a copy of the examples, and puts strake on PATH.
func checkout(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(testenv.ModuleRoot(), "examples"))); err != nil {
		t.Fatal(err)
	}
	testenv.Tool(t, "git")
	shell(t, dir, "git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm examples").MustSucceed(t)
	t.Setenv("PATH", testenv.Binaries(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return dir
}

func shell(t *testing.T, dir, script string) testenv.Outcome {
	return testenv.Run(t, dir, testenv.Tool(t, "bash"), "-e", "-o", "pipefail", "-c", script)
}

func TestTheCommandsInTheREADME(t *testing.T) {
	for _, block := range readmeBlocks(t, "sh") {
		t.Run(strings.Fields(block)[0], func(t *testing.T) {
			dir := checkout(t)
			switch {
			case strings.HasPrefix(block, "go test"):
				if !strings.Contains(read(t, testenv.ModuleRoot(), ".ci", "run"), block) {
					t.Error("CI does not run", block)
				}
				return
			case strings.Contains(block, "go build"):
				dir, block = testenv.ModuleRoot(), strings.ReplaceAll(block, "bin/", filepath.ToSlash(dir)+"/")
			case strings.Contains(block, "kustomize"):
				testenv.Tool(t, "kustomize")
			case strings.Contains(block, "kubectl"):
				testenv.Tool(t, "kubectl")
				t.Setenv("KUBECONFIG", testenv.Cluster(t, "--disable-admission-plugins=NamespaceLifecycle").Kubeconfig)
			}
			shell(t, dir, block).MustSucceed(t)
		})
	}
}

func TestTheErrorInTheREADME(t *testing.T) {
	dir := checkout(t)
	patch := filepath.Join(dir, "examples", "crd", "prod", "scale.yaml")
	if err := os.WriteFile(patch, []byte(strings.Replace(read(t, patch), "maxWorkers: 20", "maxWorkers: 200", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	command, want, _ := strings.Cut(readmeBlocks(t, "text")[0], "\n")
	if got := shell(t, dir, strings.TrimPrefix(command, "$ bin/")); got.Stdout != "" || got.Stderr != want {
		t.Errorf("got\n%s%s", got.Stdout, got.Stderr)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	root := testenv.ModuleRoot()
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	examples, _ := filepath.Glob(filepath.Join(root, "examples", "*", "*.md"))
	for _, page := range append(append(pages, examples...), filepath.Join(root, "README.md")) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !hasHeading(read(t, target), link[2]) {
				t.Errorf("%s: nothing is at %s", page, link[0])
			}
		}
	}
}

func hasHeading(page, anchor string) bool {
	return regexp.MustCompile("(?im)^#+ `?" + strings.ReplaceAll(regexp.QuoteMeta(anchor), "-", "[-` ,]+") + "`?$").MatchString(page)
}

func TestEveryCommandHasExamples(t *testing.T) {
	var visit func(args ...string)
	visit = func(args ...string) {
		help := testenv.Run(t, "", testenv.Strake(t), append(args, "--help")...).MustSucceed(t)
		if !strings.Contains(help, "\nExamples:\n") {
			t.Errorf("`strake %s --help` has no examples", strings.Join(args, " "))
		}
		_, commands, _ := strings.Cut(help, "Available Commands:\n")
		commands, _, _ = strings.Cut(commands, "\n\n")
		for line := range strings.Lines(commands) {
			if name := strings.Fields(line)[0]; name != "help" && name != "completion" { // cobra's own
				visit(append(args[:len(args):len(args)], name)...)
			}
		}
	}
	visit()
}
