package blame

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/sensitive"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// A History is each value that one field of one object had, oldest first.
type History struct {
	Object  resource.ResId
	Field   string
	Entries []Entry
}

// An Entry is a value, and the instruction that set it.
type Entry struct {
	Value *tree.Node // with what is sensitive hidden; nil if the field was removed
	Cause resource.Cause
}

// HistoryOf follows a field back through the steps of a build that traced. It reads the
// path in the last step that has the field, and follows a list's entry wherever that moved.
func HistoryOf(r *resource.Resource, field string, mask *sensitive.Mask) (History, error) {
	h := History{Object: r.ID(), Field: field}
	var removal []Entry
	step := r.Meta().LastStep
	var at path
	for ; step != nil; step = step.Before {
		var found bool
		if at, found = resolve(step.Root, field); found {
			break
		}
		removal = []Entry{{Cause: step.Cause}}
	}
	if step == nil {
		return h, noSuchField(r, field)
	}

	// A step may turn an object into a Secret, or out of one.
	for s := r.Meta().LastStep; s != nil; s = s.Before {
		mask = mask.Seeing(s.Root)
	}
	for value := at.get(step.Root); step != nil; step = step.Before {
		var before *tree.Node
		shown := at.mask(step.Root, mask).Apply(value)
		if step.Before != nil {
			at = at.back(step.Root, step.Before.Root)
			before = at.get(step.Before.Root)
		}
		if !tree.Equal(value, before) || value.IsScalar() && value.Pos != before.Pos {
			h.Entries = append(h.Entries, Entry{shown, step.Cause})
		}
		value = before
	}
	slices.Reverse(h.Entries)
	h.Entries = append(h.Entries, removal...)
	return h, nil
}

func noSuchField(r *resource.Resource, field string) error {
	d := diag.Errorf(diag.Pos{}, "%s never had the field %s", r, field)
	if path := pathTo(r.Root(), field); path != "" {
		return d.WithHint("a field is a whole path, such as %s", strings.TrimPrefix(path, "."))
	}
	reached, rest := descend(r.Root(), field)
	word, _, _ := strings.Cut(strings.TrimPrefix(rest, "."), ".")
	return d.Suggesting(word, reached.get(r.Root()).Keys())
}

// pathTo returns the first path in n that ends in key, or "".
func pathTo(n *tree.Node, key string) string {
	if n.Get(key) != nil {
		return "." + key
	}
	for _, field := range n.Pairs() {
		if rest := pathTo(field.Value, key); rest != "" {
			return "." + field.Key + rest
		}
	}
	for i, item := range n.Entries() {
		if rest := pathTo(item, key); rest != "" {
			return fmt.Sprintf("[%d]%s", i, rest)
		}
	}
	return ""
}

// Write prints the history as a table, with a line for each value.
func (h History) Write(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", diag.Printable(h.Object.String()), diag.Printable(h.Field))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, e := range h.Entries {
		where, lines := e.Cause.Pos, []string{"(removed)"}
		if e.Value != nil {
			lines = valueLines(e.Value)
		}
		if e.Value.IsScalar() {
			where = e.Value.Pos
		}
		cause := e.Cause.Name + " at " + place(e.Cause.Pos, diag.Pos{})
		fmt.Fprintf(table, "  %s\t%s\t%s\n", place(where, e.Cause.Pos), diag.Printable(cause), diag.Printable(lines[0]))
		for _, line := range lines[1:] {
			fmt.Fprintf(table, "\t\t%s\n", diag.Printable(line))
		}
	}
	_ = table.Flush() // into memory
	_, err := io.WriteString(w, text.String())
	return err
}

func valueLines(value *tree.Node) []string {
	if value.Text() == sensitive.Hidden {
		return []string{sensitive.Hidden}
	}
	text, _ := yamlio.AppendYAML(nil, value) // even with an error, which is for a number that JSON lacks, the text is whole
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}
