package yamlio

import (
	"strings"
	"unicode/utf8"
)

// foldAfter is the column past which the next space becomes a line break.
const foldAfter = 80

// text writes a string. Its later lines start at indent.
func (e *emitter) text(text string, style style, indent int, fold bool) {
	switch style {
	case plain:
		if !fold || len(e.buf)-e.lineStart+len(text) <= foldAfter {
			e.buf = append(e.buf, text...)
			return
		}
		e.folded(text, indent)
	case singleQuoted:
		e.buf = append(e.buf, '\'')
		text = strings.ReplaceAll(text, "'", "''")
		if fold {
			e.lines(text, indent, true)
		} else {
			e.buf = append(e.buf, text...)
		}
		e.buf = append(e.buf, '\'')
	case doubleQuoted:
		e.doubleQuoted(text, indent, fold)
	case literal:
		e.literal(text, indent)
	}
}

func (e *emitter) column() int { return utf8.RuneCount(e.buf[e.lineStart:]) }

// folded writes one line of text, breaking it at each lone space past the margin.
func (e *emitter) folded(text string, indent int) {
	for {
		// Skip the characters that fit, then look for a place to break.
		at := 0
		for room := foldAfter + 1 - e.column(); room > 0 && at < len(text); room-- {
			for at++; at < len(text) && !utf8.RuneStart(text[at]); {
				at++
			}
		}
		for at = max(at, 1); at < len(text)-1; at++ {
			if text[at] == ' ' && text[at-1] != ' ' && text[at+1] != ' ' {
				break
			}
		}
		if at >= len(text)-1 {
			e.buf = append(e.buf, text...)
			return
		}
		e.buf = append(e.buf, text[:at]...)
		e.newLine(indent)
		text = text[at+1:]
	}
}

// lines writes text with its own line breaks, indenting each line that is not empty.
func (e *emitter) lines(text string, indent int, fold bool) {
	onlyNewlines := !strings.Contains(text, "\xe2\x80")
	for text != "" {
		end := strings.IndexByte(text, '\n')
		if !onlyNewlines {
			end = strings.IndexFunc(text, isLineBreak)
		}
		if end < 0 {
			end = len(text)
		}
		if end > 0 && len(e.buf) == e.lineStart {
			e.pad(indent)
		}
		if fold {
			e.folded(text[:end], indent)
		} else {
			e.buf = append(e.buf, text[:end]...)
		}
		if end == len(text) {
			return
		}
		_, size := utf8.DecodeRuneInString(text[end:])
		e.buf = append(e.buf, text[end:end+size]...)
		e.lineStart = len(e.buf)
		text = text[end+size:]
	}
}

func (e *emitter) literal(text string, indent int) {
	e.buf = append(e.buf, '|')
	if first, _ := utf8.DecodeRuneInString(text); first == ' ' || isLineBreak(first) {
		e.buf = append(e.buf, '0'+indentStep)
	}
	last, size := utf8.DecodeLastRuneInString(text)
	beforeLast, _ := utf8.DecodeLastRuneInString(text[:len(text)-size])
	if !isLineBreak(last) {
		e.buf = append(e.buf, '-')
	} else if len(text) == size || isLineBreak(beforeLast) {
		e.buf = append(e.buf, '+')
	}
	e.newLine(0)
	e.lines(text, indent, false)
}

func (e *emitter) doubleQuoted(text string, indent int, fold bool) {
	// The library that kustomize prints with escapes all of a string that starts with a byte order mark.
	escapeAll := strings.HasPrefix(text, "\uFEFF")
	e.buf = append(e.buf, '"')
	column := e.column()
	for i, char := range text {
		switch {
		case escapeAll || char == '"' || char == '\\' || !isPrintable(char) || isLineBreak(char):
			before := len(e.buf)
			e.buf = appendEscape(e.buf, char)
			column += len(e.buf) - before
		case char == ' ' && fold && column > foldAfter && i > 0 && i < len(text)-1 && text[i-1] != ' ':
			e.newLine(indent)
			column = indent
			if text[i+1] == ' ' {
				e.buf = append(e.buf, '\\')
				column++
			}
		default:
			e.buf = utf8.AppendRune(e.buf, char)
			column++
		}
	}
	e.buf = append(e.buf, '"')
}

func appendEscape(buf []byte, char rune) []byte {
	const digits = "0123456789ABCDEF"
	buf = append(buf, '\\')
	switch {
	case char >= '\a' && char <= '\r':
		return append(buf, "abtnvfr"[char-'\a'])
	case char == '"' || char == '\\':
		return append(buf, byte(char))
	}
	for i, named := range [...]rune{0, 0x1B, 0x85, 0xA0, 0x2028, 0x2029} {
		if char == named {
			return append(buf, "0eN_LP"[i])
		}
	}
	switch {
	case char <= 0xFF:
		return appendHex(append(buf, 'x'), char, 2, digits)
	case char <= 0xFFFF:
		return appendHex(append(buf, 'u'), char, 4, digits)
	}
	return appendHex(append(buf, 'U'), char, 8, digits)
}
