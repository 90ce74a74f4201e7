// Package selector matches resources by patterns on their identity, and by their labels and annotations.
package selector

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/strake-dev/strake/api/diag"
)

// A Pattern is a regular expression. Nearly all that people write are plain
// names, which are matched without compiling anything. The zero Pattern matches any text.
type Pattern struct {
	text     string
	anywhere bool
	compiled *regexp.Regexp
	start    string // what every match of a whole text starts with
}

// Whole returns a pattern that must match all of a text.
func Whole(expression string) (Pattern, error) {
	if IsPlain(expression) {
		if start, _, hasDot := strings.Cut(expression, "."); hasDot {
			return Pattern{text: expression, start: start}, nil
		}
		return Pattern{text: expression}, nil
	}
	compiled, err := Compile(expression, "^(?:"+expression+")$")
	if err != nil {
		return Pattern{}, err
	}
	return Pattern{compiled: compiled, start: literalStart(expression)}, nil
}

func literalStart(expression string) string {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil || parsed.Op != syntax.OpConcat || parsed.Sub[0].Op != syntax.OpLiteral || parsed.Sub[0].Flags&syntax.FoldCase != 0 {
		return ""
	}
	return string(parsed.Sub[0].Rune)
}

// Anywhere returns a pattern that may match any part of a text.
func Anywhere(expression string) (Pattern, error) {
	if IsPlain(expression) && !strings.Contains(expression, ".") {
		return Pattern{text: expression, anywhere: true}, nil
	}
	compiled, err := Compile(expression, expression)
	return Pattern{compiled: compiled}, err
}

// Compile compiles expression, and blames a failure on the part that the user wrote.
func Compile(written, expression string) (*regexp.Regexp, error) {
	compiled, err := regexp.Compile(expression)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		d := diag.Errorf(diag.Pos{}, "%q is not a regular expression: %s", written, bad.Code)
		if strings.HasPrefix(written, "*") {
			d = d.WithHint("write .* to match any text")
		}
		return nil, d
	}
	return compiled, err
}

// IsPlain reports whether expression is ASCII with no special character but the dot.
func IsPlain(expression string) bool {
	return !strings.ContainsFunc(expression, func(r rune) bool { return r > '~' || strings.ContainsRune(`\+*?()|[]{}^$`, r) })
}

// MatchPlain reports whether an expression that [IsPlain] matches all of text.
func MatchPlain(expression, text string) bool {
	for i := len(expression) - 1; i >= 0; i-- { // names tend to differ at their ends
		char, size := utf8.DecodeLastRuneInString(text)
		if size == 0 || char != rune(expression[i]) && (expression[i] != '.' || char == '\n') {
			return false
		}
		text = text[:len(text)-size]
	}
	return text == ""
}

// Match reports whether the pattern matches text.
func (p Pattern) Match(text string) bool {
	switch {
	case p.compiled != nil:
		return p.compiled.MatchString(text)
	case p.anywhere:
		return strings.Contains(text, p.text)
	}
	return p.text == "" || MatchPlain(p.text, text)
}

// Exact returns the only text that the pattern matches, or "" if there are more.
func (p Pattern) Exact() string {
	if p.anywhere || strings.Contains(p.text, ".") {
		return ""
	}
	return p.text
}
