package main

import "github.com/spf13/cobra"

func newCompositionCommand() *cobra.Command { return &cobra.Command{Use: "composition", Hidden: true} }
