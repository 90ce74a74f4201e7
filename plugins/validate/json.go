package validate

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
)

var errMalformedObject = errors.New("the request holds an object that is not compact JSON")

// decodeObject reads the compact JSON of a request as the server's decoder would:
// a whole number that fits is an int64. Strings without escapes share text's
// memory, which makes it several times as fast as a general decoder. Empty text is nil.
func decodeObject(text string) (map[string]any, error) {
	if text == "" {
		return nil, nil
	}
	d := decoder{rest: text}
	object, ok := d.value().(map[string]any)
	if !ok || d.failed || d.rest != "" {
		return nil, errMalformedObject
	}
	return object, nil
}

type decoder struct {
	rest   string
	failed bool
}

func (d *decoder) skip(char byte) bool {
	found := d.rest != "" && d.rest[0] == char
	if found {
		d.rest = d.rest[1:]
	}
	return found
}

func (d *decoder) expect(ok bool) {
	if !ok {
		d.rest, d.failed = "", true
	}
}

// more reports whether a list or map has another entry.
func (d *decoder) more(end byte, count int) bool {
	if d.skip(end) {
		return false
	}
	d.expect(count == 0 || d.skip(','))
	return !d.failed
}

func (d *decoder) value() any {
	switch {
	case d.skip('{'):
		fields := map[string]any{}
		for d.more('}', len(fields)) {
			key := d.text()
			d.expect(d.skip(':'))
			fields[key] = d.value()
		}
		return fields
	case d.skip('['):
		items := make([]any, 0, 2)
		for d.more(']', len(items)) {
			items = append(items, d.value())
		}
		return items
	case strings.HasPrefix(d.rest, `"`):
		return d.text()
	}
	end := 0
	for end < len(d.rest) && d.rest[end] != ',' && d.rest[end] != '}' && d.rest[end] != ']' {
		end++
	}
	word := d.rest[:end]
	d.rest = d.rest[end:]
	switch word {
	case "null":
		return nil
	case "true", "false":
		return word == "true"
	}
	if whole, err := strconv.ParseInt(word, 10, 64); err == nil {
		return whole
	}
	number, err := strconv.ParseFloat(word, 64)
	d.expect(err == nil)
	return number
}

func (d *decoder) text() (text string) {
	quoted := d.rest
	d.expect(d.skip('"'))
	escaped := false
	for i := 0; i < len(d.rest); i++ {
		switch d.rest[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			if text, d.rest = d.rest[:i], d.rest[i+1:]; escaped {
				return d.unescape(quoted[:i+2])
			}
			return text
		}
	}
	d.expect(false)
	return ""
}

func (d *decoder) unescape(quoted string) (text string) {
	d.expect(json.Unmarshal([]byte(quoted), &text) == nil)
	return text
}
