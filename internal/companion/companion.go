// Package companion finds strake-fn, which holds the jobs that are too heavy to link into strake.
package companion

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/process"
	"github.com/strake-dev/strake/internal/version"
)

// Name is the companion's executable.
const Name = "strake-fn"

// Command is [process.Command] for the strake-fn beside this executable, or else the one on PATH.
func Command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	path, err := exec.LookPath(Name)
	if dir := Dir(); dir != "" {
		if beside, missing := exec.LookPath(filepath.Join(dir, Name)); missing == nil {
			path, err = beside, nil
		}
	}
	if err != nil {
		return nil, diag.Errorf(diag.Pos{}, "%s is needed, and is neither beside strake nor on PATH", Name).WithHint("%s", HowToInstall(version.Strake))
	}
	return process.Command(ctx, path, args...), nil
}

// HowToInstall says where to get the companion for a version of strake.
func HowToInstall(strake string) string {
	if strings.HasSuffix(strake, "-dev") {
		return "run `go install ./cmd/" + Name + "` in the source that strake was built from"
	}
	return "copy it from strake's release archive, or run `go install github.com/strake-dev/strake/cmd/" + Name + "@" + strake + "`"
}

// Dir returns the folder that this executable is really in, though it be started
// through a link named kustomize. It is "" if the system cannot tell.
func Dir() string {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(self)
}
