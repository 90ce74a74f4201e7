//go:build unix

package main

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/strake-dev/strake/internal/testenv"
)

// runBesideKustomize runs the scripts in a folder of testdata. In them, `same ARGS`
// builds with both programs, and wants the same bytes. Files that start with #! are executable.
func runBesideKustomize(t *testing.T, folder string, setup func(*testscript.Env)) {
	t.Helper()
	testenv.Tool(t, "kustomize")
	binaries := testenv.Binaries(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", folder),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", binaries+":"+env.Getenv("PATH"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("EXAMPLES", filepath.Join(testenv.ModuleRoot(), "examples"))
			setup(env)
			return markScripts(env.WorkDir)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"same": func(ts *testscript.TestScript, _ bool, args []string) {
				args = append([]string{"build"}, args...)
				ts.Check(ts.Exec("kustomize", args...))
				want := ts.ReadFile("stdout")
				ts.Check(ts.Exec("strake", args...))
				if diff := cmp.Diff(want, ts.ReadFile("stdout")); diff != "" {
					ts.Fatalf("-kustomize +strake:\n%s", diff)
				}
			},
		},
	})
}

func markScripts(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		if err == nil && strings.HasPrefix(string(text), "#!") {
			err = os.Chmod(path, 0o755)
		}
		return err
	})
}

func TestExecFunctionsAndPlugins(t *testing.T) {
	runBesideKustomize(t, "functions", func(*testscript.Env) {})
}

func TestContainerFunctions(t *testing.T) {
	containers := testenv.NewContainers(t)
	image := t.TempDir()
	testenv.BuildStatic(t, filepath.Join(image, "bin"), "./cmd/strake", "./cmd/strake-fn", "./cmd/strake/testdata/probe")
	testenv.Run(t, testenv.ModuleRoot(), "cp", "--parents", "Containerfile", ".dockerignore", "internal/buildfn/image/passwd", image).MustSucceed(t)
	containers.Build(t, "localhost/strake-fn", image)

	probe := testenv.Tree(t, "-- Containerfile --\nFROM scratch\nCOPY passwd /etc/\nCOPY probe /\nENTRYPOINT [\"/probe\"]\n"+
		"-- passwd --\nnobody:x:65534:65534::/:/\n")
	if err := os.Rename(filepath.Join(image, "bin", "probe"), filepath.Join(probe, "probe")); err != nil {
		t.Fatal(err)
	}
	containers.Build(t, "localhost/probe", probe)
	t.Setenv("PATH", containers.Dir+":"+os.Getenv("PATH"))

	t.Run("scripts", func(t *testing.T) {
		network, err := os.Readlink("/proc/self/ns/net")
		if err != nil {
			t.Fatal(err)
		}
		runBesideKustomize(t, "containers", func(env *testscript.Env) {
			env.Setenv("HOST_NETWORK", network)
			for _, name := range []string{"HOME", "XDG_RUNTIME_DIR"} { // for a podman without root
				env.Setenv(name, os.Getenv(name))
			}
		})
	})
	t.Run("die with the build", func(t *testing.T) {
		endEachWay(t, "container: {image: localhost/probe, envs: [HANG=1]}", func(t *testing.T) {
			for deadline := time.Now().Add(time.Minute); len(containers.Names(t)) > 0; time.Sleep(100 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatalf("%s lives on", containers.Names(t))
				}
			}
		})
	})
}

func TestExecFunctionsDieWithTheBuild(t *testing.T) {
	endEachWay(t, "exec: {path: sh, args: [-c, 'sleep 300 & echo started >&2; wait']}", func(*testing.T) {})
}

// endEachWay ends builds that are stuck in a function, which must first log "started".
func endEachWay(t *testing.T, function string, check func(*testing.T)) {
	t.Helper()
	dir := testenv.Tree(t, `-- kustomization.yaml --
generators: [fn.yaml]
-- fn.yaml --
apiVersion: example.com/v1
kind: Stuck
metadata:
  name: stuck
  annotations:
    config.kubernetes.io/function: |
      `+function+"\n")
	for name, ending := range map[string]struct {
		signal  syscall.Signal // 0 does nothing
		limit   string
		status  int
		message string
	}{
		"time limit": {0, "5s", 1, "it did not finish within 5s"},
		"interrupt":  {syscall.SIGINT, "5m", interrupted, ""},
		"kill":       {syscall.SIGKILL, "5m", -1, ""},
	} {
		t.Run(name, func(t *testing.T) {
			reader, writer, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer reader.Close()
			cmd := exec.CommandContext(t.Context(), testenv.Strake(t), "build", "--enable-alpha-plugins", "--enable-exec", "--function-timeout", ending.limit, dir)
			cmd.Stderr, cmd.SysProcAttr = writer, &syscall.SysProcAttr{Setsid: true}
			if err := errors.Join(cmd.Start(), writer.Close(), reader.SetReadDeadline(time.Now().Add(time.Minute))); err != nil {
				t.Fatal(err)
			}
			stderr := bufio.NewReader(reader)
			if line, err := stderr.ReadString('\n'); line != "started\n" && ending.signal != 0 {
				t.Fatalf("got %q and %v", line, err)
			}
			if err := cmd.Process.Signal(ending.signal); err != nil {
				t.Fatal(err)
			}
			rest, err := io.ReadAll(stderr) // which ends once all that share the pipe have gone
			if _ = cmd.Wait(); err != nil || cmd.ProcessState.ExitCode() != ending.status || !strings.Contains(string(rest), ending.message) {
				t.Errorf("%s, %v\n%s", cmd.ProcessState, err, rest)
			}
			check(t)
		})
	}
}
