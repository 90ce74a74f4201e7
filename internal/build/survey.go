package build

import (
	"cmp"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/load"
)

const (
	// MaxDepth is how many kustomizations may be stacked on one another.
	MaxDepth = 1000

	// maxWork is how many components one kustomization may apply, counting those that they apply in turn.
	maxWork = 100_000
)

func tooDeep(l *Layer) error {
	return diag.Errorf(l.Spec.Pos(), "kustomizations are stacked more than %d deep", MaxDepth)
}

// A survey walks the graph below one target. It finds what would make a build
// endless, and sets the facts that each layer has about all that it includes.
type survey struct {
	open   []*Layer
	seen   map[*Layer]bool
	layers []*Layer

	bottomUp []*Layer
	repeats  bool // some layer is included more than once
}

func (v *survey) visit(l *Layer) error {
	v.seen[l], v.layers, v.open = true, append(v.layers, l), append(v.open, l)
	entries := l.Entries()
	for _, e := range entries {
		if e.Layer == nil {
			continue
		}
		if err := v.checkCycle(e); err != nil {
			return err
		}
		if v.seen[e.Layer] {
			v.repeats = true
		} else if err := v.visit(e.Layer); err != nil {
			return err
		}
	}
	v.open, v.bottomUp = v.open[:len(v.open)-1], append(v.bottomUp, l)

	if !l.surveyed {
		l.summarize(entries)
	}
	switch {
	case l.Spec == nil:
	case l.height > MaxDepth:
		return tooDeep(l)
	case l.work > maxWork:
		return diag.Errorf(l.Spec.At("components").Pos(), "this applies more than %d components in all", maxWork)
	}
	return nil
}

// checkCycle refuses a folder that is, or holds, one of those that include it.
func (v *survey) checkCycle(e Entry) error {
	i := slices.IndexFunc(v.open, func(l *Layer) bool { return load.Within(l.Root.Dir, e.Layer.Root.Dir) })
	if i < 0 {
		return nil
	}
	if v.open[i] != e.Layer {
		return diag.Errorf(e.At.Pos(), "%s cannot be included, since it holds %s, which includes it",
			e.Layer.Name(), v.open[i].Name()).WithHint("move the base into a folder of its own, beside the overlay")
	}
	var names []string
	for _, l := range append(v.open[i:], e.Layer) {
		names = append(names, l.Name())
	}
	return diag.Errorf(e.At.Pos(), "these kustomizations include each other in a cycle: %s", strings.Join(names, " -> "))
}

func (l *Layer) summarize(entries []Entry) {
	l.surveyed, l.work = true, 1
	if l.openAPI != nil {
		l.firstOpenAPI = l
	}
	for _, e := range entries {
		if e.Layer == nil {
			continue
		}
		l.firstOpenAPI = cmp.Or(l.firstOpenAPI, e.Layer.firstOpenAPI)
		l.usesHelm = l.usesHelm || e.Layer.usesHelm
		l.height = max(l.height, e.Layer.height+1)
		if e.Layer.Spec != nil && e.Layer.Spec.IsComponent() {
			l.work += e.Layer.work
		}
	}
}

// Name returns the layer's folder as messages show it.
func (l *Layer) Name() string { return l.Root.Display(l.Root.Dir) }
