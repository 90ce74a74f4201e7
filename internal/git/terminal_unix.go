//go:build unix

package git

import (
	"context"
	"os/exec"
	"syscall"
)

const terminal = "/dev/tty"

// detached has a session of its own, and so no terminal. In a mere background
// group, as process.Command makes, an ssh with a question would be suspended.
func detached(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := attached(ctx, name, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
