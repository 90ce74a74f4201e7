package yamlio

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/strake-dev/strake/api/diag"
)

// locate finds where the parser's complaint about text arose. The parser that we
// share with kustomize gives no column, and at times the line of the enclosing
// block. Its successor is exact, but refuses some files that kustomize reads, so
// it is asked only about a fault that both see.
func locate(err error, text string) *yaml.LoadError {
	problem := &yaml.LoadError{Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	if _, err := fmt.Sscanf(problem.Message, "line %d:", &problem.Mark.Line); err == nil {
		_, problem.Message, _ = strings.Cut(problem.Message, ": ")
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for err = nil; err == nil; {
		err = decoder.Decode(new(yaml.Node))
	}
	if exact, ok := errors.AsType[*yaml.LoadError](err); ok && exact.Mark.Line+1 >= problem.Mark.Line {
		return exact
	}
	return problem
}

// syntaxError turns the parser's complaint about text into a diagnostic.
func syntaxError(err error, text string, at frame) error {
	problem := locate(err, text)
	line, column := problem.Mark.Line, problem.Mark.Column
	if problem.Stage == yaml.ReaderStage {
		line, column = firstUnreadable(text)
	}
	message := problem.Message
	if strings.HasPrefix(message, "unknown anchor") {
		message = "this alias has no anchor" // the "name" may be a password that starts with *
	}
	d := diag.Errorf(at.pos(max(line, 1), max(column, 1)), "invalid YAML: %s", message)
	if context := problem.ContextMark; context.Line > 0 && context.Line != line {
		d = d.WithNote("%s that starts at %s", problem.ContextMsg, at.pos(context.Line, context.Column))
	}

	cursor := lineCursor{rest: text}
	source, _, _ := strings.Cut(cursor.after(line-1), "\n")
	switch {
	case strings.HasPrefix(strings.TrimLeft(source, " "), "\t"):
		return d.WithHint("indent with spaces, not tabs")
	case strings.Contains(source, "{{"):
		return d.WithHint("this looks like a template; render it first, or put the value in quotes")
	case strings.HasPrefix(message, "mapping values are not allowed"):
		return d.WithHint("check the indentation, and quote any value that contains \": \"")
	case problem.Stage == yaml.ReaderStage:
		return d.WithHint("save the file as UTF-8")
	}
	return d
}

// firstUnreadable finds the first character that YAML does not allow.
func firstUnreadable(text string) (line, column int) {
	line, column = 1, 1
	for i, r := range text {
		switch {
		case r == '\n':
			line, column = line+1, 1
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD"),
			r < ' ' && r != '\t' && r != '\r',
			r >= 0x7F && r < 0xA0 && r != 0x85:
			return line, column
		default:
			column++
		}
	}
	return 1, 1
}
