// Package testenv gives tests the real programs that they run against.
package testenv

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/txtar"
)

// requireVariable is set by CI, which installs every program and so never skips.
const requireVariable = "STRAKE_TEST_REQUIRE_TOOLS"

// Missing skips the test for want of a real part, or fails it in CI.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv(requireVariable) != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Tool returns the path of a program on PATH, or calls [Missing].
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s is not on PATH", name)
	}
	return path
}

// ModuleRoot returns the top of the checkout.
func ModuleRoot() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// buildBinaries uses one folder for each checkout, so that the tests of many packages link the programs only once.
var buildBinaries = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "strake-tests", fmt.Sprintf("%.6x", sha256.Sum256([]byte(ModuleRoot()))))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(dir, "lock")).Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	build := exec.Command("go", "build", "-o", dir+string(filepath.Separator), "./cmd/...")
	build.Dir, build.Env = ModuleRoot(), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return dir, nil
})

// Binaries returns a folder that holds strake and strake-fn, built from this checkout.
func Binaries(t testing.TB) string {
	t.Helper()
	dir, err := buildBinaries()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Strake returns the path of strake, built from this checkout.
func Strake(t testing.TB) string {
	t.Helper()
	return filepath.Join(Binaries(t), "strake")
}

// Tree writes the files of a txtar archive into a new folder, and returns it.
func Tree(t testing.TB, archive string) string {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(archive)), dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

// An Outcome is what a program printed, and how it ended.
type Outcome struct {
	Stdout, Stderr string
	ExitCode       int
}

// Run runs a program in dir to its end.
func Run(t testing.TB, dir, program string, args ...string) Outcome {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	return RunCommand(t, cmd)
}

// RunCommand is [Run] for a command with its own input or environment.
func RunCommand(t testing.TB, cmd *exec.Cmd) Outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// MustSucceed returns standard output, and fails the test unless the program exited with 0.
func (o Outcome) MustSucceed(t testing.TB) string {
	t.Helper()
	if o.ExitCode != 0 {
		t.Fatalf("exit status %d\n%s", o.ExitCode, o.Stderr)
	}
	return o.Stdout
}
