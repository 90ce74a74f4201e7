// Package buildfn is strake as a KRM function: the Build job of strake-fn.
package buildfn

import (
	"context"
	"errors"

	"github.com/strake-dev/strake/plugins/krm"
)

// Run builds what the list's configuration describes.
func Run(_ context.Context, _ *krm.List) error {
	return errors.ErrUnsupported
}
