package check

import "github.com/strake-dev/strake/api/diag"

// A Reason is the sort of a finding, where that decides its place or its weight.
type Reason string

// The reasons. Most findings are about a value, and have none.
const (
	UnknownField Reason = "unknown-field"
	MissingField Reason = "missing-field"
	StrayString  Reason = "stray-string"  // a string stands where a number or a boolean belongs
	BrokenSchema Reason = "broken-schema" // the object could not be judged
)

// A Finding is what a [Judge] says about one object. It has no position, since
// a judge sees only values.
type Finding struct {
	Object    int           `json:"object"` // an index into the request's objects
	Severity  diag.Severity `json:"severity"`
	Reason    Reason        `json:"reason,omitempty"`
	Field     string        `json:"field,omitempty"`
	Message   string        `json:"message"`
	Notes     []string      `json:"notes,omitempty"`
	Hint      string        `json:"hint,omitempty"`
	Sensitive bool          `json:"sensitive,omitempty"`
	// Reads is the field that a failed rule was given, if that is not Field. It is "." for the whole object.
	Reads string `json:"reads,omitempty"`
	// Plural is the object's resource name, by which a webhook selects it.
	Plural string `json:"plural,omitempty"`
}

// Diagnostic returns f with no position or resource.
func (f Finding) Diagnostic() *diag.Diagnostic {
	return &diag.Diagnostic{
		Severity: f.Severity, Field: f.Field, Message: f.Message, Notes: f.Notes, Hint: f.Hint, Sensitive: f.Sensitive,
	}
}

// FindingOf is the reverse of [Finding.Diagnostic].
func FindingOf(d *diag.Diagnostic) Finding {
	return Finding{
		Severity: d.Severity, Field: d.Field, Message: d.Message, Notes: d.Notes, Hint: d.Hint, Sensitive: d.Sensitive,
	}
}

func failureOf(err error) *Finding { return new(FindingOf(diag.From(err)[0])) }
