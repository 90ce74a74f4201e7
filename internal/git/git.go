// Package git runs the user's own git, so that their credentials and settings apply.
package git

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"strings"
)

// A Runner runs git in one folder.
type Runner struct {
	Dir string
}

// Output runs git to its end, and returns what it printed.
func (r Runner) Output(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Dir
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", errors.Join(err, errors.New(strings.TrimSpace(stderr.String())))
	}
	return stdout.String(), nil
}
