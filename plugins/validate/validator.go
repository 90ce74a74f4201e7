package validate

import (
	"context"
	"io"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/resource"
)

// Options say what a [Validator] checks, and against what. They have these fields:
//
//	Mode           Mode                 // Auto if empty
//	CRDs           []*resource.Resource // CRDs and XRDs, for kinds that the objects do not define themselves
//	Previous       []*resource.Resource // what the objects would replace
//	Catalogues     []string             // folders of JSON Schemas, or templates for the path of one
//	Cluster        bool                 // read missing CRDs and previous objects from the kubeconfig's cluster
//	RequireSchemas bool                 // an object with no schema is an error
//	SensitiveData  bool                 // the server accepts x-kubernetes-sensitive-data in a CRD
type Options = check.Options

// A Mode says what is checked, and how much a finding weighs.
type Mode = check.Mode

// The modes.
const (
	// Auto checks custom resources whose CRD is known. What may be mended before
	// the server sees it, such as a ${VAR} placeholder, is only a warning.
	Auto = check.Auto
	// Warn is [Auto] with every error as a warning.
	Warn = check.Warn
	// Strict checks every object as it stands: CRDs and built-in kinds too.
	Strict = check.Strict
	// Ignore checks nothing.
	Ignore = check.Ignore
)

// ExemptAnnotation keeps one object from being validated, if its value is "ignore".
const ExemptAnnotation = check.ExemptAnnotation

// A Validator judges resources. It keeps each schema that it has compiled, and
// each CRD that it has read from a cluster, for as long as it lives.
//
// Its methods return findings as diagnostics, each at the place that set the
// value, and an error only if they could not judge.
type Validator struct {
	checker *check.Checker
}

// New returns a validator.
func New(options Options) *Validator { return &Validator{check.New(newJudge(), options)} }

// Create judges a new object, unless the options give it a previous one.
func (v *Validator) Create(ctx context.Context, object *resource.Resource) (diag.List, error) {
	return v.All(ctx, []*resource.Resource{object})
}

// Update judges an object that replaces old, which has the same kind and name.
func (v *Validator) Update(ctx context.Context, object, old *resource.Resource) (diag.List, error) {
	report, err := v.checker.Check(ctx, check.Target{Resources: []*resource.Resource{object}, Previous: []*resource.Resource{old}})
	return report.Diagnostics, err
}

// All judges objects that are applied together, in parallel. The CRDs among them
// define their kinds, and so do any more that are given, which are not judged.
func (v *Validator) All(ctx context.Context, objects []*resource.Resource, moreCRDs ...*resource.Resource) (diag.List, error) {
	report, err := v.checker.Check(ctx, check.Target{Resources: objects, CRDs: moreCRDs})
	return report.Diagnostics, err
}

// Serve is how strake-fn judges for strake: it answers the requests on in until
// that ends. The protocol is private to one release, so admit gets the sender's version.
func Serve(ctx context.Context, in io.Reader, out io.Writer, admit func(version string) error) error {
	j := newJudge()
	return check.Serve(in, out,
		func(header check.Header) error { return admit(header.Version) },
		func(request *check.Request) (*check.Response, error) { return j.Judge(ctx, request) })
}
