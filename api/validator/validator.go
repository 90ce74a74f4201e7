// Package validator validates builds in this process, as `strake build` does in strake-fn.
//
//	result, err := api.Build(ctx, "overlays/prod", api.Options{Validator: validator.New(validate.Options{})})
//
// It is apart from package api because it links the API server's libraries.
package validator

import (
	"context"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/validate"
)

// New returns a validator that many builds may use at once. It keeps each schema
// that it has compiled, so a program that runs for long should replace it now and then.
func New(options validate.Options) api.Validator { return inProcess{validate.New(options)} }

type inProcess struct{ validator *validate.Validator }

func (v inProcess) Validate(ctx context.Context, built *api.Result) (diag.List, error) {
	return v.validator.All(ctx, built.Resources.Resources(), built.CRDs...)
}
