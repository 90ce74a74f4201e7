package yamledit

import (
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

// A block is a map or list that was written with an entry to a line. Lines keep their endings.
type block struct {
	value   *tree.Node
	indent  int
	entries []*entry
	below   []string // comments and blank lines
}

// An entry is one field or item of a block.
type entry struct {
	key    *yaml.Node // nil for an item
	node   *yaml.Node
	value  *tree.Node
	line   int
	indent int
	above  []string // comments and blank lines
	lines  []string

	// If the value is a block, lines are split into these. The header is
	// empty for an item that starts on the line of its dash.
	header []string
	inner  *block
}

// A place is a position in either parse of the file.
type place struct{ line, column int32 }

func placeOf(pos diag.Pos) place { return place{pos.Line, pos.Column} }

func (e *entry) isMerge() bool { return e.key != nil && e.key.Tag == "!!merge" }

// layOut cuts lines, which follow the file's first skipped lines, into the entries of node. It returns nil unless node is a block.
func (w *writer) layOut(node *yaml.Node, value *tree.Node, lines []string, skipped int) *block {
	entries := findEntries(node, value, lines, skipped)
	if len(entries) == 0 {
		return nil
	}
	b := &block{value: value, indent: entries[0].indent, entries: entries}
	end := 0
	for i, e := range entries {
		start := e.line - 1 - skipped
		e.above, end = lines[end:start], len(lines)
		if i+1 < len(entries) {
			end = entries[i+1].line - 1 - skipped
		}
		for keepsBlanks := endsInBlankLine(e.node); end > start+1 && isBetween(lines[end-1], b.indent, keepsBlanks); {
			end--
		}
		e.lines = lines[start:end]
		w.layOutValue(e)
	}
	b.below = lines[end:]
	if value.IsMap() {
		w.maps[placeOf(value.Pos)] = b
	}
	return b
}

func findEntries(node *yaml.Node, value *tree.Node, lines []string, skipped int) []*entry {
	if node.Style&yaml.FlowStyle != 0 || value == nil {
		return nil
	}
	var entries []*entry
	for i := 0; i < len(node.Content); i++ {
		first := node.Content[i]
		e := &entry{node: first, line: first.Line}
		if node.Kind == yaml.MappingNode {
			i++
			e.key, e.node, e.value = first, node.Content[i], value.Get(first.Value)
		} else if i < len(value.Items) {
			e.value = value.Items[i]
		}
		if e.line <= skipped || e.line > skipped+len(lines) {
			return nil
		}
		for e.key == nil && e.line > skipped+1 && !startsWithDash(lines[e.line-1-skipped], e.line < first.Line, first.Column) {
			e.line--
		}
		e.indent = indentOf(lines[e.line-1-skipped])
		if e.key != nil && (e.key.Kind != yaml.ScalarNode || e.indent != e.key.Column-1) || len(entries) > 0 && e.line <= entries[len(entries)-1].line {
			return nil
		}
		entries = append(entries, e)
	}
	return entries
}

// startsWithDash reports whether line opens an item whose value is on a later line, or else at column.
func startsWithDash(line string, valueIsLater bool, column int) bool {
	indent := indentOf(line)
	return line[indent] == '-' && (valueIsLater || indent < column-1)
}

func (w *writer) layOutValue(e *entry) {
	if e.key == nil && e.value != nil && e.node.Kind != yaml.AliasNode {
		w.items[placeOf(e.value.Pos)] = e
	}
	if len(e.node.Content) == 0 {
		return
	}
	// Only an anchor or a tag can be on the dash's line while the block starts below.
	if e.key == nil && (e.node.Content[0].Line == e.line || e.node.Line == e.line && e.node.Anchor == "" && e.node.Style == 0) {
		lines := slices.Clone(e.lines)
		lines[0] = strings.Replace(lines[0], "-", " ", 1)
		e.inner = w.layOut(e.node, e.value, lines, e.line-1)
	} else {
		e.header, e.inner = e.lines[:1], w.layOut(e.node, e.value, e.lines[1:], e.line)
	}
	if e.key != nil && e.inner != nil && e.value.IsList() && e.line < w.firstList {
		w.firstList, w.listIndent = e.line, e.inner.indent-e.indent
	}
}

// isBetween reports whether a line after an entry is no part of it. One that is indented further may be in a block of text.
func isBetween(line string, indent int, keepsBlanks bool) bool {
	if isBlank(line) {
		return !keepsBlanks
	}
	return isComment(line) && indentOf(line) <= indent
}

// tail returns the comments that follow a value which is no block, and are indented as if they were part of it.
func (e *entry) tail() []string {
	if e.inner != nil || len(e.lines) == 0 {
		return nil
	}
	limit := math.MaxInt
	text := slices.IndexFunc(e.lines[1:], func(line string) bool { return !isBlank(line) })
	if e.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && text >= 0 && e.node.Value != "" {
		limit = indentOf(e.lines[1+text]) - indentOf(strings.TrimLeft(e.node.Value, "\n")) - 1
	}
	start := len(e.lines)
	for start > 1 && isBetween(e.lines[start-1], limit, endsInBlankLine(e.node)) {
		start--
	}
	return e.lines[start:]
}

// outdent moves comments out to indent. Further in, they could become part of a block of text above.
func outdent(lines []string, indent int) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		lines[i] = line[max(indentOf(line)-indent, 0):]
	}
	return lines
}

// endsInBlankLine finds a block under |+, which owns the blank lines after it.
func endsInBlankLine(node *yaml.Node) bool {
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && strings.HasSuffix(node.Value, "\n\n")
}

// commentsIn returns the comments in and around nodes that end one of lines, in order.
func commentsIn(lines []string, nodes ...*yaml.Node) (comments []string) {
	known := map[string]bool{}
	for _, node := range nodes {
		walk(node, func(n *yaml.Node) {
			for comment := range strings.Lines(n.HeadComment + "\n" + n.LineComment + "\n" + n.FootComment) {
				known[strings.TrimSpace(comment)] = true
			}
		})
	}
	for _, line := range lines {
		for i := range len(line) {
			if line[i] == '#' && known[strings.TrimSpace(line[i:])] {
				comments = append(comments, strings.TrimRight(line[len(strings.TrimRight(line[:i], " \t")):], "\r\n"))
				break
			}
		}
	}
	return comments
}

func walk(node *yaml.Node, visit func(*yaml.Node)) {
	if node != nil {
		visit(node)
		for _, child := range node.Content {
			walk(child, visit)
		}
	}
}

func indentOf(line string) int   { return len(line) - len(strings.TrimLeft(line, " ")) }
func isBlank(line string) bool   { return strings.TrimSpace(line) == "" }
func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// shift moves lines sideways.
func shift(lines []string, by int) []string {
	if by == 0 {
		return lines
	}
	shifted := make([]string, len(lines))
	for i, line := range lines {
		if shifted[i] = line; strings.TrimRight(line, "\r\n") != "" {
			indent := indentOf(line)
			shifted[i] = strings.Repeat(" ", max(indent+by, 0)) + line[indent:]
		}
	}
	return shifted
}
