package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/sensitive"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// contextLines is how many equal lines stand on each side of a changed one.
const contextLines = 3

// A line is one line of a change, in text and in Markdown alike. Its text is safe for a terminal.
type line struct {
	sign    byte
	text    string
	heading bool
}

func (l line) String() string { return strings.TrimRight(string(l.sign)+" "+l.text, " ") }

type lines []line

func (c Change) lines() lines {
	var ids []string
	seen := map[string]bool{}
	for _, object := range c.Objects {
		if id := object.ID.String(); !seen[id] {
			seen[id], ids = true, append(ids, id)
		}
	}
	const maxObjects = 2 // they differ only in what overlays have done to their names
	sign := map[Action]byte{Added: '+', Removed: '-', Changed: '~'}[c.Action]
	out := lines{{sign, someOf(ids, maxObjects, diag.Printable), true}}
	for _, f := range c.Fields {
		out.field(f)
	}
	return out
}

func (out *lines) field(f Field) {
	switch {
	case f.Action == Reordered:
		*out = append(*out, line{sign: ' ', text: visible(f.Path) + ", reordered:"})
	case f.Path != "":
		*out = append(*out, line{sign: ' ', text: visible(f.Path) + ":"})
	}
	switch {
	case f.Sensitive && f.Old.Text() == sensitive.Hidden && f.New.Text() == sensitive.Hidden:
		out.add('-', sensitive.Hidden+" (before)")
		out.add('+', sensitive.Hidden+" (after)")
	case f.Action == Reordered:
		out.compare(asYAML(f.Old), asYAML(f.New))
	case isText(f.Old) && isText(f.New) && strings.Contains(f.Old.Value+f.New.Value, "\n"):
		out.compare(textLines(f.Old.Value, f.New.Value), textLines(f.New.Value, f.Old.Value))
	default:
		out.add('-', asYAML(f.Old)...)
		out.add('+', asYAML(f.New)...)
	}
}

func isText(value *tree.Node) bool { return value != nil && value.Kind == tree.String }

func (out *lines) add(sign byte, texts ...string) {
	for _, text := range texts {
		*out = append(*out, line{sign: sign, text: "  " + visible(text)})
	}
}

// visible quotes a line in which a difference could not otherwise be seen, or which a terminal would obey.
func visible(text string) string {
	withTabs := strings.ReplaceAll(text, "\t", "")
	if strings.TrimRight(text, " \t") != text || strings.ContainsFunc(withTabs, func(char rune) bool { return !strconv.IsPrint(char) }) {
		return strconv.Quote(text)
	}
	return text
}

func asYAML(value *tree.Node) []string {
	switch {
	case value == nil:
		return nil
	case value.Text() == sensitive.Hidden:
		return []string{sensitive.Hidden}
	}
	text, _ := yamlio.AppendYAML(nil, value) // a build has printed it already
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

// textLines splits text, and marks its end if only the other text ends in a line break.
func textLines(text, other string) []string {
	text, ended := strings.CutSuffix(text, "\n")
	if !ended && strings.HasSuffix(other, "\n") {
		text += "\n(no line break at the end)"
	}
	return strings.Split(text, "\n")
}

func (out *lines) compare(old, current []string) {
	done := 0
	for i, gap := range lcs.DiffLines(old, current) {
		before := contextLines
		if i == 0 {
			before = 0
		}
		out.context(old[done:gap.Start], before, contextLines)
		out.add('-', old[gap.Start:gap.End]...)
		out.add('+', current[gap.ReplStart:gap.ReplEnd]...)
		done = gap.End
	}
	out.context(old[done:], contextLines, 0)
}

// context keeps some lines at each end of a run of equal ones.
func (out *lines) context(equal []string, first, last int) {
	if skipped := len(equal) - first - last; skipped > 1 {
		equal = slices.Concat(equal[:first], []string{fmt.Sprintf("(%d equal lines)", skipped)}, equal[len(equal)-last:])
	}
	out.add(' ', equal...)
}
