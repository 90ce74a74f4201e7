package git

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/strake-dev/strake/internal/process"
)

// ErrTimeout is the error of a command that ran out of time.
var ErrTimeout = errors.New("git timed out")

// A Contact runs git commands that may reach a server and need a password.
type Contact struct {
	Runner
	Timeout time.Duration // for each command
	Prompt  *sync.Mutex   // held while a command has the terminal
}

// Output runs git to its end, and returns what it printed.
//
// Commands that run together would garble each other's questions. So each is
// first run with no way to ask, and again, alone on the terminal, if it had to.
func (c Contact) Output(ctx context.Context, args ...string) (string, error) {
	if !hasTerminal() {
		return c.attempt(ctx, process.Command, args)
	}
	mute := c
	mute.Env = append(slices.Clip(c.Env), "GIT_TERMINAL_PROMPT=0")
	output, err := mute.attempt(ctx, detached, args)
	if err == nil || !wantedTerminal(err.Error()) {
		return output, err
	}
	c.Prompt.Lock()
	defer c.Prompt.Unlock()
	return c.attempt(ctx, attached, args)
}

type starter func(ctx context.Context, name string, args ...string) *exec.Cmd

func (c Contact) attempt(ctx context.Context, start starter, args []string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, ErrTimeout)
	defer cancel()
	return Output(ctx, c.prepare(start(ctx, "git"), args))
}

// wantedTerminal knows the complaints of git and ssh, which are never translated.
func wantedTerminal(message string) bool {
	return slices.ContainsFunc([]string{"terminal prompts disabled", "Host key verification failed", "Permission denied", "/dev/tty"},
		func(complaint string) bool { return strings.Contains(message, complaint) })
}

// attached stays in the foreground, since only there can a program read the terminal.
func attached(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = time.Second
	return cmd
}
