// Package function runs the KRM functions and exec plugins that a kustomization
// lists under generators, transformers and validators.
//
// Start with [Options]. A function sees what kustomize would show it, the
// annotations that hold a resource's history included. On the way back those
// become [resource.Meta] again, and each value that it left alone keeps its position.
package function

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/process"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// DefaultTimeout is how long one function may run, unless [Options.Timeout] says otherwise.
const DefaultTimeout = 5 * time.Minute

// Options say which functions may run, and how. The zero value runs none.
type Options struct {
	EnablePlugins bool     // --enable-alpha-plugins: container functions and legacy plugins
	EnableExec    bool     // --enable-exec: exec functions too
	Network       bool     // --network: containers that ask for the network get it
	Mounts        []string // --mount: type=bind,src=DIR,dst=DIR, for every container
	Env           []string // --env: NAME=VALUE, or the NAME of a variable to pass on
	AsCurrentUser bool     // --as-current-user: containers do not run as nobody
	AllowChanges  bool     // --allow-changes: providers may change things outside the build

	// Unrestricted lets a legacy plugin's argsFromFile lie outside the kustomization's folder.
	Unrestricted bool

	// Timeout limits each run of a function. Zero means [DefaultTimeout].
	Timeout time.Duration

	// Stderr receives what functions log, from several goroutines at once. If it is
	// nil, only the error of a function that fails shows any of that.
	Stderr io.Writer

	// InProcess holds functions by the kind of their configuration. They win over
	// any other way to run it, and need no permission.
	InProcess map[resource.Gvk]krm.Function

	// Companion lets strake's own functions run in strake-fn.
	Companion bool
}

// Generator returns the generator that config describes. dir is the kustomization's absolute folder.
func (o Options) Generator(config *resource.Resource, dir string) (resmap.Generator, error) {
	f, err := o.load(config, dir)
	if err != nil {
		return nil, err
	}
	return generator{f}, nil
}

// Transformer returns the transformer that config describes.
func (o Options) Transformer(config *resource.Resource, dir string) (resmap.Transformer, error) {
	f, err := o.load(config, dir)
	if err != nil {
		return nil, err
	}
	return transformer{f}, nil
}

// Validator returns a transformer that fails if the function changes anything but the label validated-by.
func (o Options) Validator(config *resource.Resource, dir string) (resmap.Transformer, error) {
	f, err := o.load(config, dir)
	if err != nil {
		return nil, err
	}
	return validator{f}, nil
}

// A function is a configuration, and the way to run it.
type function struct {
	config  *resource.Resource
	timeout time.Duration
	runner  runner
	traits
}

// A runner hands a list to a function, and returns its answer, or nil if it gave
// none. A function that fails may still answer, to say why in its results.
type runner interface {
	run(ctx context.Context, list *krm.List) (*krm.List, error)
}

// traits are the ways in which runners differ from a KRM function in another program.
type traits struct {
	plainStream bool // it takes documents, not a ResourceList
	ownStyles   bool // it takes no YAML, so how it spells a value says nothing
	onlyResults bool // it need not send the items back
}

func (o Options) load(config *resource.Resource, dir string) (*function, error) {
	f := &function{config: config, timeout: cmp.Or(o.Timeout, DefaultTimeout)}
	var err error
	if f.runner, f.traits, err = o.choose(config, dir); err != nil {
		return nil, config.Explain(err)
	}
	return f, nil
}

// call runs the function on items, which carry their annotations already. It
// returns the items that came back, and whether there was an answer at all.
func (f *function) call(ctx context.Context, items []*resource.Resource, log *diag.Log) (returned []*resource.Resource, answered bool, err error) {
	config, err := f.sentConfig(ctx)
	if err != nil {
		return nil, false, err
	}
	ctx, cancel := process.WithTimeLimit(ctx, f.timeout)
	defer cancel()
	answer, err := f.runner.run(ctx, &krm.List{Items: items, Config: config})
	if answer != nil {
		// Later entries win, and the items that were sent have the better positions.
		findings := krm.Diagnose(answer.Results, slices.Concat(answer.Items, items), f.config)
		for _, d := range findings {
			if d.Severity != diag.Error {
				log.Add(d)
			}
		}
		err = cmp.Or(findings.Err(), err)
		returned = answer.Items
	}
	if errors.Is(err, process.ErrTimeLimit) {
		err = diag.Amend(err, func(d *diag.Diagnostic) { d.Hint = "raise the limit with --function-timeout" })
	}
	return returned, answer != nil, f.explain(err)
}

// explain puts an error that has no place of its own at the configuration.
func (f *function) explain(err error) error {
	return diag.Amend(err, func(d *diag.Diagnostic) {
		if !d.Pos.IsValid() {
			d.Pos = f.config.Pos()
		}
		if d.Resource == "" && d.Pos == f.config.Pos() {
			d.Resource = f.config.String()
		}
	})
}

func (f *function) sentConfig(ctx context.Context) (*resource.Resource, error) {
	configs, err := withProvenance(ctx, f.config)
	if err != nil {
		return nil, err
	}
	notes := historyOf(f.config)
	if !f.plainStream {
		notes = append(notes, note{resource.LocalConfigAnnotation, "true"})
	}
	return annotated(configs[0], notes), nil
}
