package yamlio

import (
	"github.com/strake-dev/strake/internal/tree"
)

const (
	indentStep   = 2
	maxSimpleKey = 128 // a longer key is written after "? "
)

// AppendYAML appends n as one document, in the bytes that kustomize would print.
func AppendYAML(buf []byte, n *tree.Node) ([]byte, error) {
	return AppendYAMLMarked(buf, n, nil)
}

// AppendYAMLMarked is [AppendYAML], but calls mark with each scalar and each
// empty list or map, and with the offset in the result of the line on which it starts.
func AppendYAMLMarked(buf []byte, n *tree.Node, mark func(value *tree.Node, lineStart int)) ([]byte, error) {
	return (&emitter{buf: buf, mark: mark}).document(n)
}

// AppendUnfolded is [AppendYAML], but never breaks a long string into lines.
func AppendUnfolded(buf []byte, n *tree.Node) ([]byte, error) {
	return (&emitter{buf: buf, unfolded: true}).document(n)
}

type emitter struct {
	buf       []byte
	lineStart int
	mark      func(*tree.Node, int)
	unfolded  bool
	err       error
}

func (e *emitter) document(n *tree.Node) ([]byte, error) {
	e.lineStart = len(e.buf)
	e.value(n, 0)
	return e.buf, e.err
}

// value writes n from the current column and ends its last line. Its later lines start at indent.
func (e *emitter) value(n *tree.Node, indent int) {
	switch {
	case len(n.Fields) > 0:
		e.mapping(n.Fields, indent)
		return
	case len(n.Items) > 0:
		for i, item := range n.Items {
			if i > 0 {
				e.pad(indent)
			}
			e.buf = append(e.buf, "- "...)
			e.value(item, indent+indentStep)
		}
		return
	}

	if e.mark != nil {
		e.mark(n, e.lineStart)
	}
	switch n.Kind {
	case tree.String:
		e.text(n.Value, styleOf(n.Value), max(indent, indentStep), !e.unfolded)
	case tree.Map:
		e.buf = append(e.buf, "{}"...)
	case tree.List:
		e.buf = append(e.buf, "[]"...)
	default:
		if !n.IsFinite() && e.err == nil {
			e.err = notFinite(n)
		}
		e.buf = append(e.buf, n.Canonical()...)
	}
	e.endLine()
}

func (e *emitter) mapping(fields []tree.Field, indent int) {
	fields = inPrintOrder(fields)
	for i := range fields {
		if i > 0 {
			e.pad(indent)
		}
		key, value := fields[i].Key, fields[i].Value
		style := styleOf(key)
		if key == "<<" {
			style = doubleQuoted // or it would be read back as a merge
		}
		if len(key) > maxSimpleKey || style != plain && hasLineBreak(key) {
			e.buf = append(e.buf, "? "...)
			e.text(key, style, indent+indentStep, !e.unfolded)
			e.endLine()
			e.pad(indent)
			e.buf = append(e.buf, ": "...)
			e.value(value, indent+indentStep)
			continue
		}

		e.text(key, style, indent, false)
		e.buf = append(e.buf, ':')
		inner := indent + indentStep
		if len(value.Items) > 0 {
			inner = indent // lists are not indented under their key
		}
		if len(value.Items)+len(value.Fields) > 0 {
			e.newLine(inner)
		} else {
			e.buf = append(e.buf, ' ')
		}
		e.value(value, inner)
	}
}

// endLine ends the current line, unless a literal block already has.
func (e *emitter) endLine() {
	if len(e.buf) > e.lineStart {
		e.newLine(0)
	}
}

func (e *emitter) newLine(indent int) {
	e.buf = append(e.buf, '\n')
	e.lineStart = len(e.buf)
	e.pad(indent)
}

func (e *emitter) pad(width int) {
	const spaces = "                                                                "
	for ; width > len(spaces); width -= len(spaces) {
		e.buf = append(e.buf, spaces...)
	}
	e.buf = append(e.buf, spaces[:width]...)
}
