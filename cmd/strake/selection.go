package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
)

// selectionFlags narrow the targets on the command line.
type selectionFlags struct{}

func (*selectionFlags) register(*cobra.Command) {}

// plan returns the targets that the flags keep. The caller closes it.
func (*selectionFlags) plan(ctx context.Context, options api.Options, targets []string) (*api.Plan, error) {
	return api.NewEngine(api.DefaultCacheSize).Plan(ctx, options, targets...)
}
