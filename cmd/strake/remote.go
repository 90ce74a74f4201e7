package main

import (
	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
)

func registerRemoteFlags(cmd *cobra.Command, options *api.Options) {
	options.Remote = &api.RemoteOptions{}
	cmd.Flags().BoolVar(&options.Remote.Offline, "offline", false, "take remote bases and files from the cache, however old, and contact no server for them")
}
