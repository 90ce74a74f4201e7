package diag

import (
	"cmp"
	"fmt"
	"strings"
)

// A File is the text that positions point into. It never changes.
type File struct {
	Name string
	Text string

	// Sensitive marks a file that holds only secret values.
	Sensitive bool
}

// A Pos is a place in a file. Lines and columns count from 1; a Line of 0
// stands for the whole file, and the zero Pos for no place at all.
type Pos struct {
	File         *File
	Line, Column int32
}

// IsValid reports whether p names a file.
func (p Pos) IsValid() bool { return p.File != nil }

// FileName returns the name of p's file, or "".
func (p Pos) FileName() string {
	if p.File == nil {
		return ""
	}
	return p.File.Name
}

// String returns file:line:column, leaving out what is not known.
func (p Pos) String() string {
	switch {
	case p.Line == 0 || p.File == nil:
		return p.FileName()
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File.Name, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File.Name, p.Line, p.Column)
}

// Compare orders positions by file name, line and column.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(
		strings.Compare(p.FileName(), q.FileName()),
		cmp.Compare(p.Line, q.Line),
		cmp.Compare(p.Column, q.Column))
}
