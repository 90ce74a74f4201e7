package main

import (
	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
)

func registerHelmFlags(cmd *cobra.Command, options *api.Options) {
	flags, o := cmd.Flags(), &options.Helm
	flags.BoolVar(&o.Enabled, "enable-helm", false, "render Helm charts")
	flags.StringVar(&o.Command, "helm-command", "helm", "the helm to run")
	flags.StringVar(&o.KubeVersion, "helm-kube-version", "", "the Kubernetes version for charts that set no kubeVersion")
	flags.StringArrayVar(&o.APIVersions, "helm-api-versions", nil, "an API version for charts that set no apiVersions")
	flags.BoolVar(&o.Debug, "helm-debug", false, "show helm's debug log when it fails")
}
