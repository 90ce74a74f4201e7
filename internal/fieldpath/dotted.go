package fieldpath

import (
	"strconv"
	"strings"

	"github.com/strake-dev/strake/internal/selector"
	"github.com/strake-dev/strake/internal/tree"
)

// A Dotted path, such as spec.containers.[name=web].ports.0, can pick list entries.
type Dotted []step

type step struct {
	text string // as written; for a key in brackets, without them

	picks      bool // it is [field=value], or [=value] for a list of scalars
	field      string
	value      string
	pattern    selector.Pattern
	badPattern error
}

// index returns the step as a list index, or -1.
func (s step) index() int {
	if i, err := strconv.Atoi(s.text); err == nil && i >= 0 {
		return i
	}
	return -1
}

// ParseDotted reads the path of a replacement.
func ParseDotted(path string) Dotted { return parse(split(path, ".")) }

// ParseValueAdd reads the path of a ValueAddTransformer, which is a [Dotted] one with slashes.
func ParseValueAdd(path string) Dotted { return parse(split(path, "/")) }

// ParseVar reads the path of a var, which may also write an index as ports[0].
func ParseVar(path string) Dotted {
	var parts []string
	for _, part := range split(path, ".") {
		open := strings.LastIndexByte(part, '[')
		index, closed := strings.CutSuffix(part[open+1:], "]")
		if open >= 0 && closed && (step{text: index}).index() >= 0 {
			parts = append(parts, part[:open], index)
		} else {
			parts = append(parts, part)
		}
	}
	return parse(parts)
}

func parse(parts []string) Dotted {
	var path Dotted
	for i := 0; i < len(parts); i++ {
		text := parts[i]
		for ; strings.HasPrefix(text, "[") && !strings.HasSuffix(text, "]") && i+1 < len(parts); i++ {
			text += "." + parts[i+1]
		}
		s := step{text: strings.TrimSpace(text)}
		if strings.HasPrefix(s.text, "[") {
			inside := strings.TrimSuffix(s.text[1:], "]")
			if s.field, s.value, s.picks = strings.Cut(inside, "="); s.picks {
				s.pattern, s.badPattern = selector.Anywhere(s.value)
			} else {
				s.text = inside
			}
		}
		if s.text != "" {
			path = append(path, s)
		}
	}
	return path
}

// String returns the path for a message.
func (p Dotted) String() string {
	parts := make([]string, len(p))
	for i, s := range p {
		if parts[i] = s.text; !s.picks && strings.Contains(s.text, ".") {
			parts[i] = "[" + s.text + "]"
		}
	}
	return strings.Join(parts, ".")
}

// Get returns the one value that p leads to, or nil. Here [field=value] picks
// the first entry with exactly that value, and - picks the last entry.
func (p Dotted) Get(n *tree.Node) *tree.Node {
	for _, s := range p {
		if !n.IsList() {
			n = n.Get(s.text)
		} else if i := s.pickOne(n.Items); i >= 0 {
			n = n.Items[i]
		} else {
			return nil
		}
	}
	return n
}

func (s step) pickOne(items []*tree.Node) int {
	if s.text == "-" {
		return len(items) - 1
	}
	if i := s.index(); i < len(items) && !s.picks {
		return i
	}
	for i, item := range items {
		if value := s.subject(item); s.picks && value != nil && value.Text() == s.value {
			return i
		}
	}
	return -1
}

// subject returns the part of a list entry that [field=value] looks at.
func (s step) subject(item *tree.Node) *tree.Node {
	if s.field == "" {
		return item
	}
	return item.Get(s.field)
}
