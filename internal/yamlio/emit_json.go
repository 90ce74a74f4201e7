package yamlio

import (
	"unicode/utf8"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

// AppendJSON appends n as compact JSON with sorted keys. Strings are escaped as
// encoding/json escapes them, which name hashes depend on.
func AppendJSON(buf []byte, n *tree.Node) (_ []byte, err error) {
	switch n.Kind {
	case tree.String:
		return AppendJSONString(buf, n.Value), nil
	case tree.List:
		buf = append(buf, '[')
		for i, item := range n.Items {
			if i > 0 {
				buf = append(buf, ',')
			}
			if buf, err = AppendJSON(buf, item); err != nil {
				return nil, err
			}
		}
		return append(buf, ']'), nil
	case tree.Map:
		buf = append(buf, '{')
		for i := range n.Fields {
			if i > 0 {
				buf = append(buf, ',')
			}
			buf = append(AppendJSONString(buf, n.Fields[i].Key), ':')
			if buf, err = AppendJSON(buf, n.Fields[i].Value); err != nil {
				return nil, err
			}
		}
		return append(buf, '}'), nil
	default:
		if !n.IsFinite() {
			return nil, notFinite(n)
		}
		return append(buf, n.Canonical()...), nil
	}
}

func notFinite(n *tree.Node) error {
	return diag.Errorf(n.Pos, "Kubernetes objects cannot hold the number %s", n.Value).
		WithHint("put it in quotes to make it a string")
}

// AppendJSONString appends text in quotes.
func AppendJSONString(buf []byte, text string) []byte {
	buf = append(buf, '"')
	start := 0
	for i := 0; i < len(text); {
		if classes[text[i]]&jsonSpecial == 0 {
			i++
			continue
		}
		char, size := utf8.DecodeRuneInString(text[i:])
		i += size
		if size > 1 && char != '\u2028' && char != '\u2029' {
			continue
		}
		buf = append(append(buf, text[start:i-size]...), '\\')
		start = i
		switch char {
		case '"', '\\':
			buf = append(buf, byte(char))
		case '\b', '\t', '\n', '\f', '\r':
			buf = append(buf, "btn-fr"[char-'\b'])
		default:
			buf = appendHex(append(buf, 'u'), char, 4, "0123456789abcdef")
		}
	}
	return append(append(buf, text[start:]...), '"')
}

func appendHex(buf []byte, char rune, width int, digits string) []byte {
	for shift := 4 * (width - 1); shift >= 0; shift -= 4 {
		buf = append(buf, digits[char>>shift&0xF])
	}
	return buf
}
