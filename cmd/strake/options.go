package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/kustomization"
)

// engineFlags are the flags of every command that builds.
type engineFlags struct {
	options        api.Options
	loadRestrictor string
	reorder        string
}

const rootOnly, unrestricted = "LoadRestrictionsRootOnly", "LoadRestrictionsNone"

func (f *engineFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.loadRestrictor, "load-restrictor", rootOnly, unrestricted+" lets a kustomization read files outside its folder")
	flags.StringVar(&f.reorder, "reorder", "legacy", "the order of a target without sortOptions: legacy, or none to keep the order of loading")
	flags.BoolVar(&f.options.ManagedByLabel, "enable-managedby-label", os.Getenv("KUSTOMIZE_ENABLE_MANAGEDBY_LABEL") == "on",
		"add the label app.kubernetes.io/managed-by")
	flags.BoolVar(&f.options.FailOnWarning, "fail-on-warning", false, "make every warning an error")
	_ = cmd.RegisterFlagCompletionFunc("load-restrictor", cobra.FixedCompletions([]string{rootOnly, unrestricted}, cobra.ShellCompDirectiveNoFileComp))
	registerFunctionFlags(cmd, &f.options)
	registerHelmFlags(cmd, &f.options)
	registerRemoteFlags(cmd, &f.options)
}

// resolve returns the options that the flags ask for.
func (f *engineFlags) resolve(cmd *cobra.Command) (api.Options, error) {
	options := f.options
	if options.Unrestricted = f.loadRestrictor == unrestricted; !options.Unrestricted && f.loadRestrictor != rootOnly {
		return options, fmt.Errorf("--load-restrictor must be %s or %s", rootOnly, unrestricted)
	}
	if f.reorder == "none" {
		options.Order = kustomization.FIFOOrder
	} else if f.reorder != "legacy" {
		return options, fmt.Errorf("--reorder must be legacy or none, not %q", f.reorder)
	}
	options.Functions.Stderr = cmd.ErrOrStderr()
	options.Helm.Enabled = options.Helm.Enabled || options.Functions.EnablePlugins
	return options, nil
}

// targetsOrHere returns the targets on the command line, or the working folder.
func targetsOrHere(args []string) []string {
	if len(args) == 0 {
		return []string{"."}
	}
	return args
}

// targetsOrAll is [targetsOrHere], but in a folder with no kustomization it stands for all below.
func targetsOrAll(args []string) []string {
	exists := func(name string) bool { _, err := os.Lstat(name); return err == nil }
	if len(args) == 0 && !slices.ContainsFunc(kustomization.FileNames(), exists) {
		return []string{"./..."}
	}
	return targetsOrHere(args)
}

// isMany reports whether targets are shown as a set, even if only one turns out to be in it.
func isMany(targets []string) bool { return len(targets) > 1 || api.IsPattern(targets[0]) }
