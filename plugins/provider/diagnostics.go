package provider

import (
	"errors"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/provider/wire"
)

// Diagnostics are a handler's errors and warnings. Join them with append. Any
// error fails the call, and the handler's answer is then not used.
type Diagnostics = diag.List

// Errorf returns an error about a field of the request's object, such as
// spec.ports[0], or about all of it if field is "". The user sees the line that set it.
func Errorf(field, format string, args ...any) Diagnostics {
	d := diag.Errorf(diag.Pos{}, format, args...)
	d.Field = field
	return Diagnostics{d}
}

// Warnf is [Errorf] for a warning.
func Warnf(field, format string, args ...any) Diagnostics {
	found := Errorf(field, format, args...)
	found[0].Severity = diag.Warning
	return found
}

// FromError returns err, which may be nil, as diagnostics.
func FromError(err error) Diagnostics { return diag.From(err) }

var errNotFound = errors.New(wire.NotFound)

// NotFound says that the object of a read does not exist. what names it, as in `subnet "web"`.
func NotFound(what string) Diagnostics { return Errorf("", "%s %w", what, errNotFound) }

func toWire(found Diagnostics) []wire.Diagnostic {
	diagnostics := make([]wire.Diagnostic, len(found))
	for i, d := range found {
		out := wire.Diagnostic{Severity: wire.Error, Detail: d.Message}
		if d.Severity == diag.Warning || d.Severity == diag.Info {
			out.Severity = wire.Warning
		}
		for _, note := range d.Notes {
			out.Detail += " (" + note + ")"
		}
		if d.Hint != "" {
			out.Detail += wire.HintPrefix + d.Hint
		}
		// A host would take "executable file not found" to mean that the object is gone.
		if !errors.Is(d, errNotFound) {
			out.Detail = strings.ReplaceAll(out.Detail, wire.NotFound, "missing")
		}
		if d.Field != "" {
			out.Context = wire.FieldPrefix + d.Field
		}
		diagnostics[i] = out
	}
	return diagnostics
}
