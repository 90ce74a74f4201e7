package image

import (
	"regexp"
	"slices"
	"strings"

	"github.com/strake-dev/strake/internal/selector"
)

// A Matcher finds which of many names match a reference. A name is a regular
// expression, which a tag and a digest may follow.
type Matcher struct {
	names []string

	// Plain names are indexed by what follows their last dot, since a dot matches anything.
	byTail      map[string][]int
	tailLengths []int

	patterns []pattern
}

type pattern struct {
	index    int
	compiled *regexp.Regexp
}

// NewMatcher returns a matcher for names. One that is no regular expression matches nothing.
func NewMatcher(names []string) *Matcher {
	m := &Matcher{names: names, byTail: map[string][]int{}}
	for i, name := range names {
		if selector.IsPlain(name) {
			tail := name[strings.LastIndexByte(name, '.')+1:]
			m.byTail[tail] = append(m.byTail[tail], i)
			if !slices.Contains(m.tailLengths, len(tail)) {
				m.tailLengths = append(m.tailLengths, len(tail))
			}
		} else if compiled, err := regexp.Compile("^" + name + `(:[\w.{}-]*)?(@[[:alnum:]]+([.+_-][[:alnum:]]+)*:[\w.{}-]*)?$`); err == nil {
			m.patterns = append(m.patterns, pattern{i, compiled})
		}
	}
	return m
}

// Next returns the lowest index, from start on, of a name that matches reference, or -1.
func (m *Matcher) Next(reference string, start int) int {
	best := len(m.names)
	for end := range len(reference) + 1 {
		if end < len(reference) && reference[end] != ':' && reference[end] != '@' || !isVersion(reference[end:]) {
			continue
		}
		for _, length := range m.tailLengths {
			for _, i := range m.byTail[reference[max(0, end-length):end]] {
				if i >= start && i < best && selector.MatchPlain(m.names[i], reference[:end]) {
					best = i
				}
			}
		}
	}
	for _, p := range m.patterns {
		if p.index >= start && p.index < best && p.compiled.MatchString(reference) {
			best = p.index
		}
	}
	if best == len(m.names) {
		return -1
	}
	return best
}

// isVersion reports whether text is [:TAG][@ALGORITHM:HASH], in which a {placeholder} may stand.
func isVersion(text string) bool {
	tag, digest, hasDigest := strings.Cut(text, "@")
	if !consistsOf(strings.TrimPrefix(tag, ":"), "_.{}-") {
		return false
	}
	if !hasDigest {
		return true
	}
	algorithm, hash, found := strings.Cut(digest, ":")
	separated := true // a separator needs a letter or digit on each side
	for i := range len(algorithm) {
		isSeparator := !consistsOf(algorithm[i:i+1], "")
		if isSeparator && separated {
			return false
		}
		separated = isSeparator
	}
	return found && !separated && consistsOf(algorithm, ".+_-") && consistsOf(hash, "_.{}-")
}

// consistsOf reports whether text has only ASCII letters, digits and the given punctuation.
func consistsOf(text, punctuation string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(punctuation, r)
	})
}
