package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/edit"
	"github.com/strake-dev/strake/internal/remote"
)

func newEditCommand() *cobra.Command {
	cmd := newGroup("edit", "Change the kustomization file in the working folder",
		"  strake edit set image app=registry.example/app:1.2\n  strake edit add resource service.yaml\n  strake edit fix")
	cmd.Long = `Change the kustomization file in the working folder, with kustomize's arguments.

Only the lines that must change do: comments, order, quotes and line endings stay.`
	cmd.AddCommand(
		newEditGroup("add", "Add to the kustomization file", addEdits()),
		newEditGroup("set", "Set a value in the kustomization file", setEdits()),
		newEditGroup("remove", "Remove from the kustomization file", removeEdits()),
		newFixCommand(), newListBuiltinsCommand())
	return cmd
}

// newGroup returns a command that only holds others. Unlike cobra's default, it fails on a misspelt one.
func newGroup(name, short, example string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, Example: example,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			var names []string
			for _, sub := range cmd.Commands() {
				names = append(names, sub.Name())
			}
			return diag.Errorf(diag.Pos{}, "`%s` has no command %q", cmd.CommandPath(), args[0]).
				WithHint("the commands are %s", strings.Join(names, ", ")).Suggesting(args[0], names)
		},
	}
}

// An editSpec is one command under add, set or remove.
type editSpec struct {
	use     string // the name, then any argument, which ends in ... if there may be several
	short   string
	example string // what follows the name
	flags   func(*pflag.FlagSet)
	apply   func(f *edit.File, args []string) error
}

func newEditGroup(verb, short string, specs []editSpec) *cobra.Command {
	group := newGroup(verb, short, "")
	var examples []string
	for _, spec := range specs {
		name, argument, _ := strings.Cut(spec.use, " ")
		cmd := &cobra.Command{
			Use: spec.use, Short: spec.short, Example: "  strake edit " + verb + " " + name + " " + spec.example,
			Args: expectArguments(argument),
			RunE: func(cmd *cobra.Command, args []string) error {
				return editFile(cmd, edit.Open, func(f *edit.File) error { return spec.apply(f, args) })
			},
		}
		if spec.flags != nil {
			spec.flags(cmd.Flags())
		}
		group.AddCommand(cmd)
		examples = append(examples, cmd.Example)
	}
	group.Example = strings.Join(examples, "\n")
	return group
}

// expectArguments never quotes an argument, which may be a secret that lost its flag.
func expectArguments(argument string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		wanted, ok := "one argument, "+argument, len(args) == 1
		if argument == "" {
			wanted, ok = "no arguments", len(args) == 0
		} else if strings.HasSuffix(argument, "...") {
			wanted, ok = argument, len(args) > 0
		}
		if ok {
			return nil
		}
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		return diag.Errorf(diag.Pos{}, "`%s` takes %s", cmd.CommandPath(), wanted).WithHint("for example: %s", example)
	}
}

// editFile writes nothing unless apply succeeds.
func editFile(cmd *cobra.Command, open func(edit.Env) (*edit.File, error), apply func(*edit.File) error) error {
	env := edit.Env{Context: cmd.Context(), Log: &diag.Log{}, Remote: remote.NewFetcher(remote.Options{})}
	defer env.Remote.Close()
	defer func() { printDiagnostics(cmd, env.Log.List()) }()
	f, err := open(env)
	if err != nil {
		return err
	}
	if err := apply(f); err != nil {
		return err
	}
	return f.Save()
}

func commaList(text string) []string { return strings.Split(text, ",") }

func newListBuiltinsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "alpha-list-builtin-plugin",
		Short:   "List the kinds of builtin generator and transformer",
		Example: "  strake edit alpha-list-builtin-plugin",
		RunE: func(cmd *cobra.Command, _ []string) error {
			kinds := slices.Sorted(strings.FieldsSeq(`ConfigMapGenerator SecretGenerator HelmChartInflationGenerator IAMPolicyGenerator
				AnnotationsTransformer HashTransformer ImageTagTransformer LabelTransformer NamespaceTransformer PatchJson6902Transformer
				PatchStrategicMergeTransformer PatchTransformer PrefixSuffixTransformer PrefixTransformer SuffixTransformer
				ReplacementTransformer ReplicaCountTransformer ValueAddTransformer`))
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "Builtin plugins:\n\n * %s\n", strings.Join(kinds, "\n * "))
			return err
		},
	}
}
