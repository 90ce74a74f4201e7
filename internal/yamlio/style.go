package yamlio

import (
	"strings"
	"time"

	"github.com/strake-dev/strake/internal/tree"
)

// style is how a string is printed.
type style uint8

const (
	plain style = iota
	singleQuoted
	doubleQuoted
	literal
)

// What a byte can mean, so that most strings are judged in one pass.
const (
	newline     = 1 << iota
	unusual     // a control character, or part of one beyond ASCII
	punctuation // may end a plain scalar or start a comment
	indicator   // cannot start a plain scalar
	jsonSpecial
)

var classes = func() (table [256]uint8) {
	for b := range table {
		if b < ' ' || b > '~' {
			table[b] = unusual | jsonSpecial
		}
	}
	table['\n'], table[0x7F] = newline|jsonSpecial, unusual
	for class, chars := range map[uint8]string{punctuation: ":#", indicator: "#,[]{}&*!|>'\"%@` ", jsonSpecial: `"\<>&`} {
		for _, b := range []byte(chars) {
			table[b] |= class
		}
	}
	return table
}()

// NeedsQuotes reports whether a string cannot be printed bare.
func NeedsQuotes(text string) bool { return styleOf(text) != plain }

func styleOf(text string) style {
	if text == "" {
		return doubleQuoted
	}
	var seen uint8
	for i := range len(text) {
		seen |= classes[text[i]]
	}

	separators := false // U+2028 and U+2029 break a line too
	if seen&unusual != 0 {
		for i, char := range text {
			if !isPrintable(char) {
				return doubleQuoted
			}
			if char != '\n' && isLineBreak(char) {
				separators = true
				if strings.HasSuffix(text[:i], " ") || seen&newline == 0 && strings.HasPrefix(text[i+3:], " ") {
					return doubleQuoted
				}
			}
		}
	}
	last := text[len(text)-1]
	switch {
	case seen&newline != 0 && (last == ' ' || strings.Contains(text, " \n")):
		return doubleQuoted
	case seen&newline != 0:
		return literal
	case looksLikeAnotherType(text):
		return doubleQuoted
	case separators, last == ' ', last == ':', classes[text[0]]&indicator != 0, startsLikeStructure(text),
		seen&punctuation != 0 && (strings.Contains(text, ": ") || strings.Contains(text, " #")):
		return singleQuoted
	}
	return plain
}

func startsLikeStructure(text string) bool {
	if first := text[0]; first != '-' && first != '?' && first != '.' {
		return false
	}
	return strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") ||
		text[0] != '.' && (len(text) == 1 || text[1] == ' ')
}

// looksLikeAnotherType reports whether YAML 1.1 would read bare text as something other than a string.
func looksLikeAnotherType(text string) bool {
	if text[0] > '9' && len(text) > len("false") {
		return false
	}
	if _, isBool := tree.OldBool(text); isBool || tree.Resolve(text) != tree.String {
		return true
	}
	return text[0] <= '9' && (isTimestamp(text) || isSexagesimal(text) || isSignedBinary(text))
}

func isTimestamp(text string) bool {
	if len(text) < len("2006-1-2") || text[4] != '-' || !allDigits(text[:4]) {
		return false
	}
	for _, clock := range []string{"", "T15:4:5.999999999Z07:00", "t15:4:5.999999999Z07:00", " 15:4:5.999999999"} {
		if _, err := time.Parse("2006-1-2"+clock, text); err == nil {
			return true
		}
	}
	return false
}

// isSexagesimal recognises numbers in base 60, such as 1:30 and 1:30:00.5.
func isSexagesimal(text string) bool {
	if text[0] == '+' || text[0] == '-' {
		text = text[1:]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	first, rest, found := strings.Cut(whole, ":")
	if !found || first == "" || first[0] == '_' || strings.Trim(first+fraction, "0123456789_") != "" {
		return false
	}
	for part := range strings.SplitSeq(rest, ":") {
		if part == "" || len(part) > 2 || !allDigits(part) || len(part) == 2 && part[0] > '5' {
			return false
		}
	}
	return true
}

// isSignedBinary recognises 0b-1 and 0b+1, which the YAML libraries take for numbers.
func isSignedBinary(text string) bool {
	digits, found := strings.CutPrefix(strings.ReplaceAll(text, "_", ""), "0b")
	return found && len(digits) > 1 && (digits[0] == '-' || digits[0] == '+') && strings.Trim(digits[1:], "01") == ""
}

func allDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// isPrintable reports whether char is written as itself. Tabs and emoji are not.
func isPrintable(char rune) bool {
	return char == '\n' || char >= ' ' && char <= '~' || char >= 0xA0 && char <= 0xFFFD && char != 0xFEFF
}

func isLineBreak(char rune) bool {
	return char == '\n' || char == '\r' || char == 0x85 || char == 0x2028 || char == 0x2029
}

func hasLineBreak(text string) bool { return strings.ContainsFunc(text, isLineBreak) }
