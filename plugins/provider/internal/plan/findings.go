package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/plugins/provider/wire"
	"github.com/strake-dev/strake/resource"
)

// A Fault is a provider's crash, hang or nonsense, as opposed to an error that it reported.
type Fault struct {
	Field   string // of the configuration, that asked
	Problem string // follows the provider's name
	Hint    string
}

func (f *Fault) Error() string { return f.Problem }

// Late returns the fault of a provider that did not do something within the plan's timeout.
func (p *Plan) Late(field, action string) *Fault {
	return &Fault{field, fmt.Sprintf("did not %s within %s", action, p.Timeout), "if it needs longer, raise spec.timeout"}
}

// Explain returns err as the user should see it. A [Fault] gains the provider's
// name and the evidence, such as its last output. No secret that the plan has met is shown.
func (p *Plan) Explain(err error, evidence string) error {
	return diag.Amend(err, func(d *diag.Diagnostic) {
		if fault, ok := errors.AsType[*Fault](d); ok {
			*d = *p.Errorf(fault.Field, "provider %q %s%s", p.Name, fault.Problem, evidence)
			d.Hint, d.Sensitive = fault.Hint, true
		}
		p.secrets.mask(d)
	})
}

// call makes one call for a step, within the timeout.
func call[In, Out any](ctx context.Context, r *run, s *step, method func(context.Context, In) (Out, error), request In) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	response, err := method(ctx, request)
	switch code := status.Code(err); {
	case err == nil:
		return response, nil
	case errors.Is(ctx.Err(), context.Canceled):
		return response, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded), code == codes.DeadlineExceeded:
		return response, r.Late(s.field, "answer")
	case code == codes.Unavailable:
		return response, &Fault{Field: s.field, Problem: "stopped answering"}
	}
	return response, &Fault{Field: s.field, Problem: "broke the protocol: " + status.Convert(err).Message()}
}

// note records a provider's diagnostics about the object at field, and reports whether none is an error.
func (r *run) note(s *step, field string, diagnostics []wire.Diagnostic) (ok bool) {
	ok = true
	for _, found := range diagnostics {
		at := s.field
		message, hint, _ := strings.Cut(cmp.Or(found.Detail, "the provider gave no reason"), wire.HintPrefix)
		if inner, isField := strings.CutPrefix(found.Context, wire.FieldPrefix); isField {
			at = tree.JoinPath(field, inner)
		} else if found.Context != "" {
			message = found.Context + ": " + message
		}
		d := r.Errorf(at, "%s", message)
		d.Hint, d.Sensitive = hint, s.Object != nil && resource.Unchecked(s.Object).IsSecret()
		if found.Severity == wire.Warning {
			d.Severity = diag.Warning
		} else {
			ok = false
		}
		s.findings = append(s.findings, d)
	}
	return ok
}

// onlyFailsWith reports whether a response has errors, and each of them contains text.
func onlyFailsWith(response *wire.Response, text string) (failed bool) {
	for _, d := range response.Diagnostics {
		if d.Severity == wire.Warning {
			continue
		}
		if !strings.Contains(d.Detail, text) {
			return false
		}
		failed = true
	}
	return failed
}

// report returns the errors of finished steps, and keeps their other findings for the results.
func (r *run) report(steps ...*step) error {
	var findings diag.List
	for _, s := range steps {
		findings = append(findings, s.findings...)
		for _, answer := range s.answers {
			r.secrets.addObject(answer.Root())
		}
	}
	r.findings = append(r.findings, findings...)
	return findings.Err()
}

// addResults comes last, when every secret is known.
func (r *run) addResults() {
	for _, d := range r.findings {
		if d.Severity != diag.Error {
			r.secrets.mask(d)
			r.list.Results = append(r.list.Results, krm.NewResult(r.list.Config, d))
		}
	}
}
