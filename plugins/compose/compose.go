// Package compose expands Crossplane's composite resources by running their Compositions.
package compose

import (
	"context"
	"errors"

	"github.com/strake-dev/strake/plugins/krm"
)

// Run is the Compose function.
func Run(context.Context, *krm.List) error {
	return errors.New("the Compose function is not written yet")
}
