package main

import (
	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api/diag"
)

// newUnsupportedCommands answers for the commands of kustomize that strake lacks, whatever their arguments.
func newUnsupportedCommands() (commands []*cobra.Command) {
	for name, instead := range map[string]string{
		"cfg":      "use kustomize for it",
		"fn":       "list the function under transformers or generators, and run `strake build --enable-alpha-plugins`",
		"localize": "to build without a network, build once with it, and from then on with --offline",
		"openapi":  "run `kubectl get --raw /openapi/v2`",
	} {
		commands = append(commands, &cobra.Command{
			Use: name, Hidden: true, DisableFlagParsing: true,
			RunE: func(*cobra.Command, []string) error {
				return diag.Errorf(diag.Pos{}, "kustomize's `%s` command is not provided", name).WithHint("%s", instead)
			},
		})
	}
	return commands
}
