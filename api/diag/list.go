package diag

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
)

// A List is several diagnostics. Use [List.Err] to turn one into an error.
type List []*Diagnostic

// From returns the diagnostics in err. An error that holds none becomes one
// without a position.
func From(err error) List {
	if err == nil {
		return nil
	}
	if list, ok := err.(List); ok { //nolint:errorlint // only an outermost list speaks for the whole error
		return list
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var list List
		for _, part := range joined.Unwrap() {
			list = append(list, From(part)...)
		}
		return list
	}
	if d, ok := errors.AsType[*Diagnostic](err); ok {
		return List{d}
	}
	return List{{Severity: Error, Message: err.Error(), cause: err}}
}

// Error returns one line for each diagnostic.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets [errors.Is] and [errors.As] see each diagnostic.
func (l List) Unwrap() []error {
	errs := make([]error, len(l))
	for i, d := range l {
		errs[i] = d
	}
	return errs
}

// Count returns how many of the diagnostics have the given severity.
func (l List) Count(severity Severity) int {
	count := 0
	for _, d := range l {
		if d.Severity == severity {
			count++
		}
	}
	return count
}

// Err returns the errors in l, or nil if it has only warnings and notes.
func (l List) Err() error {
	if l.Count(Error) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l), func(d *Diagnostic) bool { return d.Severity != Error })
}

// Sorted returns l in order of position with repeats removed, so that
// scheduling cannot change what a user sees.
func (l List) Sorted() List {
	compare := func(a, b *Diagnostic) int {
		return cmp.Or(
			a.Pos.Compare(b.Pos),
			strings.Compare(a.Resource, b.Resource),
			strings.Compare(a.Field, b.Field),
			strings.Compare(a.Message, b.Message),
			cmp.Compare(a.Severity, b.Severity))
	}
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, compare)
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return compare(a, b) == 0 })
}

// A Log gathers the diagnostics that do not stop the work at hand. It is safe
// for concurrent use, and a nil Log discards them.
type Log struct {
	mu   sync.Mutex
	list List
}

// Add records diagnostics.
func (l *Log) Add(diagnostics ...*Diagnostic) {
	if l == nil || len(diagnostics) == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.list = append(l.list, diagnostics...)
}

// List returns what was recorded, sorted and without repeats.
func (l *Log) List() List {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.list.Sorted()
}
