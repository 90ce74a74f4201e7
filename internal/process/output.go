package process

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// maxOutput keeps a program that prints without end from filling the memory.
const maxOutput = 512 << 20

// ErrTimeLimit is in the error of a program that [WithTimeLimit] stopped.
var ErrTimeLimit = errors.New("it did not finish")

var (
	errTooMuch  = fmt.Errorf("it printed more than %d MiB", maxOutput>>20)
	errLeftOpen = errors.New("it exited, but left another process holding its output open")
)

// WithTimeLimit is [context.WithTimeout] with a cause that suits a message.
func WithTimeLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w within %s", ErrTimeLimit, limit))
}

// Output runs a command that was made with ctx, and returns what it printed, even if it failed.
func Output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	stdout := &boundedText{limit: maxOutput}
	cmd.Stdout = stdout
	switch err := cmd.Run(); {
	case stdout.full:
		return "", errTooMuch
	case err != nil && ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrWaitDelay):
		return "", errLeftOpen
	default:
		return stdout.text.String(), err
	}
}

type boundedText struct {
	text  strings.Builder
	limit int
	full  bool
}

func (b *boundedText) Write(p []byte) (int, error) {
	if b.full = b.text.Len()+len(p) > b.limit; b.full {
		return 0, errTooMuch
	}
	b.text.Grow(len(p)) // which doubles, where appending would grow by a quarter
	return b.text.Write(p)
}
