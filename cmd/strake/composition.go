package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check/inputs"
	"github.com/strake-dev/strake/internal/scaffold"
)

func newCompositionCommand() *cobra.Command {
	var path string
	var options scaffold.CompositionOptions
	cmd := &cobra.Command{
		Use:   "composition --from-xrd FILE",
		Short: "Print a starting Crossplane Composition for an XRD",
		Example: `  strake create composition --from-xrd definition.yaml > composition.yaml
  strake create composition --from-xrd definition.yaml --name database-aws --provider aws
  strake build apis | strake create composition --from-xrd - --kind Database`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := readXRDFile(cmd, path)
			if err != nil {
				return err
			}
			var log diag.Log
			text, err := scaffold.Composition(file, options, &log)
			if err != nil {
				return err
			}
			printDiagnostics(cmd, log.List())
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&path, "from-xrd", "", "the `file` that holds the XRD, or - for standard input")
	flags.StringVar(&options.Kind, "kind", "", "the composite's `kind`, if the file holds several XRDs")
	flags.StringVar(&options.Name, "name", "", "the Composition's `name` (default the XRD's)")
	flags.StringVar(&options.XRDVersion, "xrd-version", "", "the `version` to compose (default the referenceable one)")
	flags.StringVar(&options.Provider, "provider", "", "the `value` of the label \"provider\", by which composites can select it")
	flags.StringVar(&options.ConnectionSecretNamespace, "connection-secret-namespace", "", "the `namespace` for the composites' connection secrets")
	_ = cmd.MarkFlagRequired("from-xrd") // it fails only for a flag that does not exist
	return cmd
}

func readXRDFile(cmd *cobra.Command, path string) (*diag.File, error) {
	if path == inputs.Stdin {
		text, err := io.ReadAll(cmd.InOrStdin())
		return &diag.File{Name: "<stdin>", Text: string(text)}, err
	}
	text, err := os.ReadFile(path)
	return &diag.File{Name: path, Text: string(text)}, err
}
