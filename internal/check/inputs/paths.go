package inputs

import (
	"context"
	"slices"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/resource"
)

// batchSize is about how many built objects are held at once.
const batchSize = 20_000

// Paths are what one command is to validate.
type Paths struct {
	Names []string

	// Selection narrows the kustomizations among them. Plain files are always checked.
	Selection api.Selection

	// Progress, if not nil, is called as each kustomization is built.
	Progress func(done, total int)
}

// ValidatePaths reads and checks all that the paths stand for. Every failure is in the report.
func (s *Session) ValidatePaths(ctx context.Context, paths Paths) check.Report {
	v := &pathsRun{Session: s, Paths: paths}
	v.problems.Add(s.warnings...)
	err := v.validate(ctx)
	var report check.Report
	if v.run != nil {
		report = v.run.Report()
	}
	report.Diagnostics = slices.Concat(v.problems.List(), report.Diagnostics, diag.From(err)).Sorted()
	return report
}

type pathsRun struct {
	*Session
	Paths
	run      *check.Run
	problems diag.Log
}

func (v *pathsRun) validate(ctx context.Context) error {
	found := v.reader.survey(v.Names)
	files, unread := v.reader.readFiles(found.files)
	v.problems.Add(append(unread, found.problems...)...)
	if err := v.start(ctx); err != nil {
		return err
	}
	for _, file := range files {
		v.run.Lend(file)
	}
	if len(found.builds) == 0 {
		return v.check(ctx, files)
	}
	plan, err := v.reader.engine.Select(ctx, v.reader.options, v.Selection, found.builds...)
	if err != nil {
		return err
	}
	defer plan.Close()

	held, rest, borrows := v.gather(ctx, plan)
	if borrows || slices.ContainsFunc(files, v.needsUnselected) {
		v.lendFromAll(ctx, found.builds)
	}
	if err := v.check(ctx, append(files, held...)); err != nil || len(rest) == 0 {
		return err
	}
	return v.checkInBatches(ctx, plan, rest)
}

func (v *pathsRun) check(ctx context.Context, batch []check.Target) error {
	if err := v.recall(ctx, batch, &v.problems); err != nil {
		return err
	}
	return v.run.Check(ctx, batch...)
}

// needsUnselected reports whether a target that the selection left out could hold a CRD for t.
func (v *pathsRun) needsUnselected(t check.Target) bool {
	return v.Selection != (api.Selection{}) && v.run.Borrows(t)
}

// start gives the run the previous objects of the plain files all together,
// since an object may have moved from one file to another.
func (v *pathsRun) start(ctx context.Context) error {
	if v.history == nil {
		v.run = v.checker.Start()
		return nil
	}
	var previous []*resource.Resource
	for _, path := range v.Names {
		if path == Stdin {
			return diag.Errorf(diag.Pos{}, "standard input has no state at %s", v.history.ref).WithHint("give --previous a file or a folder")
		}
		if len(v.reader.survey([]string{path}).files) == 0 {
			continue
		}
		objects, warnings, err := v.history.Plain(path)
		if err != nil {
			return err
		}
		v.problems.Add(warnings...)
		previous = append(previous, objects...)
	}
	v.run = v.checker.WithPrevious(previous).Start()
	return ctx.Err()
}

// gather builds each target for its definitions, which any other may need. It
// holds the first batch, and names the rest, which have to be built again.
func (v *pathsRun) gather(ctx context.Context, plan *api.Plan) (held []check.Target, rest map[string]bool, borrows bool) {
	rest = map[string]bool{}
	done, total, size := 0, len(plan.Targets()), 0
	for result, err := range plan.Build(ctx) {
		v.problems.Add(result.Diagnostics...)
		if done++; v.Progress != nil {
			v.Progress(done, total)
		}
		if err != nil {
			continue
		}
		t := TargetOf(result)
		v.run.Lend(t)
		borrows = borrows || v.needsUnselected(t)
		// A build that may change things outside must not run twice.
		if size < batchSize || v.reader.options.Functions.AllowChanges {
			held, size = append(held, t), size+len(t.Resources)
		} else {
			rest[t.Name] = true
		}
	}
	return held, rest, borrows
}

// lendFromAll keeps a selection from hiding the CRD of a selected object. A target
// that fails is not reported, since it is selected when it changes.
func (v *pathsRun) lendFromAll(ctx context.Context, targets []string) {
	for result, err := range v.reader.engine.BuildAll(ctx, v.reader.ForReference().options, targets...) {
		if err == nil {
			v.run.Lend(TargetOf(result))
		}
	}
}

func (v *pathsRun) checkInBatches(ctx context.Context, plan *api.Plan, names map[string]bool) error {
	var batch []check.Target
	size := 0
	for result, err := range plan.Build(ctx) {
		if !names[result.Target] {
			continue
		}
		if err != nil {
			return err
		}
		batch, size = append(batch, TargetOf(result)), size+result.Resources.Len()
		if size >= batchSize {
			if err := v.check(ctx, batch); err != nil {
				return err
			}
			batch, size = nil, 0
		}
	}
	return v.check(ctx, batch)
}
