// Package krusty gives strake the shape of sigs.k8s.io/kustomize/api/krusty, so
// that a tool which links kustomize can switch with a change of imports. It also
// stands in for kustomize's packages resmap and resource.
//
// Runs need no lock around them: they share no schema and no other state.
// New code is better served by package api, which links less.
package krusty

import (
	"cmp"
	"context"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/build"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/plugins/function"
	"github.com/strake-dev/strake/plugins/helm"
)

// A ReorderOption is the order of a kustomization without sortOptions.
type ReorderOption string

// The orders. The empty one means [ReorderOptionNone].
const (
	ReorderOptionNone        ReorderOption = "none"        // as loaded
	ReorderOptionLegacy      ReorderOption = "legacy"      // by kind
	ReorderOptionUnspecified ReorderOption = "unspecified" // by kind, as on the command line
)

// Options are kustomize's, with the same meanings, and two more.
type Options struct {
	Reorder           ReorderOption
	AddManagedbyLabel bool
	LoadRestrictions  types.LoadRestrictions
	PluginConfig      *types.PluginConfig // nil disables functions and Helm

	// Remote, if not nil, allows git bases and HTTP files. They are
	// fetched into strake's own cache, not into the file system of a run.
	Remote *api.RemoteOptions

	// Engine lets many Kustomizers share one cache. Nil gives each its own.
	Engine *api.Engine
}

// MakeDefaultOptions returns options that keep the order of loading, keep each
// kustomization inside its folder, and run no plugin.
func MakeDefaultOptions() *Options {
	return &Options{
		Reorder:          ReorderOptionNone,
		LoadRestrictions: types.LoadRestrictionsRootOnly,
		PluginConfig:     types.DisabledPluginConfig(),
	}
}

func (o *Options) native() api.Options {
	options := api.Options{
		Order:          kustomization.FIFOOrder,
		ManagedByLabel: o.AddManagedbyLabel,
		Unrestricted:   o.LoadRestrictions != types.LoadRestrictionsRootOnly,
		Remote:         o.Remote,
	}
	if o.Reorder == ReorderOptionLegacy || o.Reorder == ReorderOptionUnspecified {
		options.Order = kustomization.LegacyOrder
	}
	if plugins := o.PluginConfig; plugins != nil {
		fn, chart := plugins.FnpLoadingOptions, plugins.HelmConfig
		options.Functions = function.Options{
			EnablePlugins: plugins.PluginRestrictions == types.PluginRestrictionsNone,
			EnableExec:    fn.EnableExec, Network: fn.Network, Mounts: fn.Mounts, Env: fn.Env,
			AsCurrentUser: fn.AsCurrentUser,
		}
		options.Helm = helm.Options{
			Enabled: chart.Enabled, Command: chart.Command,
			KubeVersion: chart.KubeVersion, APIVersions: chart.ApiVersions, Debug: chart.Debug,
		}
	}
	return options
}

// A Kustomizer builds kustomizations, any number of them at once.
type Kustomizer struct {
	options *Options
	engine  *api.Engine
}

// MakeKustomizer returns a Kustomizer that reads options at each run.
func MakeKustomizer(options *Options) *Kustomizer {
	return &Kustomizer{options, cmp.Or(options.Engine, api.NewEngine(api.DefaultCacheSize))}
}

// Run builds the kustomization in the folder path. It reads through fSys alone, one
// call at a time. Messages name files as someone in that folder would.
func (k *Kustomizer) Run(fSys filesys.FileSystem, path string) (ResMap, error) {
	return k.RunContext(context.Background(), fSys, path)
}

// RunContext is [Kustomizer.Run] until ctx is done.
func (k *Kustomizer) RunContext(ctx context.Context, fSys filesys.FileSystem, path string) (_ ResMap, err error) {
	defer parallel.Recover(&err)

	// The build starts in the target, since a confined file system refuses the process's own folder.
	files := &fileSystem{inner: fSys, workingDir: string(filepath.Separator)}
	if dir, err := filesys.ConfirmDir(fSys, path); err == nil {
		files.workingDir, path = absolute(dir.String()), "."
		files.relative = files.workingDir != dir.String()
	} else if k.options.Remote == nil || !build.IsRemote(path) {
		return nil, err
	}

	options := k.options.native()
	options.FS = files
	result, err := k.engine.Build(ctx, path, options)
	if err != nil {
		return nil, err
	}
	return newResMap(result), nil
}
