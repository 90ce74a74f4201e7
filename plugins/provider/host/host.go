// Package host is the Provider function: it runs a provider, and adds to a
// build what its configuration asks that provider for.
package host

import (
	"context"
	"errors"

	"github.com/strake-dev/strake/plugins/krm"
)

// Run is the Provider function.
func Run(_ context.Context, _ *krm.List) error {
	return errors.New("providers are not supported yet")
}
