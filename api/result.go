package api

import (
	"context"
	"io"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// A Result is one built target.
type Result struct {
	Target    string
	Resources *resmap.ResMap

	// CRDs are those listed under a kustomization's crds, which are not among the resources.
	CRDs []*resource.Resource

	// Diagnostics has every warning and note, and the errors of a build that failed.
	Diagnostics diag.List

	yaml resmap.Encoded
}

// YAML returns the bytes that `kustomize build` prints, whatever has been done to Resources since.
func (r *Result) YAML() []byte { return r.yaml.Bytes() }

// WriteTo writes what [Result.YAML] returns.
func (r *Result) WriteTo(w io.Writer) (int64, error) { return r.yaml.WriteTo(w) }

// validateAndEncode does both at once, since a validator may mostly wait for another process.
func (r *Result) validateAndEncode(ctx context.Context, validator Validator) error {
	var yaml resmap.Encoded
	var findings diag.List
	tasks := []func() error{func() (err error) { yaml, err = r.Resources.Encode(); return err }}
	if validator != nil {
		tasks = []func() error{func() (err error) { findings, err = validator.Validate(ctx, r); return err }, tasks[0]}
	}
	err := parallel.Workers(len(tasks), len(tasks), func(i int) error { return tasks[i]() })
	r.yaml, r.Diagnostics = yaml, append(r.Diagnostics, findings...)
	return err
}
