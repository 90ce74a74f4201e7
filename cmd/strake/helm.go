package main

import (
	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
)

func registerHelmFlags(cmd *cobra.Command, options *api.Options) {
	cmd.Flags().BoolVar(&options.Helm.Enabled, "enable-helm", false, "render Helm charts")
}
