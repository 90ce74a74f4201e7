package main

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/plugins/function"
)

func registerFunctionFlags(cmd *cobra.Command, options *api.Options) {
	flags, o := cmd.Flags(), &options.Functions
	o.Companion = true
	flags.BoolVar(&o.EnablePlugins, "enable-alpha-plugins", false, "run container functions, plugins and Helm")
	flags.BoolVar(&o.EnableExec, "enable-exec", false, "run exec functions too; only for kustomizations that you trust")
	flags.BoolVar(&o.Network, "network", false, "give the host's network to container functions that ask for it")
	flags.StringArrayVar(&o.Mounts, "mount", nil, "mount type=bind,src=DIR,dst=DIR in every container function; add rw=true to let it write")
	flags.StringArrayVarP(&o.Env, "env", "e", nil, "set NAME=VALUE for every function, or pass NAME on")
	flags.BoolVar(&o.AsCurrentUser, "as-current-user", false, "run container functions as you, not as nobody")
	flags.BoolVar(&o.AllowChanges, "allow-changes", false, "let providers create, update and delete things outside the build")
	flags.Var(timeLimit{options}, "function-timeout", "stop a function, plugin or run of helm that takes longer")
	flags.String("network-name", "", "has no effect, as in kustomize")
	_ = flags.MarkHidden("network-name")
}

// timeLimit is one flag for every kind of program that a build runs.
type timeLimit struct{ options *api.Options }

func (timeLimit) Type() string { return "duration" }

func (l timeLimit) String() string {
	return cmp.Or(l.options.Functions.Timeout, function.DefaultTimeout).String()
}

func (l timeLimit) Set(text string) error {
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return errors.New("expected a time such as 30s or 10m")
	}
	l.options.Functions.Timeout, l.options.Helm.Timeout = limit, limit
	return nil
}
