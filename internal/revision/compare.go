package revision

import (
	"context"
	"slices"

	"github.com/strake-dev/strake/internal/build"
)

// A Side is the targets of one revision or of the work tree, with what they read.
type Side struct {
	Targets []*build.Target
	inputs  map[*build.Layer]*build.Inputs
}

// NewSide finds the inputs of a session's targets.
func NewSide(ctx context.Context, session *build.Session, targets []*build.Target) Side {
	return Side{targets, session.Inputs(ctx, targets)}
}

// A Pair is one target in two revisions. It is nil in one where it is missing, or is not
// outermost. If it is missing in both, New is there to report that.
type Pair struct {
	Name     string
	Old, New *build.Target
}

// Changed returns the targets that may build differently on two sides: those of after, in
// order, and then those that only before has. differs says whether a file's content may differ.
//
// Comparing where each name leads, on both sides, covers links and patterns with no rule of their own.
func Changed(before, after Side, differs func(build.Read) bool) []Pair {
	c := comparison{before, after, differs, map[[2]*build.Layer]bool{}}
	old, wasMissing := make(map[string]*build.Target, len(before.Targets)), map[string]bool{}
	for _, t := range before.Targets {
		if t.Missing() {
			wasMissing[t.Name] = true
		} else {
			old[t.Name] = t
		}
	}
	var pairs []Pair
	for _, t := range after.Targets {
		if t.Missing() && !wasMissing[t.Name] {
			continue
		}
		if was := old[t.Name]; was == nil || !c.sameTarget(was, t) {
			pairs = append(pairs, Pair{t.Name, was, t})
		}
		delete(old, t.Name)
	}
	for _, t := range before.Targets {
		if old[t.Name] == t {
			pairs = append(pairs, Pair{Name: t.Name, Old: t})
		}
	}
	return pairs
}

type comparison struct {
	before, after Side
	differs       func(build.Read) bool
	same          map[[2]*build.Layer]bool
}

func (c comparison) sameTarget(old, current *build.Target) bool {
	return old.Err == nil && current.Err == nil && slices.EqualFunc(old.Layers, current.Layers, c.sameLayer)
}

func (c comparison) sameLayer(old, current *build.Layer) bool {
	same, known := c.same[[2]*build.Layer{old, current}]
	if !known {
		was, is := c.before.inputs[old], c.after.inputs[current]
		same = was != nil && is != nil && was.Doubt == nil && is.Doubt == nil && slices.Equal(was.Reads, is.Reads) &&
			!slices.ContainsFunc(is.Reads, func(read build.Read) bool { return !read.IsDir && c.differs(read) })
		c.same[[2]*build.Layer{old, current}] = same
	}
	return same
}
