package main

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/buildfn"
	"github.com/strake-dev/strake/internal/companion"
	"github.com/strake-dev/strake/internal/version"
	"github.com/strake-dev/strake/plugins/compose"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/plugins/provider/host"
	"github.com/strake-dev/strake/plugins/prune"
	"github.com/strake-dev/strake/plugins/validate"
)

// jobs returns the functions by the kind of their configuration.
func jobs() map[string]krm.Function {
	return map[string]krm.Function{
		validate.Kind: validate.Run,
		prune.Kind:    prune.Run,
		"Provider":    host.Run,
		"Compose":     compose.Run,
		"Build":       buildfn.Run,
	}
}

func dispatch(ctx context.Context, list *krm.List) error {
	if sender, found := list.Annotations[krm.VersionAnnotation]; found {
		if err := checkVersion(sender); err != nil {
			return err
		}
	}
	known := jobs()
	kinds := slices.Sorted(maps.Keys(known))
	hint := "use apiVersion " + krm.OwnAPIVersion + " and one of the kinds " + strings.Join(kinds, ", ")
	config := list.Config
	switch {
	case config == nil:
		return diag.Errorf(diag.Pos{}, "the ResourceList has no functionConfig").WithHint("%s", hint)
	case config.APIVersion() != krm.OwnAPIVersion:
		return config.Errorf("apiVersion", "strake-fn has no function in %q", config.APIVersion()).WithHint("%s", hint)
	case known[config.Kind()] == nil:
		return config.Errorf("kind", "strake-fn has no function %q", config.Kind()).WithHint("%s", hint).Suggesting(config.Kind(), kinds)
	}
	return known[config.Kind()](ctx, list)
}

func checkVersion(sender string) error {
	if sender == version.Strake {
		return nil
	}
	return diag.Errorf(diag.Pos{}, "strake is %s, but strake-fn is %s", sender, version.Strake).
		WithHint("%s", companion.HowToInstall(sender))
}
