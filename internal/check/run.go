package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// A Run is one check of targets that need not all be in memory at once. Have each
// [Run.Lend] its definitions, then [Run.Check] them in any batches, and take the [Run.Report].
type Run struct {
	*Checker
	shared  pool
	lenders int
	report  Report

	// A mistake in a base is one finding, however many overlays inherit it.
	findings map[string]*finding
}

type finding struct {
	*diag.Diagnostic
	firstTarget string
	targets     int
}

// Start begins a run.
func (c *Checker) Start() *Run { return &Run{Checker: c, findings: map[string]*finding{}} }

// Lend lets a target's definitions serve the others, unless they disagree on one.
func (r *Run) Lend(t Target) {
	r.shared.add(findDefinitions(t.CRDs, t.Resources))
	r.lenders++
}

// Borrows reports whether another target's definition could serve one of t's objects.
func (r *Run) Borrows(t Target) bool {
	own := findDefinitions(t.CRDs, t.Resources)
	return slices.ContainsFunc(t.Resources, func(object *resource.Resource) bool {
		kind := groupKindOf(object.ID())
		return own[kind] == nil && r.given[kind] == nil && !isBuiltIn(object)
	})
}

// Check judges some targets. The error is for a check that could not be made, never for what one found.
func (r *Run) Check(ctx context.Context, targets ...Target) error {
	if r.options.Mode == Ignore {
		return nil
	}
	for _, location := range r.options.Catalogues {
		if err := checkCatalogue(location); err != nil {
			return err
		}
	}
	p := r.plan(targets)
	if len(p.jobs) == 0 {
		return nil
	}
	r.judge.Prepare()
	response, err := r.judge.Judge(ctx, p.request())
	if err == nil {
		p.record(response)
	}
	return err
}

// Report ends the run.
func (r *Run) Report() Report {
	for _, f := range r.findings {
		if f.targets == 0 {
			continue
		}
		note := "in the target " + f.firstTarget
		if f.targets > 1 {
			note += fmt.Sprintf(", and %d more", f.targets-1)
		}
		f.Notes = append(f.Notes, note)
	}
	for _, d := range r.report.Diagnostics {
		if d.Severity == diag.Error && r.options.Mode == Warn {
			d.Severity = diag.Warning
		}
	}
	r.report.Diagnostics = r.report.Diagnostics.Sorted()
	return r.report
}
