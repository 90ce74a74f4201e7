package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/atomicfile"
	"github.com/strake-dev/strake/internal/output"
)

type buildCommand struct {
	engine     engineFlags
	validation validationFlags
	selection  selectionFlags
	output     string
	keepGoing  bool
}

func newBuildCommand() *cobra.Command {
	var b buildCommand
	cmd := &cobra.Command{
		Use:   "build [TARGET...]",
		Short: "Print the resources of kustomizations",
		Long: `Print the resources of kustomizations, in the bytes that kustomize prints.

A target is a folder or a git URL. DIR/... is each kustomization under DIR that no
other one there includes. If any target fails, nothing is written.`,
		Example: `  strake build overlays/prod | kubectl apply -f -
  strake build overlays/prod -o prod.yaml
  strake build --validate strict --fail-on-warning overlays/prod
  strake build clusters/... -o rendered`,
		RunE: b.run,
	}
	cmd.Flags().StringVarP(&b.output, "output", "o", "",
		"write to this file; to a folder, one file for each resource; for many targets, a tree that mirrors them")
	cmd.Flags().BoolVar(&b.keepGoing, "keep-going", false, "with many targets, write those that built even if others failed")
	b.engine.register(cmd)
	b.validation.register(cmd)
	b.selection.register(cmd)
	return cmd
}

func (b *buildCommand) run(cmd *cobra.Command, args []string) error {
	options, err := b.engine.resolve(cmd)
	if err != nil {
		return err
	}
	done, err := b.validation.apply(cmd, &options)
	if err != nil {
		return err
	}
	defer done()

	targets := targetsOrHere(args)
	if b.selection.selection != (api.Selection{}) {
		targets = targetsOrAll(args)
	}
	plan, err := b.selection.plan(cmd.Context(), options, targets)
	if err != nil {
		return err
	}
	defer plan.Close()
	if isMany(targets) {
		return b.buildMany(cmd, plan)
	}
	for result, err := range plan.Build(cmd.Context()) {
		if cmd.Context().Err() != nil {
			return cmd.Context().Err()
		}
		if printDiagnostics(cmd, result.Diagnostics); err != nil {
			return exitStatus(1)
		}
		return b.write(cmd, result)
	}
	return nil
}

func (b *buildCommand) write(cmd *cobra.Command, result *api.Result) error {
	if b.output == "" {
		_, err := result.WriteTo(cmd.OutOrStdout())
		return err
	}
	if info, err := os.Stat(b.output); err == nil && info.IsDir() || os.IsPathSeparator(b.output[len(b.output)-1]) {
		return output.ToFolder(cmd.Context(), b.output, result.Resources.Resources())
	}
	return atomicfile.Write(b.output, result)
}

func (b *buildCommand) buildMany(cmd *cobra.Command, plan *api.Plan) (err error) {
	sink := output.NewStream(cmd.OutOrStdout())
	if b.output != "" {
		if sink, err = output.NewTree(b.output); err != nil {
			return err
		}
	}
	defer sink.Close()

	var failed []string
	progress := newProgress(cmd, len(plan.Targets()))
	defer progress.clear()
	for result, err := range plan.Build(cmd.Context()) {
		if cmd.Context().Err() != nil {
			return cmd.Context().Err()
		}
		if progress.finished(result.Diagnostics); err != nil {
			failed = append(failed, result.Target)
		} else if err := sink.Add(cmd.Context(), result.Target, result); err != nil {
			return err
		}
	}
	if failed == nil || b.keepGoing {
		if err := sink.Commit(); err != nil || failed == nil {
			return err
		}
	}
	summary := diag.Errorf(diag.Pos{}, "%d of %d targets failed: %s", len(failed), progress.total, strings.Join(failed, ", "))
	if !b.keepGoing && len(failed) < progress.total {
		return summary.WithHint("nothing was written; --keep-going writes the others")
	}
	return summary
}
