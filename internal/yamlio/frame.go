package yamlio

import (
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

// A frame places a piece of text in the file that it came from.
type frame struct {
	file         *diag.File
	line, column int32 // how many come before the text
	fixed        bool  // the text is not in the file as such, so all of it is at line and column
}

func (f frame) pos(line, column int) diag.Pos {
	if f.fixed {
		return diag.Pos{File: f.file, Line: f.line, Column: f.column}
	}
	return diag.Pos{File: f.file, Line: f.line + int32(line), Column: f.column + int32(column)}
}

func (f frame) below(lines int) frame {
	if !f.fixed {
		f.line += int32(lines)
	}
	return f
}

func inlineFrame(n *tree.Node) frame {
	if n.Style != tree.Literal || !n.Pos.IsValid() {
		return frame{file: n.Pos.File, line: n.Pos.Line, column: n.Pos.Column, fixed: true}
	}
	return frame{file: n.Pos.File, line: n.Pos.Line, column: int32(n.Indent)}
}

// blockIndent returns how far the content of a | block is indented, given the
// text from the line after its header.
func blockIndent(source, value string) int {
	content := strings.TrimLeft(value, " \n")
	own := len(value) - len(content) - strings.LastIndexByte(value[:len(value)-len(content)], '\n') - 1
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) != "" {
			return max(0, len(line)-len(strings.TrimLeft(line, " "))-own)
		}
	}
	return 0
}

// A lineCursor finds the starts of lines that are asked for in rising order.
type lineCursor struct {
	rest string
	line int // lines passed
}

func (c *lineCursor) after(line int) string {
	for ; c.line < line; c.line++ {
		_, c.rest, _ = strings.Cut(c.rest, "\n")
	}
	return c.rest
}
