package gitfs

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/git"
)

// findRepository returns a runner at the top of the work tree that holds path, which need not exist.
func findRepository(ctx context.Context, path string) (git.Runner, error) {
	dir, err := filepath.Abs(path)
	if err != nil {
		return git.Runner{}, err
	}
	for !isFolder(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	top, err := git.Runner{Dir: dir}.Output(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return git.Runner{}, diag.Errorf(diag.Pos{}, "cannot find the git repository of %s: %w", path, err)
	}
	top, err = filepath.EvalSymlinks(strings.TrimSuffix(top, "\n"))
	return git.Runner{Dir: top}, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// submodule returns a runner in the submodule at path, if it is checked out.
func submodule(path string) (repository git.Runner, ok bool) {
	_, err := os.Lstat(filepath.Join(path, ".git"))
	return git.Runner{Dir: path}, err == nil
}

// resolveTree returns the id of a revision's tree. Only ids go to other commands, so no ref can pass for an option.
func resolveTree(ctx context.Context, repository git.Runner, ref string) (string, error) {
	var id string
	err := errors.New("not a revision")
	if ref != "" && ref[0] != '-' && ref[0] != '^' {
		id, err = repository.Output(ctx, "rev-parse", "--verify", ref+"^{tree}")
	}
	if err != nil && ctx.Err() == nil {
		return "", diag.Errorf(diag.Pos{}, "the repository at %s has no revision %q", repository.Dir, ref).
			WithHint("check the name, or fetch it: a shallow clone lacks other branches and older commits")
	}
	return strings.TrimSpace(id), err
}
