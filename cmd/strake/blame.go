package main

import (
	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
)

func newBlameCommand() *cobra.Command {
	var engine engineFlags
	cmd := &cobra.Command{
		Use:   "blame TARGET [KIND/NAME [FIELD]]",
		Short: "Show which file and line set each value",
		Long: `Print the built YAML with the file and line that set each value.

With a FIELD, print each value that the field had, in order, and the patch,
replacement or transformer that set it. NAME may be the name in the base.`,
		Example: `  strake blame overlays/prod
  strake blame overlays/prod Deployment/web
  strake blame overlays/prod Deployment/web spec.replicas
  strake blame overlays/prod Deployment/web 'spec.template.spec.containers[name=app].image'`,
		Args: cobra.MaximumNArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := engine.resolve(cmd)
			if err != nil {
				return err
			}
			args = append(targetsOrHere(args), "", "")
			return runBlame(cmd, options, args[0], args[1], args[2])
		},
	}
	engine.register(cmd)
	return cmd
}

func runBlame(cmd *cobra.Command, options api.Options, target, object, field string) error {
	if api.IsPattern(target) {
		return diag.Errorf(diag.Pos{}, "blame takes one target").WithHint("`strake list %s` names them", target)
	}
	options.Trace = field != ""
	result, err := api.Build(cmd.Context(), target, options)
	if cmd.Context().Err() != nil {
		return cmd.Context().Err()
	}
	if printDiagnostics(cmd, result.Diagnostics); err != nil {
		return exitStatus(1)
	}
	if field == "" {
		return result.WriteBlame(cmd.OutOrStdout(), object)
	}
	return result.WriteHistory(cmd.OutOrStdout(), object, field)
}
