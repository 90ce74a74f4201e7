package builtin

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/strake-dev/strake/api/diag"
)

// findings gathers what is wrong with one object.
type findings struct {
	list diag.List

	// mistyped holds the paths of the values that did not decode, of which the rules say no more.
	mistyped map[string]bool
	// misshapen is set if one of those is, or should be, a list or a map.
	misshapen bool
	// oldIsStored is set if the old object came from a cluster, which has added to what its author wrote.
	oldIsStored bool
}

// excuse makes a warning of each error that the stored object has too,
// since the server that holds it evidently lets it pass.
func (f *findings) excuse(stored diag.List) {
	known := make(map[[2]string]bool, len(stored))
	for _, d := range stored {
		known[[2]string{d.Field, d.Message}] = true
	}
	for _, d := range f.list {
		if d.Severity == diag.Error && known[[2]string{d.Field, d.Message}] {
			d.WithNote("the stored object has the same value").Severity = diag.Warning
		}
	}
}

// A place is a field of the object, at which rules report.
type place struct {
	path  *field.Path
	found *findings
}

func (p place) child(name string, more ...string) place {
	return place{p.path.Child(name, more...), p.found}
}

func (p place) index(i int) place { return place{p.path.Index(i), p.found} }

func (p place) key(key string) place { return place{p.path.Key(key), p.found} }

func (p place) errorf(format string, args ...any) *diag.Diagnostic {
	d := diag.Errorf(diag.Pos{}, format, args...)
	d.Field = p.path.String()
	if !p.found.mistyped[d.Field] {
		p.found.list = append(p.found.list, d)
	}
	return d
}

func (p place) missing() *diag.Diagnostic { return p.errorf("required value") }

// require reports the field as missing unless it is present, and returns present.
func (p place) require(present bool) bool {
	if !present {
		p.missing()
	}
	return present
}

// forbid reports the field if it is present. The reason completes "may not be set".
func (p place) forbid(present bool, reason string) {
	if present {
		p.errorf("may not be set %s", reason)
	}
}

// adopt records what one of the server's own validators found.
func (p place) adopt(errs field.ErrorList) {
	for _, err := range errs {
		body := err.ErrorBody()
		place{field.NewPath(err.Field), p.found}.errorf("%s%s", strings.ToLower(body[:1]), body[1:])
	}
}

// quoted returns a user's value for a message, cut short if it is long.
func quoted[T ~string](value T) string {
	const limit = 80
	if len(value) > limit {
		return strconv.Quote(strings.ToValidUTF8(string(value[:limit]), "")) + "..."
	}
	return strconv.Quote(string(value))
}

// alternatives returns words as "a, b or c".
func alternatives[T ~string](words []T) string {
	var text strings.Builder
	for i, word := range words {
		switch {
		case i > 0 && i == len(words)-1:
			text.WriteString(" or ")
		case i > 0:
			text.WriteString(", ")
		}
		if word == "" {
			word = `""`
		}
		text.WriteString(string(word))
	}
	return text.String()
}
