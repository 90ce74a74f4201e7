// Package process starts child programs so that none outlives its build.
package process

import (
	"context"
	"os/exec"
	"time"
)

// pipeGrace bounds the wait for output that a child's own children hold open after it has gone.
const pipeGrace = 2 * time.Second

// Command is [exec.CommandContext] for a program that, with all that it starts,
// is killed when ctx ends and when this process dies, even by SIGKILL. At a
// terminal, a SIGKILL reaches only the program itself, and only on Linux.
//
// End ctx soon after the program has finished: that frees what watched it.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = pipeGrace
	if cmd.Err == nil {
		confine(ctx, cmd)
	}
	return cmd
}
