package gitfs

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/internal/git"
	"github.com/strake-dev/strake/internal/parallel"
)

// Changed returns the sorted, absolute paths that differ between two revisions of
// the repository that holds dir. If to is "", it stands for the work tree, with
// its untracked files but not its ignored ones. A renamed file is listed under
// both names, and a submodule along with the files that differ in it.
func Changed(ctx context.Context, dir, from, to string) ([]string, error) {
	repository, err := findRepository(ctx, dir)
	if err != nil {
		return nil, err
	}
	if from, err = resolveTree(ctx, repository, from); err != nil {
		return nil, err
	}
	if to != "" {
		if to, err = resolveTree(ctx, repository, to); err != nil {
			return nil, err
		}
	}
	paths, err := changedPaths(ctx, repository, from, to)
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// A change is one record of git's raw diff. The id of a side that is absent, or not yet hashed, is all zeros.
type change struct {
	oldMode, newMode, oldID, newID, path string
}

func changedPaths(ctx context.Context, repository git.Runner, from, to string) ([]string, error) {
	// `git diff` would refresh the index; these commands never write.
	commands := [][]string{{"diff-tree", "-r", "-z", "--ignore-submodules=none", from, to, "--"}}
	if to == "" {
		commands = [][]string{{"diff-index", "-z", "--ignore-submodules=none", from, "--"}, {"ls-files", "-z", "--others", "--exclude-standard"}}
	}
	var outputs [2]string
	err := parallel.Workers(len(commands), len(commands), func(i int) (err error) {
		outputs[i], err = repository.Output(ctx, commands[i]...)
		return err
	})
	if err != nil {
		return nil, err
	}
	changes, err := withoutTouched(ctx, repository, parseChanges(outputs[0]))
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, name := range records(outputs[1]) {
		paths = append(paths, filepath.Join(repository.Dir, name))
	}
	for _, c := range changes {
		path := filepath.Join(repository.Dir, c.path)
		paths = append(paths, path)
		if c.oldMode != modeSubmodule && c.newMode != modeSubmodule {
			continue
		}
		inside, err := changedInSubmodule(ctx, path, c, to == "")
		if err != nil {
			return nil, fmt.Errorf("submodule %s: %w", c.path, err)
		}
		paths = append(paths, inside...)
	}
	return paths, nil
}

func changedInSubmodule(ctx context.Context, path string, c change, toWorkTree bool) ([]string, error) {
	repository, ok := submodule(path)
	if !ok {
		return nil, nil
	}
	from, to := c.oldID, c.newID
	nothing := objectID("tree", "", max(len(from), len(to)))
	if c.oldMode != modeSubmodule {
		from = nothing
	}
	if c.newMode != modeSubmodule {
		to = nothing
	} else if toWorkTree {
		to = ""
	}
	return changedPaths(ctx, repository, from, to)
}

func records(output string) []string {
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 })
}

func parseChanges(output string) []change {
	var changes []change
	for record := range slices.Chunk(records(output), 2) {
		if f := strings.Fields(strings.TrimPrefix(record[0], ":")); len(f) == 5 && len(record) == 2 {
			changes = append(changes, change{f[0], f[1], f[2], f[3], record[1]})
		}
	}
	return changes
}

// withoutTouched drops the files that git suspects only for their timestamps, as it does all in a copied work tree.
func withoutTouched(ctx context.Context, repository git.Runner, changes []change) ([]change, error) {
	var suspects []*change
	var names strings.Builder
	for i := range changes {
		c := &changes[i]
		switch {
		case c.oldMode != c.newMode || c.newMode == modeSubmodule || strings.Trim(c.newID, "0") != "":
		case c.newMode == modeLink:
			destination, _ := os.Readlink(filepath.Join(repository.Dir, c.path))
			c.newID = objectID("blob", filepath.ToSlash(destination), len(c.oldID))
		case !strings.ContainsAny(c.path, "\r\n"):
			suspects = append(suspects, c)
			names.WriteString("./" + c.path + "\n")
		}
	}
	if len(suspects) > 0 {
		cmd := repository.Command(ctx, "hash-object", "--stdin-paths")
		cmd.Stdin = strings.NewReader(names.String())
		ids, err := git.Output(ctx, cmd)
		if err != nil {
			return nil, err
		}
		for _, c := range suspects {
			c.newID, ids, _ = strings.Cut(ids, "\n")
		}
	}
	return slices.DeleteFunc(changes, func(c change) bool {
		return c.oldMode == c.newMode && c.oldID == c.newID && c.newMode != modeSubmodule
	}), nil
}

// objectID hashes as a repository does whose ids have that many digits.
func objectID(kind, content string, digits int) string {
	object := fmt.Appendf(nil, "%s %d\x00%s", kind, len(content), content)
	if digits == 2*sha256.Size {
		return fmt.Sprintf("%x", sha256.Sum256(object))
	}
	return fmt.Sprintf("%x", sha1.Sum(object))
}
