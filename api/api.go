// Package api builds kustomizations. It is what the strake command is made of.
//
// [Build] builds one target. An [Engine] does the same for a program that builds
// again and again, and [Engine.BuildAll] builds many targets that share bases.
//
// Every function is safe to call from many goroutines. The package has no global
// state, and never panics or exits. With zero [Options] it starts no process and
// opens no connection.
package api

import (
	"context"
	"errors"
	"iter"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/build"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/remote"
)

// Build builds the kustomization in the folder target.
//
// The result is never nil. If there is an error, which [diag.From] takes apart,
// the result has only its Target and Diagnostics.
func Build(ctx context.Context, target string, options Options) (*Result, error) {
	return NewEngine(DefaultCacheSize).Build(ctx, target, options)
}

// DefaultCacheSize is enough for the bases of a large repository.
const DefaultCacheSize = 128 << 20

// An Engine builds with a cache of parsed files. Each build still reads every
// file through its own file system, and the cache is keyed by what it read, so
// a result is never stale and one tenant's files never reach another.
type Engine struct {
	cache *build.Cache
}

// NewEngine returns an engine whose cache holds about cacheSize bytes at most.
func NewEngine(cacheSize int) *Engine {
	return &Engine{cache: build.NewCache(cacheSize)}
}

// Build is the function [Build], with the engine's cache.
func (e *Engine) Build(ctx context.Context, target string, options Options) (*Result, error) {
	if IsPattern(target) {
		return failed(target, errors.New("a pattern such as DIR/... needs BuildAll"))
	}
	plan, err := e.Plan(ctx, options, target)
	if err != nil {
		return failed(target, err)
	}
	defer plan.Close()
	return plan.build(ctx, plan.targets[0])
}

// BuildAll is [Engine.Plan], then [Plan.Build].
func (e *Engine) BuildAll(ctx context.Context, options Options, targets ...string) iter.Seq2[*Result, error] {
	return func(yield func(*Result, error) bool) {
		plan, err := e.Plan(ctx, options, targets...)
		if err != nil {
			yield(failed("", err))
			return
		}
		defer plan.Close()
		plan.Build(ctx)(yield)
	}
}

// IsPattern reports whether a target has the form DIR/..., which stands for each
// kustomization under DIR that no other one there includes.
func IsPattern(target string) bool { return build.IsPattern(target) }

// A Plan is targets whose kustomization files have been read, but nothing else.
type Plan struct {
	options Options
	session *build.Session
	targets []*build.Target
}

// Plan finds targets and what they include, fetching remote bases if the options
// allow. A fault in a target is not an error here, but when that target is built.
// Close the plan when done with it.
func (e *Engine) Plan(ctx context.Context, options Options, targets ...string) (_ *Plan, err error) {
	defer parallel.Recover(&err)
	session := build.Options{
		FS: options.FS, Cache: e.cache, Unrestricted: options.Unrestricted,
		Order: options.Order, ManagedBy: options.ManagedByLabel, Trace: options.Trace,
		Functions: options.Functions, Helm: options.Helm,
	}
	session.Functions.Unrestricted = options.Unrestricted
	if session.FS == nil {
		session.FS = load.Disk{}
	}
	if options.Remote != nil {
		session.Fetcher = remote.NewFetcher(*options.Remote)
	}
	p := &Plan{options: options}
	if p.session, err = build.NewSession(session); err != nil {
		return nil, err
	}
	p.targets = p.session.Plan(ctx, targets...)
	return p, nil
}

// Targets returns the names of the targets, in order.
func (p *Plan) Targets() []string {
	names := make([]string, len(p.targets))
	for i, t := range p.targets {
		names[i] = t.Name
	}
	return names
}

// Build builds the targets on all cores, each shared base once, and yields what
// [Build] would return for each, in order. It holds only the targets in flight and their bases.
func (p *Plan) Build(ctx context.Context) iter.Seq2[*Result, error] {
	return func(yield func(*Result, error) bool) {
		p.session.Retain(p.targets)
		parallel.Ordered(len(p.targets), func(i int) (*Result, error) { return p.build(ctx, p.targets[i]) })(yield)
	}
}

// Close releases the plan's remote checkouts.
func (p *Plan) Close() {
	if fetcher := p.session.Fetcher; fetcher != nil {
		fetcher.Close()
	}
}

func (p *Plan) build(ctx context.Context, target *build.Target) (*Result, error) {
	out, err := p.session.Build(ctx, target)
	result := &Result{Target: target.Name, Resources: out.Resources, CRDs: out.CRDs, Diagnostics: out.Diagnostics}
	if err == nil {
		err = result.validateAndEncode(ctx, p.options.Validator)
	}
	all := append(result.Diagnostics, diag.From(err)...).Sorted()
	if p.options.FailOnWarning {
		all = asErrors(all)
	}
	if err := all.Err(); err != nil {
		return &Result{Target: target.Name, Diagnostics: all}, err
	}
	result.Diagnostics = all
	return result, nil
}

func failed(target string, err error) (*Result, error) {
	return &Result{Target: target, Diagnostics: diag.From(err)}, err
}

func asErrors(list diag.List) diag.List {
	for i, d := range list {
		if d.Severity == diag.Warning {
			promoted := *d
			promoted.Severity = diag.Error
			list[i] = &promoted
		}
	}
	return list
}
