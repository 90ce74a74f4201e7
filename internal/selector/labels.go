package selector

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
)

// Requirements are a label selector in kubectl's syntax, such as `tier in (web,db),!canary`.
type Requirements []requirement

type requirement struct {
	key      string
	operator operator
	values   []string
}

type operator uint8

const (
	exists operator = iota
	missing
	in
	notIn
	greater
	less
)

const symbols, blanks = "=!(),<>", " \t\r\n"

// ParseRequirements reads a label or annotation selector.
func ParseRequirements(text string) (Requirements, error) {
	var all Requirements
	s := scanner{text}
	for s.skipBlanks(); s.rest != ""; {
		r, ok := s.requirement()
		if !ok || s.rest != "" && (!s.take(",") || s.rest == "") {
			return nil, fmt.Errorf("%q is not a selector such as `app=web,tier in (a,b),!canary`", text)
		}
		all = append(all, r)
	}
	return all, nil
}

type scanner struct{ rest string }

func (s *scanner) skipBlanks() { s.rest = strings.TrimLeft(s.rest, blanks) }

func (s *scanner) take(symbol string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, symbol)
	s.skipBlanks()
	return found
}

func (s *scanner) word() string {
	end := strings.IndexAny(s.rest, symbols+blanks)
	if end < 0 {
		end = len(s.rest)
	}
	word := s.rest[:end]
	s.take(word)
	return word
}

func (s *scanner) requirement() (r requirement, ok bool) {
	if s.take("!") {
		r.operator = missing
	}
	if r.key = s.word(); !isKey(r.key) {
		return r, false
	}
	switch {
	case r.operator == missing || s.rest == "" || s.rest[0] == ',':
		return r, true
	case s.take("=="), s.take("="):
		r.operator = in
	case s.take("!="):
		r.operator = notIn
	case s.take(">"):
		r.operator = greater
	case s.take("<"):
		r.operator = less
	default:
		return s.set(r)
	}
	r.values = []string{s.word()}
	if r.operator == greater || r.operator == less {
		_, err := strconv.ParseInt(r.values[0], 10, 64)
		return r, err == nil
	}
	return r, !strings.ContainsAny(r.values[0], `*"'`) // these would match nothing, in silence
}

func (s *scanner) set(r requirement) (_ requirement, ok bool) {
	if r.operator, ok = map[string]operator{"in": in, "notin": notIn}[s.word()]; !ok || !s.take("(") {
		return r, false
	}
	for more := true; more; more = s.take(",") {
		r.values = append(r.values, s.word())
	}
	return r, s.take(")")
}

func isKey(key string) bool {
	return key != "" && !strings.ContainsFunc(key, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '-' || r > '9') && r != '_'
	})
}

// Match reports whether a map of labels or annotations, which may be nil, meets every requirement.
func (all Requirements) Match(pairs *tree.Node) bool {
	for _, r := range all {
		if !r.match(pairs.Get(r.key)) {
			return false
		}
	}
	return true
}

func (r requirement) match(value *tree.Node) bool {
	switch {
	case value == nil:
		return r.operator == missing || r.operator == notIn
	case r.operator == in || r.operator == notIn:
		return slices.Contains(r.values, value.Text()) == (r.operator == in)
	case r.operator == greater || r.operator == less:
		actual, err := strconv.ParseInt(value.Text(), 10, 64)
		bound, _ := strconv.ParseInt(r.values[0], 10, 64)
		return err == nil && actual != bound && actual > bound == (r.operator == greater)
	}
	return r.operator == exists
}

// pairs returns the requirements that an index can answer.
func (all Requirements) pairs() []resmap.Pair {
	var pairs []resmap.Pair
	for _, r := range all {
		if r.operator == in {
			pairs = append(pairs, resmap.Pair{Key: r.key, Values: r.values})
		}
	}
	return pairs
}
