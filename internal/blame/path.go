package blame

import (
	"slices"
	"strconv"
	"strings"

	"github.com/strake-dev/strake/internal/sensitive"
	"github.com/strake-dev/strake/internal/tree"
)

// A path leads to one value in one tree.
type path []step

// A step is a map's key, or a list's index. An index of -1 is an entry that is not there.
type step struct {
	key     string
	index   int
	isEntry bool
}

func (s step) in(n *tree.Node) *tree.Node {
	if !s.isEntry {
		return n.Get(s.key)
	}
	if s.index < 0 || s.index >= len(n.Entries()) {
		return nil
	}
	return n.Items[s.index]
}

func (p path) get(n *tree.Node) *tree.Node {
	for _, s := range p {
		n = s.in(n)
	}
	return n
}

func (p path) mask(n *tree.Node, m *sensitive.Mask) *sensitive.Mask {
	for _, s := range p {
		m, n = m.Seeing(n).In(s.key), s.in(n)
	}
	return m
}

func resolve(root *tree.Node, text string) (p path, found bool) {
	p, rest := descend(root, text)
	return p, rest == ""
}

// descend follows as much as it can of a path that diff or a message has printed, or that a replacement would take.
func descend(n *tree.Node, text string) (p path, rest string) {
	for text != "" {
		s, rest, found := longestStep(n, strings.TrimPrefix(text, "."))
		if !found {
			break
		}
		p, n, text = append(p, s), s.in(n), rest
	}
	return p, text
}

// longestStep lets a key with dots do without brackets.
func longestStep(n *tree.Node, text string) (s step, rest string, found bool) {
	for end := len(text); end > 0; end-- {
		if end < len(text) && text[end] != '.' && text[end] != '[' {
			continue
		}
		name := text[:end]
		if s, found = stepNamed(n, name); !found && end > 1 && name[0] == '[' && name[end-1] == ']' {
			s, found = stepNamed(n, name[1:end-1])
		}
		if found {
			return s, text[end:], true
		}
	}
	return step{}, text, false
}

func stepNamed(n *tree.Node, name string) (s step, found bool) {
	s = step{key: name}
	if n.IsList() {
		index, err := strconv.Atoi(name)
		if err != nil {
			index = slices.IndexFunc(n.Items, func(entry *tree.Node) bool { return selects(name, entry) })
		}
		s = step{index: index, isEntry: true}
	}
	return s, s.in(n) != nil
}

// selects takes key=value, or several of those with commas. In a later one, a key that is left out has its default.
func selects(selector string, entry *tree.Node) bool {
	for i, condition := range strings.Split(selector, ",") {
		key, value, isPair := strings.Cut(condition, "=")
		if written := entry.Get(key); !isPair || written == nil && i == 0 || written != nil && written.Text() != value {
			return false
		}
	}
	return true
}

// back returns the path in before of what p leads to in after.
func (p path) back(after, before *tree.Node) path {
	earlier := slices.Clone(p)
	for i, s := range p {
		if s.isEntry && after != before {
			earlier[i].index = formerIndex(after.Entries(), before.Entries(), s.index)
		}
		after, before = s.in(after), earlier[i].in(before)
	}
	return earlier
}

// formerIndex finds where an entry was before a step, which may have edited it, or moved it, or both.
func formerIndex(after, before []*tree.Node, index int) int {
	if index < 0 || index >= len(after) {
		return -1
	}
	entry := after[index]
	name := entry.Get("name").Text()
	for _, same := range []func(*tree.Node) bool{
		func(old *tree.Node) bool { return old == entry },
		func(old *tree.Node) bool { return old.Pos == entry.Pos }, // an edited map keeps its position
		func(old *tree.Node) bool { return name != "" && old.Get("name").Text() == name },
		func(old *tree.Node) bool { return tree.Equal(old, entry) },
	} {
		if index < len(before) && same(before[index]) {
			return index
		}
		if i := slices.IndexFunc(before, same); i >= 0 {
			return i
		}
	}
	if len(before) == len(after) && !slices.Contains(after, before[index]) {
		return index // it took the other's place
	}
	return -1
}
