//go:build unix

package process

import (
	"context"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// confine gives cmd a process group of its own, except at a terminal. There only
// our group may ask for a password, and Ctrl-C reaches all of it anyway.
func confine(ctx context.Context, cmd *exec.Cmd) {
	terminal, err := syscall.Open("/dev/tty", syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		inOwnGroup(ctx, cmd)
		return
	}
	_ = syscall.Close(terminal)
	inOurGroup(cmd)
}

func inOurGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error {
		if err := cmd.Process.Signal(syscall.SIGSTOP); err != nil {
			return err
		}
		killChildren(cmd.Process.Pid)
		return cmd.Process.Kill()
	}
}

// killChildren kills all of our group below a stopped process. It stops each one first, so that it can start no more.
func killChildren(pid int) {
	for _, word := range strings.Fields(childrenOf(pid)) {
		child, err := strconv.Atoi(word)
		if group, _ := syscall.Getpgid(child); err == nil && group == syscall.Getpgrp() && syscall.Kill(child, syscall.SIGSTOP) == nil {
			killChildren(child)
			_ = syscall.Kill(child, syscall.SIGKILL)
		}
	}
}

// inOwnGroup has a watcher lead the group. No code of ours runs after a
// SIGKILL, so it takes another process to notice one.
func inOwnGroup(ctx context.Context, cmd *exec.Cmd) {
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
