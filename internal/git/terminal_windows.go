package git

import (
	"context"
	"os/exec"

	"github.com/strake-dev/strake/internal/process"
)

const terminal = "CONIN$"

func detached(ctx context.Context, name string, args ...string) *exec.Cmd {
	return process.Command(ctx, name, args...)
}
