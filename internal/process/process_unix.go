//go:build unix

package process

import (
	"context"
	"io"
	"os/exec"
	"syscall"
)

// confine puts cmd in a process group led by a watcher. No code of ours runs
// after a SIGKILL, so it takes another process to notice one.
func confine(ctx context.Context, cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if w := watch("kill", "-s", "KILL", "0"); w != nil {
		cmd.SysProcAttr.Pgid = w.pid
		context.AfterFunc(ctx, w.fire)
	} else {
		dieWithParent(cmd.SysProcAttr)
	}
	cmd.Cancel = func() error {
		group := cmd.SysProcAttr.Pgid
		if group == 0 {
			group = cmd.Process.Pid
		}
		err := cmd.Process.Kill() // it may have left the group
		_ = syscall.Kill(-group, syscall.SIGKILL)
		return err
	}
}

// A watcher is a shell that runs a command when a pipe from this process closes.
type watcher struct {
	pid  int
	pipe io.WriteCloser
}

// watch returns nil where there is no shell, as in an image built from scratch.
func watch(command ...string) *watcher {
	const script = `trap '' HUP INT TERM; read -r _ || "$@"`
	cmd := exec.Command("/bin/sh", append([]string{"-c", script, "strake-watcher"}, command...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	go func() { _ = cmd.Wait() }()
	return &watcher{cmd.Process.Pid, pipe}
}

func (w *watcher) fire() { _ = w.pipe.Close() }

// atDeath runs a command if this process dies before it calls dismiss.
func atDeath(command ...string) (dismiss func()) {
	w := watch(command...)
	return func() {
		if w != nil {
			_, _ = io.WriteString(w.pipe, "\n")
			w.fire()
		}
	}
}
