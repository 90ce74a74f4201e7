package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/internal/edit"
)

func newFixCommand() *cobra.Command {
	var options edit.FixOptions
	cmd := &cobra.Command{
		Use:   "fix",
		Short: "Replace deprecated fields",
		Long: `Replace deprecated fields with the ones that took their place.

The kustomization is built before and after, and nothing is written if the output would change.`,
		Example: "  strake edit fix\n  strake edit fix --vars",
		Args:    expectArguments(""),
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.Build = func(fsys api.FileSystem) (string, error) {
				result, err := api.Build(cmd.Context(), ".", api.Options{FS: fsys, Unrestricted: true, Remote: &api.RemoteOptions{}})
				return string(result.YAML()), err
			}
			var fixed []string
			err := editFile(cmd, edit.Open, func(f *edit.File) (err error) {
				fixed, err = f.Fix(options)
				return err
			})
			if err == nil && len(fixed) > 0 {
				fmt.Fprintf(cmd.ErrOrStderr(), "Fixed fields:\n  %s\n", strings.Join(fixed, "\n  "))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&options.Vars, "vars", false, "also turn vars into replacements, which changes the files that use them, in bases too")
	cmd.Flags().BoolVar(&options.Force, "force", false, "write the result even if it builds something else")
	return cmd
}
