// Package git runs the user's own git, so that their credentials and settings apply.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/process"
)

// A Runner runs git in one folder.
type Runner struct {
	Dir    string
	Config []string // settings, as key=value
	Env    []string // added to the environment
}

// Command returns a git that works on this machine alone, and so soon ends when its pipes close.
func (r Runner) Command(ctx context.Context, args ...string) *exec.Cmd {
	return r.prepare(exec.CommandContext(ctx, "git"), args)
}

// Output runs a [Runner.Command] to its end, and returns what it printed.
func (r Runner) Output(ctx context.Context, args ...string) (string, error) {
	return Output(ctx, r.Command(ctx, args...))
}

func (r Runner) prepare(cmd *exec.Cmd, args []string) *exec.Cmd {
	for _, setting := range r.Config {
		cmd.Args = append(cmd.Args, "-c", setting)
	}
	cmd.Args = append(cmd.Args, args...)
	cmd.Dir = r.Dir
	cmd.Env = slices.Concat(slices.DeleteFunc(cmd.Environ(), namesRepository), []string{"GIT_OPTIONAL_LOCKS=0"}, r.Env)
	return cmd
}

// namesRepository picks out the variables that git sets for a hook. They would
// turn every command on the hook's repository, wherever it is run.
func namesRepository(variable string) bool {
	switch name, _, _ := strings.Cut(variable, "="); name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_SHALLOW_FILE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_GRAFT_FILE":
		return true
	}
	return false
}

// Output runs cmd, which was made with ctx. If git fails, the error is what it said.
func Output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	var stderr process.Tail
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	// A helper that git leaves running, such as a shared ssh connection, may hold the pipes.
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", Explain(ctx, err, stderr.String())
	}
	return stdout.String(), nil
}

// Explain turns the way in which git ended, and its standard error, into one error.
func Explain(ctx context.Context, err error, stderr string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, exec.ErrNotFound) {
		return diag.Errorf(diag.Pos{}, "git is not on PATH").WithHint("install git")
	}
	var lines []string
	for line := range strings.Lines(stderr) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "fatal: ")
		if line != "" && !strings.HasPrefix(line, "hint:") && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return fmt.Errorf("git: %w", err)
	}
	return errors.New(strings.Join(lines, " / "))
}

func hasTerminal() bool {
	file, err := os.Open(terminal)
	if err == nil {
		file.Close()
	}
	return err == nil
}
