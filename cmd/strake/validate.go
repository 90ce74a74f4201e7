package main

import (
	"github.com/spf13/cobra"

	"github.com/strake-dev/strake/api"
)

func newValidateCommand() *cobra.Command { return &cobra.Command{Use: "validate", Hidden: true} }

// validationFlags choose what a build checks, and against which schemas.
type validationFlags struct{}

func (*validationFlags) register(*cobra.Command) {}

// apply sets the validator of a build. Call done when the build is over.
func (*validationFlags) apply(*cobra.Command, *api.Options) (done func(), err error) {
	return func() {}, nil
}
