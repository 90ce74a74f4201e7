package revision

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/strake-dev/strake/internal/git"
)

// Paths is a set of absolute paths, as git lists them. A folder stands for all that it
// holds, unless some of that is listed too, as it is for a submodule.
type Paths struct {
	listed, above map[string]bool
}

// NewPaths returns the set of some clean paths.
func NewPaths(paths []string) Paths {
	p := Paths{make(map[string]bool, len(paths)), map[string]bool{}}
	for _, path := range paths {
		p.listed[path] = true
		for dir := filepath.Dir(path); !p.above[dir]; dir = filepath.Dir(dir) {
			p.above[dir] = true
		}
	}
	return p
}

// IsEmpty reports whether the set has nothing.
func (p Paths) IsEmpty() bool { return len(p.listed) == 0 }

// Has reports whether path is in the set.
func (p Paths) Has(path string) bool {
	if p.listed[path] {
		return true
	}
	for ; !p.IsEmpty() && path != "" && !p.above[path]; path = path[:max(0, strings.LastIndexByte(path, filepath.Separator))] {
		if p.listed[path] {
			return true
		}
	}
	return false
}

// Touches reports whether path, or anything under it, is in the set.
func (p Paths) Touches(path string) bool { return p.above[path] || p.Has(path) }

// Ignored returns what git ignores in the work tree at top, and so cannot vouch for.
func Ignored(ctx context.Context, top string) (Paths, error) {
	names, err := git.Runner{Dir: top}.Output(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	var paths []string
	for name := range strings.FieldsFuncSeq(names, func(c rune) bool { return c == 0 }) {
		paths = append(paths, filepath.Join(top, name))
	}
	return NewPaths(paths), err
}
