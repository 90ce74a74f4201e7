package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
)

type diffCommand struct {
	engine    engineFlags
	revisions api.Revisions
	format    string
}

func diffFormats() []string { return []string{"text", "json", "markdown"} }

func newDiffCommand() *cobra.Command {
	var d diffCommand
	cmd := &cobra.Command{
		Use:   "diff (--from REF [--to REF] [TARGET...] | TARGET TARGET)",
		Short: "Show how built resources differ between git revisions, or between two targets",
		Long: `Show how built resources differ between a git revision and the work tree, between
two revisions, or between two targets. Secrets' values are never shown.
With no target, it takes the working folder, or ./... if that has no kustomization.

The exit status is 0 if nothing differs, 1 if something does, and 2 for an error.`,
		Example: `  strake diff --from HEAD overlays/prod
  strake diff --from origin/main --format markdown clusters/... > comment.md
  strake diff --from v1.4.0 --to v1.5.0 clusters/...
  strake diff overlays/staging overlays/prod`,
		Annotations: map[string]string{errorStatusAnnotation: "2"},
		RunE:        d.run,
	}
	cmd.Flags().Var((*revisionFlag)(&d.revisions.From), "from", "the git revision to compare from")
	cmd.Flags().Var((*revisionFlag)(&d.revisions.To), "to", "the git revision to compare to, in place of the work tree")
	cmd.Flags().StringVar(&d.format, "format", "text", "text, json, or markdown for a pull request")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(diffFormats(), cobra.ShellCompDirectiveNoFileComp))
	d.engine.register(cmd)
	return cmd
}

func (d *diffCommand) run(cmd *cobra.Command, args []string) error {
	if !slices.Contains(diffFormats(), d.format) {
		return fmt.Errorf("--format must be text, json or markdown, not %q", d.format)
	}
	options, err := d.engine.resolve(cmd)
	if err != nil {
		return err
	}
	compare := d.compareTargets
	if d.revisions.From != "" {
		compare = d.compareRevisions
	}
	report, err := compare(cmd, options, args)
	if err != nil {
		return err
	}
	printDiagnostics(cmd, report.Diagnostics)
	switch out := cmd.OutOrStdout(); d.format {
	case "json":
		err = report.WriteJSON(out)
	case "markdown":
		err = report.WriteMarkdown(out)
	default:
		err = report.WriteText(out, useColor(out))
	}
	switch {
	case err != nil:
		return err
	case report.Failed():
		return exitStatus(2)
	case len(report.Targets) > 0:
		return exitStatus(1)
	}
	return nil
}

func (d *diffCommand) compareRevisions(cmd *cobra.Command, options api.Options, args []string) (*api.Diff, error) {
	counter := newProgress(cmd, 0)
	defer counter.clear()
	d.revisions.Progress = counter.count
	return api.NewEngine(api.DefaultCacheSize).DiffRevisions(cmd.Context(), options, d.revisions, targetsOrAll(args)...)
}

func (d *diffCommand) compareTargets(cmd *cobra.Command, options api.Options, args []string) (*api.Diff, error) {
	if d.revisions.To != "" {
		return nil, errors.New("--to needs --from")
	}
	if len(args) != 2 || slices.ContainsFunc(args, api.IsPattern) {
		return nil, diag.Errorf(diag.Pos{}, "there is nothing to compare with").WithHint("pass --from REF, or name two targets")
	}
	options.Functions.AllowChanges = false
	var results []*api.Result
	for result := range api.NewEngine(api.DefaultCacheSize).BuildAll(cmd.Context(), options, args...) {
		results = append(results, result)
	}
	return api.DiffResults(results[0], results[len(results)-1]), cmd.Context().Err() // two names for one target give one result
}
