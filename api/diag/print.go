package diag

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// A Printer writes diagnostics for people to read.
type Printer struct {
	Color bool
}

// Print writes each diagnostic with its source line, notes and hint.
func (p Printer) Print(w io.Writer, list List) error {
	var out strings.Builder
	sources := map[*File]*source{}
	for _, d := range list {
		if d.Pos.IsValid() {
			out.WriteString(p.paint("1", Printable(d.Pos.String())+":") + " ")
		}
		out.WriteString(p.paint(severityColor(d.Severity), string(d.Severity)+":"))
		out.WriteString(" " + indented(d.Summary()) + "\n")

		if d.Pos.IsValid() && d.Pos.Line > 0 {
			if sources[d.Pos.File] == nil {
				sources[d.Pos.File] = newSource(d.Pos.File)
			}
			if line, start, width := sources[d.Pos.File].excerpt(d); line != "" {
				number := fmt.Sprint(d.Pos.Line)
				fmt.Fprintf(&out, "  %s | %s\n", number, line)
				if width > 0 {
					marks := p.paint(severityColor(d.Severity), strings.Repeat("^", width))
					fmt.Fprintf(&out, "  %*s | %*s%s\n", len(number), "", start, "", marks)
				}
			}
		}
		for _, note := range d.Notes {
			fmt.Fprintf(&out, "  %s %s\n", p.paint("1", "note:"), indented(note))
		}
		if d.Hint != "" {
			fmt.Fprintf(&out, "  %s %s\n", p.paint("1", "hint:"), indented(d.Hint))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (p Printer) paint(code, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func severityColor(severity Severity) string {
	switch severity {
	case Error:
		return "1;31"
	case Warning:
		return "1;33"
	default:
		return "1;36"
	}
}

// indented keeps a message's later lines from passing for new diagnostics.
func indented(message string) string {
	lines := strings.Split(strings.TrimRight(message, "\n"), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n    ")
}

// Printable makes one line of a user's text safe for a terminal. Each control
// character becomes one harmless character, so columns still line up.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
