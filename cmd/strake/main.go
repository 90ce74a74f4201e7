// Command strake builds kustomizations, and checks the result as the API server would.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/heap"
)

func main() {
	heap.Tune()
	os.Exit(run())
}

// An exitStatus ends a command that has already said all that it has to.
type exitStatus int

func (exitStatus) Error() string { return "the command failed" }

const (
	interrupted = 130

	// cleanUpTime is how long an interrupted command has. Whatever has something to
	// remove sees the interrupt at once; the parser, deep in a huge document, does not.
	cleanUpTime = time.Second
)

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop() // so that a second interrupt kills at once
		time.Sleep(cleanUpTime)
		os.Exit(interrupted)
	})
	cmd, err := newRootCommand(os.Args[1:]).ExecuteContextC(ctx)

	status, said := errors.AsType[exitStatus](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return interrupted
	case said:
		return int(status)
	}
	printDiagnostics(cmd, diag.From(err))
	if cmd.Annotations[errorStatusAnnotation] == "2" {
		return 2
	}
	return 1
}

// errorStatusAnnotation is "2" on a command for which 1 means something else than an error.
const errorStatusAnnotation = "errorStatus"

func newRootCommand(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "strake",
		Short: "Build kustomizations quickly, and check them before they reach a cluster",
		Example: `  strake build overlays/prod | kubectl apply -f -
  strake validate --crds crds clusters/...
  strake diff --from main clusters/...`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return diag.Errorf(diag.Pos{}, "%w", err).WithHint("see `%s --help`", cmd.CommandPath())
	})
	root.AddCommand(newBuildCommand())
	if len(args) > 0 && args[0] == "build" {
		// Setting up the others would add a twentieth to a small build.
		root.CompletionOptions.DisableDefaultCmd = true
		return root
	}
	root.AddCommand(
		newValidateCommand(), newDiffCommand(), newBlameCommand(), newListCommand(),
		newEditCommand(), newCreateCommand(), newVersionCommand())
	root.AddCommand(newUnsupportedCommands()...)
	return root
}
