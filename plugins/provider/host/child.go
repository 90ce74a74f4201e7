package host

import (
	"bytes"
	"context"
	"io"
	"strings"
	"time"

	"github.com/strake-dev/strake/internal/process"
	"github.com/strake-dev/strake/plugins/provider/internal/plan"
	"github.com/strake-dev/strake/plugins/provider/wire"
)

const (
	commandField = "spec.command"

	// shutdownGrace is how long a provider has to exit once it is asked to.
	shutdownGrace = 2 * time.Second

	maxHandshakeSize = 4 << 10
)

// A child is a provider's process.
type child struct {
	removeSocket func()
	kill         context.CancelFunc
	output       process.Tail
	firstLine    chan string

	// Both are set once it is connected.
	client    *wire.Client
	handshake string

	exited  chan struct{}
	exitErr error // set before exited is closed
}

// start runs a provider. Unless it fails, call stop.
func start(ctx context.Context, command []string, dir string, env map[string]string) (*child, error) {
	socketDir, removeSocket, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	c := &child{removeSocket: removeSocket, firstLine: make(chan string, 1), exited: make(chan struct{})}

	// A cancelled build still gives the provider its chance to shut down.
	ctx, c.kill = context.WithCancel(context.WithoutCancel(ctx))
	cmd := process.Command(ctx, command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = cmd.Environ()
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Env = append(cmd.Env, wire.Environment(socketDir)...)
	cmd.Stdout, cmd.Stderr = io.MultiWriter(&c.output, &lineCatcher{to: c.firstLine}), &c.output
	if err := cmd.Start(); err != nil {
		c.kill()
		removeSocket()
		return nil, &plan.Fault{Field: commandField, Problem: "cannot be started: " + err.Error()}
	}
	go func() {
		c.exitErr = cmd.Wait()
		close(c.exited)
	}()
	return c, nil
}

// connect waits for the handshake, and dials what it names.
func (c *child) connect(ctx context.Context, todo *plan.Plan) error {
	limited, cancel := context.WithTimeout(ctx, todo.Timeout)
	defer cancel()
	var line string
	select {
	case line = <-c.firstLine:
	case <-c.exited:
		return &plan.Fault{Field: commandField, Problem: "exited before it could be called"}
	case <-limited.Done():
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return todo.Late(commandField, "start")
	}

	handshake, err := wire.ParseHandshake(line)
	if err == nil {
		c.client, err = wire.Dial(limited, handshake)
	}
	if err != nil {
		return &plan.Fault{Field: commandField, Problem: "cannot be called: " + err.Error()}
	}
	c.handshake = line
	go c.client.CopyOutput(context.WithoutCancel(ctx), &c.output)
	return nil
}

// stop ends the provider and all that it started. It returns what there is to
// know about a fault: how the provider exited, and its last output.
func (c *child) stop() (evidence string) {
	if c.client != nil {
		grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
		defer cancel()
		c.client.Close(grace)
		select {
		case <-c.exited:
		case <-grace.Done():
		}
	}
	select {
	case <-c.exited:
		if c.exitErr != nil {
			evidence = " (" + c.exitErr.Error() + ")"
		}
	default:
	}
	c.kill()
	<-c.exited
	c.removeSocket()

	if output := strings.TrimSpace(strings.Replace(c.output.String(), c.handshake, "", 1)); output != "" {
		return evidence + "; its last output was:\n" + output
	}
	return evidence + "; it printed nothing"
}

// A lineCatcher sends on the first line written to it, or as much as could be a handshake.
type lineCatcher struct {
	to   chan<- string // nil once it is sent
	line []byte
}

func (l *lineCatcher) Write(p []byte) (int, error) {
	if l.to != nil {
		start, _, ended := bytes.Cut(p, []byte("\n"))
		if l.line = append(l.line, start...); ended || len(l.line) > maxHandshakeSize {
			l.to <- string(l.line)
			l.to = nil
		}
	}
	return len(p), nil
}
