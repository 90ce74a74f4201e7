package compose

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/process"
	"github.com/strake-dev/strake/resource"
)

const (
	dockerKey     = "runtime-docker-" // starts the annotations about a container
	containerDir  = "/run/strake"
	containerPort = "9443"
	loopback      = "127.0.0.1"
	nobody        = 65534
)

// A container is a function that runs from an image. Unless it asks for a
// network it has none, and listens on a socket in a folder that it is lent.
type container struct {
	image string
	flags []string // for docker run

	networked                       bool
	network, publishAddress, target string
}

// container returns the runtime for an image, as the annotations of object, which may be nil, want it.
func (fs *functions) container(image string, object *resource.Resource) (runtime, error) {
	c := &container{image: image}
	if object == nil {
		return c, nil
	}
	annotation := func(key string) string { return object.Annotation(renderPrefix + dockerKey + key) }
	errorf := func(key, format string, args ...any) *diag.Diagnostic {
		return object.Errorf(annotationField(dockerKey+key), format, args...)
	}
	if policy := annotation("pull-policy"); policy != "" {
		pull := map[string]string{"IfNotPresent": "missing", "Always": "always", "Never": "never"}[policy]
		if pull == "" {
			return nil, errorf("pull-policy", "unknown policy %q", policy).WithHint("use IfNotPresent, Always or Never")
		}
		c.flags = append(c.flags, "--pull="+pull)
	}
	for variable := range strings.FieldsFuncSeq(annotation("env"), func(char rune) bool { return char == ',' }) {
		// A bare name would hand the container a variable of the person who builds.
		if name, _, assigned := strings.Cut(variable, "="); name == "" || !assigned {
			d := errorf("env", "expected NAME=VALUE pairs, separated by commas")
			d.Sensitive = true
			return nil, d
		}
		c.flags = append(c.flags, "--env="+variable)
	}
	switch cleanup := annotation("cleanup"); cleanup {
	case "", "Remove":
	case "Stop", "Orphan":
		fs.log.Add(withSeverity(diag.Info, errorf("cleanup", "no container outlives a build, so this one is removed")))
	default:
		return nil, errorf("cleanup", "unknown cleanup %q", cleanup).WithHint("use Remove, Stop or Orphan")
	}
	for _, key := range []string{"network", "publish-address", "target"} {
		if annotation(key) == "" || annotation("network") == "none" {
			continue
		}
		if fs.denyNetwork {
			return nil, errorf(key, "the function asks for a network, and that is disabled").WithHint("if you trust this kustomization, pass --network")
		}
		c.networked = true
	}
	c.network, c.publishAddress, c.target = annotation("network"), cmp.Or(annotation("publish-address"), loopback), annotation("target")
	return c, nil
}

func (c *container) prepare(ctx context.Context) (*server, error) {
	listen := c.listenOnSocket
	if c.networked {
		listen = c.listenOnPort
	}
	s, flags, args, err := listen()
	if err != nil {
		return nil, err
	}
	// The socket belongs to the container's user, and only root may connect to another's.
	user := fmt.Sprintf("--user=%d:%d", nobody, nobody)
	if os.Getuid() > 0 {
		user = fmt.Sprintf("--user=%d:%d", os.Getuid(), os.Getgid())
	}
	confined := []string{user, "--cap-drop=ALL", "--security-opt=no-new-privileges"}
	cmd, remove, err := process.Container(ctx, slices.Concat(confined, c.flags, flags, []string{"--", c.image}, args)...)
	if err != nil {
		s.cleanUp()
		return nil, err
	}
	if os.Getuid() > 0 {
		cmd.Env = append(os.Environ(), "PODMAN_USERNS=keep-id") // or podman would map that user to another
	}
	s.cmd, s.remove = cmd, remove
	return s, nil
}

func (c *container) listenOnSocket() (s *server, flags, args []string, err error) {
	s, dir, err := newSocketServer()
	return s, []string{"--network=none", "--volume=" + dir + ":" + containerDir + ":z"}, socketFlags(containerDir + "/" + socketName), err
}

func (c *container) listenOnPort() (s *server, flags, args []string, err error) {
	port, err := freePort()
	if err != nil {
		return nil, nil, nil, err
	}
	address, args := net.JoinHostPort(c.publishAddress, port), []string{"--insecure"}
	if c.network != "" {
		flags = append(flags, "--network="+c.network)
	}
	if c.network == "host" {
		args = append(args, "--address="+address)
	} else {
		flags = append(flags, "--publish="+address+":"+containerPort)
	}
	return &server{target: net.JoinHostPort(cmp.Or(c.target, c.publishAddress), port)}, flags, args, nil
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}
