package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/version"
	"github.com/strake-dev/strake/internal/yamlio"
)

func newVersionCommand() *cobra.Command {
	var short bool
	var format string
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the version of kustomize that strake matches, then its own",
		Long: `Print the version of kustomize that strake matches, then its own.

kustomize's comes first, since tools such as Argo CD choose their arguments by the first version that they see.`,
		Example: "  strake version\n  strake version -o json",
		RunE: func(cmd *cobra.Command, _ []string) error {
			text, err := versionText(short, format)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(text)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&short, "short", false, "print in braces, as kustomize does for Argo CD")
	cmd.Flags().StringVarP(&format, "output", "o", "", "print more, as yaml or json")
	return cmd
}

func versionText(short bool, format string) ([]byte, error) {
	switch {
	case short && format != "":
		return nil, errors.New("give either --short or --output")
	case short:
		return fmt.Appendf(nil, "{%s strake %s}\n", version.Kustomize, version.Strake), nil
	case format == "":
		return fmt.Appendf(nil, "%s (strake %s)\n", version.Kustomize, version.Strake), nil
	case format == "json":
		text, err := json.MarshalIndent(provenance(), "", "  ")
		return append(text, '\n'), err
	case format == "yaml":
		node, err := yamlio.FromValue(provenance(), diag.Pos{})
		if err != nil {
			return nil, err
		}
		return yamlio.AppendYAML(nil, node)
	}
	return nil, fmt.Errorf("--output must be yaml or json, not %q", format)
}

// provenance has kustomize's keys, and strakeVersion.
func provenance() map[string]string {
	facts := map[string]string{
		"version": version.Kustomize, "strakeVersion": version.Strake, "gitCommit": "unknown", "buildDate": "unknown",
		"goOs": runtime.GOOS, "goArch": runtime.GOARCH, "goVersion": runtime.Version(),
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if key := map[string]string{"vcs.revision": "gitCommit", "vcs.time": "buildDate"}[setting.Key]; key != "" {
				facts[key] = setting.Value
			}
		}
	}
	return facts
}
