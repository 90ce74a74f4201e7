package yamledit

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// String returns a new string, marked for quotes if it would otherwise be read as something else.
func String(text string) *tree.Node {
	n := &tree.Node{Kind: tree.String, Value: text}
	if _, isBool := tree.OldBool(text); isBool {
		n.Style = tree.Quoted
	}
	return n
}

// fresh writes an entry anew, with the comments and the style of the old one, e.
func (w *writer) fresh(e *entry, key *string, value *tree.Node, indent int) []string {
	head := strings.Repeat(" ", indent) + "-"
	if key != nil {
		head = strings.Repeat(" ", indent) + flow(String(*key), false) + ":"
	}
	own := e.lines[:len(e.lines)-len(e.tail())]
	if e.inner != nil {
		own = e.header // the rest go wherever the block does
	}
	comments, trailer := commentsIn(own, e.key, e.node), ""
	if len(comments) > 0 && strings.HasSuffix(strings.TrimRight(own[0], "\r\n"), comments[0]) {
		trailer, comments = comments[0], comments[1:]
	}
	lines := w.commentLines(comments, indent)

	wasOneLineOfFlow := e.node.Style&yaml.FlowStyle != 0 && len(e.node.Content) > 0 && len(own) == 1 && !w.gainsLines(e, value)
	switch {
	case value.IsScalar():
		text := scalar(value, e.node.Style)
		lines = append(lines, head+" "+text[0]+trailer+w.newline)
		for _, line := range text[1:] {
			lines = append(lines, shift([]string{line + w.newline}, indent)...)
		}
		return lines
	case value.IsEmpty() || wasOneLineOfFlow:
		return append(lines, head+" "+flow(value, false)+trailer+w.newline)
	}

	old := &block{}
	if moved := w.maps[placeOf(value.Pos)]; moved != nil && value.IsMap() && e.node.Kind != yaml.AliasNode {
		old = moved
	}
	if key == nil {
		inner := withDash(w.block(old, value, indent+2), indent)
		inner[0] = strings.TrimRight(inner[0], "\r\n") + trailer + w.newline
		return append(lines, inner...)
	}
	step := 2
	if value.IsList() {
		step = w.listIndent
	}
	return slices.Concat(lines, []string{head + trailer + w.newline}, w.block(old, value, indent+step))
}

// gainsLines reports whether a list takes in items that were written elsewhere, and may bring comments.
func (w *writer) gainsLines(e *entry, value *tree.Node) bool {
	return slices.ContainsFunc(value.Items, func(item *tree.Node) bool {
		moved := w.items[placeOf(item.Pos)]
		return moved != nil && moved != e
	})
}

func (w *writer) commentLines(comments []string, indent int) (lines []string) {
	for _, comment := range comments {
		lines = append(lines, strings.Repeat(" ", indent)+strings.TrimSpace(comment)+w.newline)
	}
	return lines
}

// scalar returns the lines of a value that replaces one of the given style.
func scalar(n *tree.Node, old yaml.Style) []string {
	if n.Kind != tree.String || isBareBool(n) {
		return []string{flow(n, false)}
	}
	printed, _ := yamlio.AppendYAML(nil, n) // only numbers can fail
	lines := strings.Split(strings.TrimSuffix(string(printed), "\n"), "\n")
	quoted := strconv.Quote(n.Value)
	switch {
	case lines[0][0] == '|':
		return lines
	case old&yaml.SingleQuotedStyle != 0 && !strings.ContainsAny(quoted, `\'`):
		return []string{"'" + n.Value + "'"}
	case old&yaml.DoubleQuotedStyle != 0 || len(lines) > 1: // it was folded for its length
		return []string{quoted}
	}
	return lines
}

// isBareBool finds a yes or no that the user wrote without quotes, and so meant as a boolean.
func isBareBool(n *tree.Node) bool {
	_, isBool := tree.OldBool(n.Value)
	return isBool && n.Style == tree.Plain
}

// flow writes a value on one line.
func flow(n *tree.Node, asJSON bool) string {
	var parts []string
	switch n.Kind {
	case tree.List:
		for _, item := range n.Items {
			parts = append(parts, flow(item, asJSON))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case tree.Map:
		for _, field := range inWrittenOrder(n.Fields, nil) {
			parts = append(parts, flow(String(field.Key), asJSON)+": "+flow(field.Value, asJSON))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case tree.String:
		if asJSON {
			return string(yamlio.AppendJSONString(nil, n.Value))
		}
		printed, _ := yamlio.AppendYAML(nil, n)
		if isBareBool(n) || n.Style == tree.Plain && string(printed) == n.Value+"\n" && !strings.ContainsAny(n.Value, ",[]{}?") && n.Value != "<<" {
			return n.Value
		}
		return strconv.Quote(n.Value)
	}
	return cmp.Or(n.Value, "null")
}

// inWrittenOrder puts old fields as the file had them, after any new ones that order names, and before the rest.
func inWrittenOrder(fields []tree.Field, order []string) []tree.Field {
	rank := func(field tree.Field) int64 {
		if i := slices.Index(order, field.Key); i >= 0 && !field.Pos.IsValid() {
			return int64(i - len(order))
		}
		if !field.Pos.IsValid() {
			return math.MaxInt64
		}
		return int64(field.Pos.Line)<<32 + int64(field.Pos.Column)
	}
	return slices.SortedStableFunc(slices.Values(fields), func(a, b tree.Field) int { return cmp.Compare(rank(a), rank(b)) })
}
