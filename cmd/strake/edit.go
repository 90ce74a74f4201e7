package main

import "github.com/spf13/cobra"

func newEditCommand() *cobra.Command { return &cobra.Command{Use: "edit", Hidden: true} }
