package api

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/build"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/mermaid"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/remote"
	"github.com/strake-dev/strake/internal/revision"
	"github.com/strake-dev/strake/internal/shard"
)

// A Selection narrows a set of targets. The zero value keeps them all.
type Selection struct {
	// ChangedSince, a git revision, keeps the targets that may build differently now.
	// It runs git, and needs the targets on disk.
	ChangedSince string

	// Shard keeps one of Shards parts of equal size, counting from 1. A target's part
	// depends only on the names of all the targets, and not on which have changed.
	Shard, Shards int
}

// Select is [Engine.Plan] for the targets that a selection keeps. It fetches remote bases only for those.
func (e *Engine) Select(ctx context.Context, options Options, selection Selection, targets ...string) (_ *Plan, err error) {
	defer parallel.Recover(&err)
	if selection == (Selection{}) {
		return e.Plan(ctx, options, targets...)
	}
	p, err := e.localPlan(ctx, options, options.FS, targets)
	if err == nil && (selection.Shard != 0 || selection.Shards != 0) {
		err = p.keepShard(selection.Shard, selection.Shards)
	}
	if err == nil && selection.ChangedSince != "" {
		err = e.keepChanged(ctx, p, selection.ChangedSince, targets)
	}
	if err != nil {
		return nil, err
	}
	return e.withRemote(ctx, p, options.Remote, targets)
}

func (e *Engine) localPlan(ctx context.Context, options Options, fsys FileSystem, targets []string) (*Plan, error) {
	options.FS, options.Remote = fsys, nil
	return e.Plan(ctx, options, targets...)
}

// withRemote plans the targets of a local plan again, if they lack anything that can be fetched.
func (e *Engine) withRemote(ctx context.Context, local *Plan, fetching *RemoteOptions, written []string) (*Plan, error) {
	if fetching == nil || !slices.ContainsFunc(local.targets, needsRemote) {
		local.options.Remote = fetching
		if fetching != nil { // for the files that only a build looks at, such as patches
			local.session.Fetcher = remote.NewFetcher(*fetching)
		}
		return local, nil
	}
	withCredentials := map[string]string{}
	for _, name := range written {
		withCredentials[remote.Redact(name)] = name
	}
	names := local.Targets()
	for i, name := range names {
		if full, found := withCredentials[name]; found {
			names[i] = full
		}
	}
	options := local.options
	options.Remote = fetching
	return e.Plan(ctx, options, names...)
}

func needsRemote(t *build.Target) bool {
	return errors.Is(t.Err, build.ErrRemoteDisabled) || slices.ContainsFunc(t.Layers, func(l *build.Layer) bool {
		return slices.ContainsFunc(l.Entries(), func(e build.Entry) bool { return errors.Is(e.Err, build.ErrRemoteDisabled) })
	})
}

// keep never drops a target that is missing, so that a mistyped name cannot pass for one with nothing to do.
func (p *Plan) keep(names map[string]bool) {
	p.targets = slices.DeleteFunc(p.targets, func(t *build.Target) bool { return !names[t.Name] && !t.Missing() })
}

func (p *Plan) keepShard(index, count int) error {
	if index < 1 || index > count {
		return fmt.Errorf("there is no shard %d of %d", index, count)
	}
	p.keep(shard.Of(p.Targets(), index, count))
	return nil
}

func (e *Engine) keepChanged(ctx context.Context, p *Plan, ref string, targets []string) error {
	old, err := openRevision(ctx, p.options, ref, targets)
	if err != nil {
		return err
	}
	defer old.Close()
	ignored, err := revision.Ignored(ctx, old.Top())
	if err != nil {
		return err
	}
	before, err := e.localPlan(ctx, p.options, old, targets)
	if err != nil {
		return err
	}
	changed := map[string]bool{}
	for _, pair := range revision.Changed(before.side(ctx), p.side(ctx), func(read build.Read) bool {
		return old.Changed.Has(read.Path) || !load.Within(read.Path, old.Top()) || !read.Pulled && ignored.Has(read.Path)
	}) {
		changed[pair.Name] = true
	}
	p.keep(changed)
	return ctx.Err()
}

func (p *Plan) side(ctx context.Context) revision.Side {
	return revision.NewSide(ctx, p.session, p.targets)
}

// openRevision opens the repository of the first target.
func openRevision(ctx context.Context, options Options, ref string, targets []string) (*revision.Revision, error) {
	if _, onDisk := options.FS.(load.Disk); options.FS != nil && !onDisk {
		return nil, errors.New("only targets on disk can be compared with a git revision")
	}
	return revision.Open(ctx, folderOf(targets), ref)
}

func folderOf(targets []string) string {
	if len(targets) == 0 {
		return "."
	}
	return filepath.Clean(strings.TrimSuffix(remote.Redact(targets[0]), "..."))
}

// Missing returns an error for each target that names no kustomization, or nil.
func (p *Plan) Missing() error {
	var errs []error
	for _, t := range p.targets {
		if len(t.Layers) == 0 && !errors.Is(t.Err, build.ErrRemoteDisabled) {
			errs = append(errs, t.Err)
		} else if t.Missing() {
			errs = append(errs, t.Layers[0].Err)
		}
	}
	return errors.Join(errs...)
}

// Inputs returns the local files that the targets read, sorted, and named as in messages. A file
// behind a link is there under both names. A folder in which a new file would count ends in a separator.
// There is a warning for whatever else they may depend on, such as a function.
//
// It builds no target, and must not run at the same time as [Plan.Build].
func (p *Plan) Inputs(ctx context.Context) (paths []string, warnings diag.List) {
	found := map[string]bool{}
	doubt := func(d *diag.Diagnostic) {
		warning := *d
		warning.Severity, warning.Message = diag.Warning, "the inputs are incomplete: "+d.Message
		warnings = append(warnings, &warning)
	}
	for l, inputs := range p.session.Inputs(ctx, p.targets) {
		for _, read := range inputs.Reads {
			if !read.IsDir {
				found[l.Root.Display(read.Path)] = true
			}
			if read.Named != read.Path {
				found[l.Root.Display(read.Named)] = true
			}
		}
		for _, dir := range inputs.Listed {
			found[l.Root.Display(dir)+string(filepath.Separator)] = true
		}
		if inputs.Doubt != nil {
			doubt(inputs.Doubt)
		}
	}
	for _, t := range p.targets {
		for _, d := range diag.From(t.Err) {
			doubt(d)
		}
	}
	return slices.Sorted(maps.Keys(found)), warnings.Sorted()
}

// Mermaid returns a flowchart of the targets and the kustomizations that they include.
func (p *Plan) Mermaid() string { return mermaid.Flowchart(p.targets) }
