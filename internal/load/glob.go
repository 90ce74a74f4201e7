package load

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
)

// Expand returns the paths that name stands for. That is name itself, unless
// nothing has that name and it is a pattern: one of [path.Match], in which **
// is any number of folders. Matches are sorted, and leave out kustomization
// files, and hidden files that the pattern does not spell out.
func (r Root) Expand(name string) ([]string, error) {
	if !IsPattern(name) {
		return []string{name}, nil
	}
	if _, _, err := r.FS.Resolve(r.Dir, name); err == nil {
		return []string{name}, nil
	}
	if _, err := path.Match(name, ""); err != nil {
		return nil, diag.Errorf(diag.Pos{}, "%s does not exist, and is not a valid pattern", name)
	}
	matches := r.glob(".", strings.Split(path.Clean(name), "/"))
	if len(matches) == 0 {
		return nil, diag.Errorf(diag.Pos{}, "nothing matches %s", name)
	}
	slices.Sort(matches)
	return slices.Compact(matches), nil
}

// IsPattern reports whether name has any of the characters of a pattern.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?[") }

func (r Root) glob(prefix string, steps []string) (matches []string) {
	dir, isDir, err := r.FS.Resolve(r.Dir, prefix)
	switch {
	case len(steps) == 0 && (err == nil || !IsPattern(prefix)) && !slices.Contains(kustomization.FileNames(), path.Base(prefix)):
		return []string{prefix}
	case len(steps) == 0 || err != nil || !isDir:
		return nil
	case !IsPattern(steps[0]):
		if _, _, err := r.FS.Resolve(dir, steps[0]); err != nil {
			return nil
		}
		return r.glob(path.Join(prefix, steps[0]), steps[1:])
	case steps[0] == "**" && len(steps) > 1:
		matches = r.glob(prefix, steps[1:])
	}
	entries, _ := r.FS.ReadDir(dir)
	for _, entry := range entries {
		if rest, ok := descend(steps, entry); ok {
			matches = append(matches, r.glob(path.Join(prefix, entry.Name()), rest)...)
		}
	}
	return matches
}

// descend returns what is left of a pattern inside entry. A ** follows no link, and so cannot loop.
func descend(steps []string, entry fs.DirEntry) (rest []string, ok bool) {
	if strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(steps[0], ".") {
		return nil, false
	}
	if steps[0] == "**" && (entry.IsDir() || len(steps) > 1) {
		return steps, entry.IsDir()
	}
	ok, _ = path.Match(steps[0], entry.Name())
	return steps[1:], ok
}
