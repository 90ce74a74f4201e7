package main

import "github.com/spf13/cobra"

func newUnsupportedCommands() []*cobra.Command { return nil }
