package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/internal/edit"
)

type createCommand struct {
	resources, labels, annotations string
	namespace, prefix, suffix      string
	autodetect, recursive          bool
}

func newCreateCommand() *cobra.Command {
	var c createCommand
	cmd := &cobra.Command{
		Use:     "create",
		Aliases: []string{"init"},
		Short:   "Write a new kustomization.yaml in the working folder",
		Example: `  strake create --resources ../base --namespace staging
  strake create --autodetect --recursive`,
		Args: expectArguments(""),
		RunE: func(cmd *cobra.Command, _ []string) error { return editFile(cmd, edit.Create, c.fill) },
	}
	flags := cmd.Flags()
	flags.StringVar(&c.resources, "resources", "", "patterns or URLs to list under resources, with commas between")
	flags.BoolVar(&c.autodetect, "autodetect", false, "list every file here that holds resources")
	flags.BoolVar(&c.recursive, "recursive", false, "with --autodetect, look in folders too")
	flags.StringVar(&c.namespace, "namespace", "", "set namespace")
	flags.StringVar(&c.prefix, "nameprefix", "", "set namePrefix")
	flags.StringVar(&c.suffix, "namesuffix", "", "set nameSuffix")
	flags.StringVar(&c.labels, "labels", "", "set commonLabels to `KEY:VALUE[,KEY:VALUE]`")
	flags.StringVar(&c.annotations, "annotations", "", "set commonAnnotations to `KEY:VALUE[,KEY:VALUE]`")
	cmd.AddCommand(newCompositionCommand())
	return cmd
}

func (c *createCommand) fill(f *edit.File) error {
	f.Set("namespace", c.namespace)
	f.Set("namePrefix", c.prefix)
	f.Set("nameSuffix", c.suffix)
	resources, err := f.FindBases(optionalList(c.resources))
	if err == nil && c.autodetect {
		resources, err = f.Detect(resources, c.recursive)
	}
	f.AddPaths("resources", resources)
	return errors.Join(err,
		f.SetPairs("commonLabels", optionalList(c.labels), true),
		f.SetPairs("commonAnnotations", optionalList(c.annotations), true))
}

func optionalList(text string) []string {
	if text == "" {
		return nil
	}
	return commaList(text)
}
