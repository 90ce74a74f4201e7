package main

import "github.com/spf13/cobra"

func newBlameCommand() *cobra.Command { return &cobra.Command{Use: "blame", Hidden: true} }
