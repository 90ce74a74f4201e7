package compose

import (
	"fmt"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// A lineage is an object with the composites that led to it.
type lineage struct {
	object *resource.Resource
	parent *lineage // nil for an item of the build
	key    string   // its name in the parent's pipeline
	depth  int

	observed *resource.Resource // the composed object as it exists already, or nil
}

// A product is one object of the output.
type product struct {
	*resource.Resource
	lineage *lineage
}

func (l *lineage) child(key string, object *resource.Resource) *lineage {
	return &lineage{object: object, parent: l, key: key, depth: l.depth + 1}
}

// root returns the item of the build that the object comes from.
func (l *lineage) root() *resource.Resource {
	if l.parent == nil {
		return l.object
	}
	return l.parent.root()
}

// path returns the keys that lead from the root to the object.
func (l *lineage) path() string {
	if l.depth <= 1 {
		return l.key
	}
	return l.parent.path() + "/" + l.key
}

// errorf returns an error about a field of the object. A composed object is in no
// file, so its errors point at the item that it comes from.
func (l *lineage) errorf(field, format string, args ...any) *diag.Diagnostic {
	if l.parent == nil {
		return l.object.Errorf(field, format, args...)
	}
	subject := fmt.Sprintf("composed resource %q", l.path())
	if kind := l.object.Kind(); kind != "" {
		subject += " (" + kind + ")"
	}
	if field != "" {
		subject += ": " + field
	}
	return l.root().Errorf("", "%s: %s", subject, fmt.Sprintf(format, args...))
}

// adopt returns a finding that has only a field as one about the object.
func (l *lineage) adopt(finding *diag.Diagnostic) *diag.Diagnostic {
	d := l.errorf(finding.Field, "%s", finding.Message)
	d.Severity, d.Notes, d.Hint, d.Sensitive = finding.Severity, finding.Notes, finding.Hint, finding.Sensitive
	return d
}

func withSeverity(severity diag.Severity, d *diag.Diagnostic) *diag.Diagnostic {
	d.Severity = severity
	return d
}
