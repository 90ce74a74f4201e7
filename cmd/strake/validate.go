package main

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/internal/check/inputs"
	"github.com/strake-dev/strake/internal/report"
)

type validateCommand struct {
	engine    engineFlags
	schemas   schemaFlags
	selection selectionFlags
	format    report.Format
}

func newValidateCommand() *cobra.Command {
	v := validateCommand{format: report.Text}
	cmd := &cobra.Command{
		Use:   "validate [PATH|-]...",
		Short: "Say what the API server would say about some objects",
		Long: `Say what the API server would say about some objects, and which line set each bad value.

A path is a file, a folder, a kustomization, DIR/..., or - for standard input. Custom
resources, built-in kinds and CRDs are checked, and every finding is reported. The exit
status is 1 if any is an error. No connection is opened to a cluster without --cluster.`,
		Example: `  strake validate overlays/prod
  strake validate --crds crds --require-schemas clusters/...
  strake validate --changed-since main --previous git:main --format github clusters/...
  helm template web ./chart | strake validate --cluster -`,
		RunE: v.run,
	}
	cmd.Flags().Var(&v.format, "format", "text, json, sarif, or github for annotations")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(report.Formats(), cobra.ShellCompDirectiveNoFileComp))
	v.engine.register(cmd)
	v.schemas.register(cmd)
	v.selection.register(cmd)
	return cmd
}

func (v *validateCommand) run(cmd *cobra.Command, args []string) error {
	options, err := v.engine.resolve(cmd)
	if err != nil {
		return err
	}
	var outcome check.Report
	if session, err := v.schemas.open(cmd, options, check.Strict, args); err != nil {
		outcome.Diagnostics = diag.From(err)
	} else {
		defer session.Close()
		counter := newProgress(cmd, 0)
		outcome = session.ValidatePaths(cmd.Context(), inputs.Paths{Names: targetsOrHere(args), Selection: v.selection.selection, Progress: counter.count})
	}
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if options.FailOnWarning {
		outcome.Diagnostics = diag.From(diag.Amend(outcome.Diagnostics, func(d *diag.Diagnostic) {
			if d.Severity == diag.Warning {
				d.Severity = diag.Error
			}
		}))
	}
	printed := report.Report{Diagnostics: outcome.Diagnostics, Checked: outcome.Checked, Exempt: outcome.Exempt, NoSchema: outcome.NoSchema}
	if err := printed.Write(v.format, cmd.OutOrStdout(), cmd.ErrOrStderr(), diag.Printer{Color: useColor(cmd.ErrOrStderr())}); err != nil {
		return err
	}
	if outcome.Diagnostics.Err() != nil {
		return exitStatus(1)
	}
	return nil
}

// schemaFlags say what objects are checked against.
type schemaFlags struct{ inputs.Settings }

func (f *schemaFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.CRDPaths, "crds", nil, "take CRDs from this file, folder or kustomization `path` (repeatable)")
	flags.StringArrayVar(&f.Catalogues, "schemas", nil, "take JSON Schemas from this `folder` or path template, in kubeconform's layout (repeatable)")
	flags.StringVar(&f.PreviousPath, "previous", "", "judge objects as updates of those at this `path`, or at git:REF")
	flags.BoolVar(&f.Cluster, "cluster", false, "read CRDs and previous objects from the kubeconfig's cluster")
	flags.BoolVar(&f.RequireSchemas, "require-schemas", false, "make an object that has no schema an error")
	flags.BoolVar(&f.SensitiveData, "sensitive-data", false, "the server accepts x-kubernetes-sensitive-data in a CRD")
}

func (f *schemaFlags) open(cmd *cobra.Command, options api.Options, mode check.Mode, paths []string) (*inputs.Session, error) {
	all := slices.Concat(paths, f.CRDPaths, []string{f.PreviousPath})
	if first := slices.Index(all, inputs.Stdin); first >= 0 && slices.Contains(all[first+1:], inputs.Stdin) {
		return nil, errors.New("standard input (-) can be read only once")
	}
	f.Mode = mode
	return inputs.Open(cmd.Context(), inputs.NewReader(options, cmd.InOrStdin()), f.Settings)
}

// validationFlags choose what a build checks, and against which schemas.
type validationFlags struct {
	schemas schemaFlags
	mode    string
}

const modeVariable = "STRAKE_VALIDATE"

func (f *validationFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.mode, "validate", "",
		"the `mode` of validation: auto (custom resources with a known CRD), warn, strict (every object) or ignore (default $"+modeVariable+", or auto)")
	_ = cmd.RegisterFlagCompletionFunc("validate", cobra.FixedCompletions(check.Modes(), cobra.ShellCompDirectiveNoFileComp))
	f.schemas.register(cmd)
}

// apply sets the validator of a build. Call done when the build is over.
func (f *validationFlags) apply(cmd *cobra.Command, options *api.Options) (done func(), err error) {
	source, name := "--validate", f.mode
	if name == "" {
		source, name = modeVariable, os.Getenv(modeVariable)
	}
	mode, err := check.ParseMode(name)
	if err != nil || mode == check.Ignore {
		return func() {}, diag.Amend(err, func(d *diag.Diagnostic) { d.Field = source })
	}
	session, err := f.schemas.open(cmd, *options, mode, nil)
	if err != nil {
		return nil, err
	}
	options.Validator = session
	return session.Close, nil
}
