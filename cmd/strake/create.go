package main

import "github.com/spf13/cobra"

func newCreateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "create", Hidden: true}
	cmd.AddCommand(newCompositionCommand())
	return cmd
}
