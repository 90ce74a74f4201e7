package process

import (
	"context"
	"crypto/rand"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/strake-dev/strake/api/diag"
)

// ContainerRuntime returns the path of docker, or of podman where there is no docker.
func ContainerRuntime() (string, error) {
	for _, name := range []string{"docker", "podman"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", diag.Errorf(diag.Pos{}, "neither docker nor podman is on PATH").WithHint("install one of them to run containers")
}

// Container is [Command] for `docker run --rm ARGS`. A container outlives the
// client that started it, so call remove once the command has ended, however it
// did. If this process dies first, the container is removed all the same.
func Container(ctx context.Context, args ...string) (cmd *exec.Cmd, remove func(), err error) {
	runtime, err := ContainerRuntime()
	if err != nil {
		return nil, nil, err
	}
	name := "strake-" + strings.ToLower(rand.Text())
	cmd = Command(ctx, runtime, slices.Concat([]string{"run", "--rm", "--name", name, "--stop-timeout", "0"}, args)...)
	removal := []string{runtime, "rm", "--force", name}
	dismiss := atDeath(removal...)
	return cmd, func() {
		defer dismiss()
		if cmd.Process == nil || cmd.ProcessState != nil && cmd.ProcessState.Success() {
			return
		}
		const patience = 20 * time.Second
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		_ = Command(ctx, removal[0], removal[1:]...).Run() // it fails if --rm got there first
	}, nil
}
