package main

import (
	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
)

func registerFunctionFlags(cmd *cobra.Command, options *api.Options) {
	options.Functions.Companion = true
	cmd.Flags().BoolVar(&options.Functions.EnablePlugins, "enable-alpha-plugins", false, "run container functions and plugins")
	cmd.Flags().BoolVar(&options.Functions.EnableExec, "enable-exec", false, "run exec functions too")
}
