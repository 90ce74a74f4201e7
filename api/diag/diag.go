// Package diag holds errors and warnings as data, each with the place in the
// user's files that caused it.
//
// A [*Diagnostic] is an error, and so is a [List] of them. [From] recovers them
// from any error, and a [Printer] shows them with their source lines.
package diag

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Severity says whether a diagnostic fails a build. The names are those of the
// KRM function specification.
type Severity string

// The severities, most serious first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// A Diagnostic is one finding with one cause.
type Diagnostic struct {
	Severity Severity
	Pos      Pos
	Resource string // such as `Deployment "web"`
	Field    string // such as spec.containers[0].image
	Message  string
	Notes    []string
	Hint     string

	// Sensitive keeps the values on the source line from being shown.
	Sensitive bool

	cause error
}

// Errorf returns an error at pos. As in [fmt.Errorf], %w records a cause.
func Errorf(pos Pos, format string, args ...any) *Diagnostic {
	err := fmt.Errorf(format, args...)
	return &Diagnostic{Severity: Error, Pos: pos, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Warnf returns a warning at pos.
func Warnf(pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Severity: Warning, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// At gives err the position pos, unless it is nil or has a position already.
func At(pos Pos, err error) error {
	return Amend(err, func(d *Diagnostic) {
		if !d.Pos.IsValid() {
			d.Pos = pos
		}
	})
}

// Amend returns err with edit applied to a copy of each diagnostic in it.
// The originals may be shared between builds, so they stay as they are.
func Amend(err error, edit func(*Diagnostic)) error {
	if err == nil {
		return nil
	}
	var amended List
	for _, d := range From(err) {
		d := *d
		edit(&d)
		amended = append(amended, &d)
	}
	if len(amended) == 1 {
		return amended[0]
	}
	return amended
}

// WithHint sets what the user could do about d, and returns d.
func (d *Diagnostic) WithHint(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// WithNote adds a related fact, usually another position, and returns d.
func (d *Diagnostic) WithNote(format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes[:len(d.Notes):len(d.Notes)], fmt.Sprintf(format, args...))
	return d
}

// Summary is the message with its resource and field, but no position.
func (d *Diagnostic) Summary() string {
	return joinNonEmpty(d.Resource, d.Field, d.Message)
}

// Error returns the position and summary, then any notes and hint in brackets.
func (d *Diagnostic) Error() string {
	text := joinNonEmpty(d.Pos.String(), d.Summary())
	for _, note := range d.Notes {
		text += " (" + note + ")"
	}
	if d.Hint != "" {
		text += " (" + d.Hint + ")"
	}
	return text
}

// Unwrap returns the error that caused d, if one was recorded.
func (d *Diagnostic) Unwrap() error { return d.cause }

// MarshalJSON writes d as `--format json` shows it.
func (d *Diagnostic) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Severity Severity `json:"severity"`
		Message  string   `json:"message"`
		Resource string   `json:"resource,omitempty"`
		Field    string   `json:"field,omitempty"`
		File     string   `json:"file,omitempty"`
		Line     int32    `json:"line,omitempty"`
		Column   int32    `json:"column,omitempty"`
		Notes    []string `json:"notes,omitempty"`
		Hint     string   `json:"hint,omitempty"`
	}{d.Severity, d.Message, d.Resource, d.Field, d.Pos.FileName(), d.Pos.Line, d.Pos.Column, d.Notes, d.Hint})
}

func joinNonEmpty(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 {
			text.WriteString(": ")
		}
		text.WriteString(part)
	}
	return text.String()
}
