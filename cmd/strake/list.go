package main

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
)

type listCommand struct {
	engine              engineFlags
	selection           selectionFlags
	inputs, graph, json bool
}

func newListCommand() *cobra.Command {
	var l listCommand
	cmd := &cobra.Command{
		Use:   "list [TARGET...]",
		Short: "List targets, the files that they read, or what they include",
		Long: `List targets, one a line, without building them or using the network.

DIR/... is each kustomization under DIR that no other one there includes.
With no target, it lists ./...`,
		Example: `  strake list clusters/...
  strake list --changed-since origin/main --json clusters/...
  strake list --shard 2/4 clusters/...
  strake list --inputs overlays/prod
  strake list --graph clusters/... > overlays.mmd`,
		RunE: l.run,
	}
	cmd.Flags().BoolVar(&l.inputs, "inputs", false, "list the files that the targets read")
	cmd.Flags().BoolVar(&l.graph, "graph", false, "draw the targets and what they include, as a Mermaid flowchart")
	cmd.Flags().BoolVar(&l.json, "json", false, "print the list as a JSON array on one line")
	cmd.MarkFlagsMutuallyExclusive("graph", "inputs")
	cmd.MarkFlagsMutuallyExclusive("graph", "json")
	l.engine.register(cmd)
	l.selection.register(cmd)
	return cmd
}

func (l *listCommand) run(cmd *cobra.Command, targets []string) error {
	options, err := l.engine.resolve(cmd)
	if err != nil {
		return err
	}
	if options.Remote = nil; len(targets) == 0 {
		targets = []string{"./..."}
	}
	plan, err := l.selection.plan(cmd.Context(), options, targets)
	if err != nil {
		return err
	}
	defer plan.Close()
	if err := plan.Missing(); err != nil {
		return err
	}
	text, err := l.describe(cmd, plan, options.FailOnWarning)
	if err == nil {
		err = cmd.Context().Err()
	}
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), text)
	}
	return err
}

func (l *listCommand) describe(cmd *cobra.Command, plan *api.Plan, failOnWarning bool) (string, error) {
	if l.graph {
		return plan.Mermaid(), nil
	}
	names := plan.Targets()
	if l.inputs {
		var warnings diag.List
		names, warnings = plan.Inputs(cmd.Context())
		if printDiagnostics(cmd, warnings); failOnWarning && len(warnings) > 0 {
			return "", exitStatus(1)
		}
	}
	if l.json {
		array, err := json.Marshal(append([]string{}, names...))
		return string(array) + "\n", err
	}
	var lines strings.Builder
	for _, name := range names {
		lines.WriteString(diag.Printable(name) + "\n")
	}
	return lines.String(), nil
}
