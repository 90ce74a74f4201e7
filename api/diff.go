package api

import (
	"context"
	"errors"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/build"
	"github.com/strake-dev/strake/internal/diff"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/revision"
)

// A Diff is what differs between builds, with sensitive values hidden. Nothing differs if it has no
// Targets. Print it with WriteText, WriteJSON or WriteMarkdown, and ask Failed whether it is whole.
type Diff = diff.Report

// DiffResults compares two built targets, such as two overlays of one base. Objects
// that came from the same one are paired, whatever their names and namespaces are now.
func DiffResults(from, to *Result) *Diff {
	var c diff.Collector
	compareResults(from.Target+" -> "+to.Target, from, to, diff.ByOrigin).addTo(&c)
	return c.Report()
}

// Revisions are the two sides of [Engine.DiffRevisions].
type Revisions struct {
	From string
	To   string // "" for the work tree

	// Progress, if not nil, is called after each of the targets that have to be built.
	Progress func(done, total int)
}

// DiffRevisions compares what targets on disk build to in two git revisions. It runs git, but checks nothing out,
// and builds only the targets whose inputs differ. A target that fails is no error here, but is marked in the Diff.
// Providers make dry runs, whatever the options say.
func (e *Engine) DiffRevisions(ctx context.Context, options Options, revisions Revisions, targets ...string) (_ *Diff, err error) {
	defer parallel.Recover(&err)
	options.Helm.ReadOnly, options.Functions.AllowChanges = true, false
	from, to := &diffSide{engine: e, ref: revisions.From}, &diffSide{engine: e, ref: revisions.To}
	if from.ref == "" {
		return nil, errors.New("there is no revision to compare from")
	}
	defer from.close()
	defer to.close()
	sides := []*diffSide{from, to}
	if err := parallel.Workers(len(sides), len(sides), func(i int) error { return sides[i].open(ctx, options, targets) }); err != nil {
		return nil, err
	}
	pairs, err := changedPairs(ctx, from, to)
	if err != nil {
		return nil, err
	}
	var before, after []*build.Target
	for _, pair := range pairs {
		before, after = append(before, pair.Old), append(after, pair.New)
	}
	if err := from.prepare(ctx, options, before); err != nil {
		return nil, err
	}
	if err := to.prepare(ctx, options, after); err != nil {
		return nil, err
	}

	var c diff.Collector
	done := 0
	for compared, err := range parallel.Ordered(len(pairs), func(i int) (comparison, error) {
		return compareResults(pairs[i].Name, from.build(ctx, before[i]), to.build(ctx, after[i]), diff.ByIdentity), ctx.Err()
	}) {
		if err != nil {
			return nil, err
		}
		compared.addTo(&c)
		if done++; revisions.Progress != nil {
			revisions.Progress(done, len(pairs))
		}
	}
	return c.Report(), ctx.Err()
}

func changedPairs(ctx context.Context, from, to *diffSide) ([]revision.Pair, error) {
	top := from.revision.Top()
	for _, t := range slices.Concat(from.Targets, to.Targets) {
		if errors.Is(t.Err, build.ErrRemoteDisabled) || len(t.Layers) > 0 && !load.Within(t.Layers[0].Root.Dir, top) {
			return nil, diag.Errorf(diag.Pos{}, "%s is not in the repository at %s", t.Name, top).WithHint("compare the targets of one repository at a time")
		}
	}
	changed := from.revision.Changed
	if to.revision != nil {
		var err error
		if changed, err = revision.Between(ctx, from.revision, to.revision); err != nil {
			return nil, err
		}
	}
	return revision.Changed(from.Side, to.Side, func(read build.Read) bool { return changed.Has(read.Path) }), nil
}

type comparison struct {
	target      diff.Target
	differences []diff.Difference
	diagnostics diag.List
}

func (c comparison) addTo(collector *diff.Collector) {
	collector.Add(c.target, c.differences, c.diagnostics)
}

// compareResults takes nil for a target that is not there.
func compareResults(name string, from, to *Result, matching diff.Matching) comparison {
	c := comparison{target: diff.Target{Name: name, Action: diff.Changed}}
	var builds [2]diff.Build
	failed := false
	for i, result := range []*Result{from, to} {
		switch {
		case result == nil:
			c.target.Action = []diff.Action{diff.Added, diff.Removed}[i]
			continue
		case result.Resources == nil:
			failed = true
		default:
			builds[i] = diff.Build{Resources: result.Resources.Resources(), CRDs: result.CRDs}
		}
		c.diagnostics = append(slices.Clip(result.Diagnostics), c.diagnostics...)
	}
	if failed {
		c.target.Action = diff.Failed
	} else {
		c.differences = diff.Compare(builds[0], builds[1], matching)
	}
	return c
}
