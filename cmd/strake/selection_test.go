package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/strake-dev/strake/internal/testenv"
)

var updateRepositoryScripts = flag.Bool("update-repository", false, "rewrite what the scripts in testdata/repository expect")

// TestRepository runs the scripts in testdata/repository, each beside a copy of examples/fleet. They have two more commands:
//
//	commit              commits all in the working folder, in a new repository if need be
//	status N PROGRAM... runs a program that must exit with N
func TestRepository(t *testing.T) {
	testenv.Tool(t, "git")
	binaries := testenv.Binaries(t)
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "repository"),
		UpdateScripts: *updateRepositoryScripts,
		Setup: func(env *testscript.Env) error {
			if runtime.GOOS == "windows" {
				env.T().Skip("the scripts expect slashes, links and sh")
			}
			env.Setenv("PATH", binaries+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			return os.CopyFS(filepath.Join(env.WorkDir, "fleet"), os.DirFS(filepath.Join(testenv.ModuleRoot(), "examples", "fleet")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"commit": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(ts.Exec("git", "init"))
				ts.Check(ts.Exec("git", "add", "--all"))
				ts.Check(ts.Exec("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message", "change"))
			},
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				status, err := 0, ts.Exec(args[1], args[2:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					status, err = exit.ExitCode(), nil
				}
				if ts.Check(err); strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
		},
		Condition: func(name string) (bool, error) {
			_, err := exec.LookPath(name)
			return err == nil || os.Getenv("STRAKE_TEST_REQUIRE_TOOLS") != "", nil
		},
	})
}
