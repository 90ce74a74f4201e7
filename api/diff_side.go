package api

import (
	"context"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/build"
	"github.com/strake-dev/strake/internal/revision"
)

// A diffSide builds targets as they are in one revision, or in the work tree.
type diffSide struct {
	revision.Side
	engine   *Engine
	ref      string
	revision *revision.Revision // nil for the work tree
	local    *Plan

	copy    *revision.Copy
	plans   []*Plan
	planned map[*build.Target]plannedTarget // by the target of the local plan
}

type plannedTarget struct {
	plan   *Plan
	target *build.Target
}

func (s *diffSide) open(ctx context.Context, options Options, targets []string) (err error) {
	if s.ref != "" {
		if s.revision, err = openRevision(ctx, options, s.ref, targets); err != nil {
			return err
		}
		options.FS = s.revision
	}
	if s.local, err = s.engine.localPlan(ctx, options, options.FS, targets); err == nil {
		s.Side = s.local.side(ctx)
	}
	return err
}

// prepare makes ready to build some of the side's targets, among which nil stands for none.
func (s *diffSide) prepare(ctx context.Context, options Options, targets []*build.Target) (err error) {
	var inPlace, copied []*build.Target
	for _, t := range targets {
		switch {
		case t == nil:
		case s.revision != nil && s.revision.NeedsCopy(s.Side, t):
			copied = append(copied, t)
		default:
			inPlace = append(inPlace, t)
		}
	}
	s.planned, s.local.targets = map[*build.Target]plannedTarget{}, inPlace
	plan, err := s.engine.withRemote(ctx, s.local, options.Remote, nil)
	if err != nil {
		return err
	}
	if s.adopt(plan, inPlace); copied == nil {
		return nil
	}

	if s.copy, err = s.revision.Copy(ctx, s.Side, copied); err != nil {
		return err
	}
	names := make([]string, len(copied))
	for i, t := range copied {
		names[i] = s.copy.Target(t)
	}
	options.FS = s.copy
	if plan, err = s.engine.Plan(ctx, options, names...); err == nil {
		s.adopt(plan, copied)
	}
	return err
}

// adopt takes a plan that has the same targets as some of the local plan.
func (s *diffSide) adopt(plan *Plan, local []*build.Target) {
	s.plans = append(s.plans, plan)
	plan.session.Retain(plan.targets)
	for i, t := range local {
		s.planned[t] = plannedTarget{plan, plan.targets[i]}
	}
}

// build returns nil for a nil target. Of a revision it reports only errors, since its warnings are history.
func (s *diffSide) build(ctx context.Context, t *build.Target) *Result {
	if t == nil {
		return nil
	}
	result, err := s.planned[t].plan.build(ctx, s.planned[t].target)
	if s.revision != nil {
		result.Diagnostics = diag.From(diag.Amend(err, func(d *diag.Diagnostic) { d.WithNote("in the revision %s", s.ref) }))
	}
	return result
}

func (s *diffSide) close() {
	for _, plan := range s.plans {
		plan.Close()
	}
	if s.copy != nil {
		s.copy.Remove()
	}
	if s.revision != nil {
		s.revision.Close()
	}
}
