package function

import (
	"context"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/companion"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/version"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

// The kinds of strake's own functions that only read, and so need no permission.
const validateKind, pruneKind = "Validate", "PruneSchemas"

// choose decides what runs a configuration, and whether it may.
func (o Options) choose(config *resource.Resource, dir string) (runner, traits, error) {
	own := config.APIVersion() == krm.OwnAPIVersion
	direct := traits{ownStyles: true, onlyResults: own && config.Kind() == validateKind}
	if fn := o.InProcess[config.Gvk()]; fn != nil {
		return inProcess{fn, dir, o.grants()}, direct, nil
	}
	spec, err := readSpec(config)
	if err != nil {
		return nil, traits{}, err
	}
	if own && (spec == nil || o.Companion && spec.onlyStarts(companion.Name)) {
		run, err := o.ownFunction(config, dir)
		return run, direct, err
	}
	if !o.EnablePlugins {
		return nil, traits{}, disabled(spec != nil && spec.Container.Image == "")
	}
	if spec == nil {
		run, err := o.legacy(config, dir)
		return run, traits{plainStream: true}, err
	}

	p := program{dir: dir, stderr: o.Stderr}
	if own {
		p.annotations = o.grants()
	}
	if spec.Container.Image != "" {
		p.start = o.container(spec.Container, dir)
	} else {
		p.start, err = o.executable(spec.Exec, dir)
	}
	return p, traits{}, err
}

func disabled(needsExec bool) error {
	flags := "--enable-alpha-plugins"
	if needsExec {
		flags += " --enable-exec"
	}
	return diag.Errorf(diag.Pos{}, "plugins are disabled").WithHint("if you trust this kustomization, pass %s", flags)
}

// grants says what the user allows, where no file of the kustomization can change it.
func (o Options) grants() map[string]string {
	grants := map[string]string{}
	for key, set := range map[string]bool{
		krm.AllowChangesAnnotation: o.AllowChanges,
		krm.DenyExecAnnotation:     !o.EnableExec,
		krm.DenyNetworkAnnotation:  !o.Network,
	} {
		if set {
			grants[key] = "true"
		}
	}
	return grants
}

func (o Options) ownFunction(config *resource.Resource, dir string) (runner, error) {
	kinds := []string{validateKind, pruneKind, "Provider", "Compose", "Build"}
	switch kind := config.Kind(); {
	case !slices.Contains(kinds, kind):
		return nil, config.Errorf("kind", "strake has no function %q", kind).
			WithHint("use one of %s", strings.Join(kinds, ", ")).Suggesting(kind, kinds)
	case !o.Companion:
		return nil, diag.Errorf(diag.Pos{}, "this function is not available").
			WithHint("register it in function.Options.InProcess, or set Companion to let %s run it", companion.Name)
	case !o.EnablePlugins && kind != validateKind && kind != pruneKind:
		return nil, disabled(false)
	}
	p := program{dir: dir, asJSON: true, annotations: o.grants()} // no stderr, which would only repeat its results
	p.annotations[krm.VersionAnnotation] = version.Strake
	p.start = func(ctx context.Context) (*exec.Cmd, func(), error) {
		cmd, err := companion.Command(ctx)
		return cmd, func() {}, err
	}
	return p, nil
}

// inProcess runs a function that a caller of the library registered.
type inProcess struct {
	fn     krm.Function
	dir    string
	grants map[string]string
}

func (p inProcess) run(ctx context.Context, list *krm.List) (_ *krm.List, err error) {
	defer parallel.Recover(&err)
	list.Items, list.Dir, list.Annotations = slices.Clone(list.Items), p.dir, maps.Clone(p.grants)
	if err = p.fn(ctx, list); err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return list, err
}
