package main

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
)

// selectionFlags narrow the targets on the command line.
type selectionFlags struct{ selection api.Selection }

func (f *selectionFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var((*revisionFlag)(&f.selection.ChangedSince), "changed-since", "keep the targets whose inputs differ from those at this git revision")
	cmd.Flags().Var(shardFlag{&f.selection}, "shard", "keep part I of N equal parts of the targets; I runs from 1 to N, or from 0 to N-1")
}

// plan returns the targets that the flags keep. The caller closes it.
func (f *selectionFlags) plan(ctx context.Context, options api.Options, targets []string) (*api.Plan, error) {
	return api.NewEngine(api.DefaultCacheSize).Select(ctx, options, f.selection, targets...)
}

// A revisionFlag refuses to be empty, which is what an unset variable in a CI script makes it.
type revisionFlag string

func (f *revisionFlag) String() string { return string(*f) }
func (*revisionFlag) Type() string     { return "REF" }

func (f *revisionFlag) Set(ref string) error {
	if ref == "" {
		return errors.New("name a branch, a tag or a commit")
	}
	*f = revisionFlag(ref)
	return nil
}

type shardFlag struct{ *api.Selection }

func (shardFlag) String() string { return "" }
func (shardFlag) Type() string   { return "I/N" }

// Set takes 0 for N, so that counting from 0, as an Indexed Job does, also covers every target once.
func (f shardFlag) Set(text string) error {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr != nil || countErr != nil || count < 1 || index < 0 || index > count {
		return errors.New("write I/N, such as 2/4, with I no larger than N")
	}
	if f.Shard, f.Shards = index, count; index == 0 {
		f.Shard = count
	}
	return nil
}
