package compose

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/grpc"

	"github.com/strake-dev/strake/internal/process"
)

// A runtime is a way to come by a function's server.
type runtime interface {
	// prepare starts nothing. What it returns is killed when ctx ends.
	prepare(ctx context.Context) (*server, error)
}

// A server is where a function listens, and what to start so that it does.
type server struct {
	cmd     *exec.Cmd // nil if it is running already
	target  string
	options []grpc.DialOption
	remove  func() // ends its container, if it has one

	dir       string // holds its socket, if it has one
	removeDir func()
}

func (s *server) cleanUp() {
	if s.remove != nil {
		s.remove()
	}
	if s.removeDir != nil {
		s.removeDir()
	}
}

// socketName is short, since a socket's whole path must fit in about 100 bytes.
const socketName = "fn"

// newSocketServer returns a server that listens in dir, which is inside a folder that only this user can enter.
func newSocketServer() (s *server, dir string, err error) {
	private, removeDir, err := process.TempDir()
	if err != nil {
		return nil, "", err
	}
	dir = filepath.Join(private, "s")
	s = &server{
		target: "passthrough:///localhost",
		options: []grpc.DialOption{grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(dir, socketName))
		})},
		dir: private, removeDir: removeDir,
	}
	if err = os.Mkdir(dir, 0o700); err == nil {
		err = os.Chmod(dir, 0o777) // for a container's user, whatever the umask
	}
	if err != nil {
		s.cleanUp()
		return nil, "", err
	}
	return s, dir, nil
}

// socketFlags are those of every function made from Crossplane's template for Go.
func socketFlags(socket string) []string {
	return []string{"--insecure", "--network=unix", "--address=" + socket}
}

// An endpoint is the gRPC target of a function that someone else runs.
type endpoint string

func (e endpoint) prepare(context.Context) (*server, error) { return &server{target: string(e)}, nil }

// An executable is a function that runs as a program.
type executable struct {
	command []string
	env     map[string]string
	dir     string
}

// socketPlaceholder, in an argument, stands for the socket in place of [socketFlags].
const socketPlaceholder = "$(SOCKET)"

func (e executable) prepare(ctx context.Context) (*server, error) {
	s, dir, err := newSocketServer()
	if err != nil {
		return nil, err
	}
	socket, args := filepath.Join(dir, socketName), make([]string, len(e.command))
	for i, arg := range e.command {
		args[i] = strings.ReplaceAll(arg, socketPlaceholder, socket)
	}
	if slices.Equal(args, e.command) {
		args = append(args, socketFlags(socket)...)
	}
	s.cmd = process.Command(ctx, args[0], args[1:]...)
	s.cmd.Dir = e.dir
	// `go run` cannot remove its work folder when it is killed, so that goes where we will.
	s.cmd.Env = append(s.cmd.Environ(), "GOTMPDIR="+s.dir)
	for name, value := range e.env {
		s.cmd.Env = append(s.cmd.Env, name+"="+value)
	}
	return s, nil
}
