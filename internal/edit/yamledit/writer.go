package yamledit

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/strake-dev/strake/internal/tree"
)

// A writer makes the lines of a new tree out of those of the old one.
type writer struct {
	lines   []string
	newline string
	order   []string

	listIndent int // how far the file's first list is indented under its key
	firstList  int

	items   map[place]*entry
	maps    map[place]*block
	kept    map[place]bool      // the nodes of the new tree
	changed map[*yaml.Node]bool // anchors whose aliases must now be spelled out

	firstChange int
}

func newWriter(text string, order []string) *writer {
	w := &writer{
		lines: slices.Collect(strings.Lines(text)), newline: "\n", order: order, firstList: math.MaxInt,
		items: map[place]*entry{}, maps: map[place]*block{}, changed: map[*yaml.Node]bool{},
	}
	if len(w.lines) > 0 && strings.HasSuffix(w.lines[0], "\r\n") {
		w.newline = "\r\n"
	}
	return w
}

// block writes a map or list at indent. If it is new, b is empty.
func (w *writer) block(b *block, value *tree.Node, indent int) []string {
	if w.kept == nil {
		w.kept = map[place]bool{}
		w.keep(value)
	}
	if value.IsList() {
		return w.list(b, value, indent)
	}
	return w.mapping(b, value, indent)
}

func (w *writer) keep(n *tree.Node) {
	w.kept[placeOf(n.Pos)] = true
	for _, item := range n.Items {
		w.keep(item)
	}
	for _, field := range n.Fields {
		w.keep(field.Value)
	}
}

func (w *writer) list(b *block, value *tree.Node, indent int) (lines []string) {
	// An alias has its anchor's position, so a list looks among its own items first.
	own := map[place][]int{}
	for i, e := range b.entries {
		own[placeOf(e.value.Pos)] = append(own[placeOf(e.value.Pos)], i)
	}
	olds, stays := make([]*entry, len(value.Items)), map[*entry]int{}
	for i, item := range value.Items {
		at := placeOf(item.Pos)
		if olds[i] = w.items[at]; len(own[at]) > 0 {
			olds[i], stays[b.entries[own[at][0]]] = b.entries[own[at][0]], own[at][0]+1
			own[at] = own[at][1:]
		}
	}
	rest := b.entries
	dropUpTo := func(count int) {
		for ; len(b.entries)-len(rest) < count; rest = rest[1:] {
			if stays[rest[0]] == 0 {
				lines = append(lines, w.remains(rest[0], indent)...)
			}
		}
	}
	for i, item := range value.Items {
		dropUpTo(stays[olds[i]])
		lines = append(lines, w.entry(olds[i], nil, item, indent)...)
	}
	dropUpTo(len(b.entries))
	return append(lines, shift(b.below, indent-b.indent)...)
}

func (w *writer) mapping(b *block, value *tree.Node, indent int) (lines []string) {
	renamed := map[place]*tree.Field{}
	for i, field := range value.Fields {
		if b.value.Field(field.Key) == nil && field.Pos.IsValid() {
			renamed[placeOf(field.Pos)] = &value.Fields[i]
		}
	}
	written, inherits := map[string]bool{}, false
	for _, e := range b.entries {
		field := cmp.Or(value.Field(e.key.Value), renamed[place{int32(e.key.Line), int32(e.key.Column)}])
		switch {
		case e.isMerge() && !w.isStale(e.node) && !slices.ContainsFunc(b.value.Keys(), func(key string) bool { return value.Get(key) == nil }):
			lines, inherits = append(lines, shift(slices.Concat(e.above, e.lines), indent-e.indent)...), true
		case field == nil:
			lines = append(lines, w.remains(e, indent)...)
		default:
			lines = append(lines, w.entry(e, &field.Key, field.Value, indent)...)
			written[field.Key] = true
		}
	}

	below := shift(b.below, indent-b.indent)
	comments := len(below)
	for comments > 0 && isBlank(below[comments-1]) {
		comments--
	}
	lines = append(lines, below[:comments]...)
	top := len(lines)
	if len(b.entries) > 0 {
		top = len(b.entries[0].above)
		for top > 0 && isComment(lines[top-1]) && slices.ContainsFunc(lines[:top], isBlank) {
			top-- // a comment that is set apart from the file's heading is about the first field
		}
	}
	for _, field := range inWrittenOrder(value.Fields, w.order) {
		if written[field.Key] || inherits && tree.Equal(field.Value, b.value.Get(field.Key)) {
			continue
		}
		fresh := w.entry(nil, &field.Key, field.Value, indent)
		if indent == 0 && (field.Key == "apiVersion" || field.Key == "kind") {
			lines, top = slices.Insert(lines, top, fresh...), top+len(fresh)
		} else {
			lines = append(lines, fresh...)
		}
	}
	return append(lines, below[comments:]...)
}

// entry writes a field, or an item if key is nil, in the place of e, which may be nil.
func (w *writer) entry(e *entry, key *string, value *tree.Node, indent int) []string {
	if e == nil {
		return w.fresh(&entry{node: &yaml.Node{}}, key, value, indent)
	}
	by := indent - e.indent
	above := slices.Clip(shift(e.above, by))
	sameKey := key == nil || *key == e.key.Value
	if sameKey && tree.Equal(e.value, value) && !w.isStale(e.node) {
		return append(above, shift(e.lines, by)...)
	}
	w.firstChange = cmp.Or(w.firstChange, e.line)
	if e.inner == nil || e.value.Kind != value.Kind || value.IsEmpty() {
		if w.markChanged(e.node); e.inner != nil {
			above = append(above, w.remainsOf(e.inner, indent)...)
		}
		return slices.Concat(above, w.fresh(e, key, value, indent), outdent(e.tail(), indent))
	}

	if e.node.Anchor != "" {
		w.changed[e.node] = true
	}
	inner := w.block(e.inner, value, e.inner.indent+by)
	if e.header == nil {
		return append(above, withDash(inner, indent)...)
	}
	header := slices.Clone(shift(e.header, by))
	if !sameKey {
		header[0] = strings.Replace(header[0], e.key.Value, *key, 1)
	}
	return slices.Concat(above, header, inner)
}

// withDash turns the lines of a block into an item.
func withDash(lines []string, indent int) []string {
	first := slices.IndexFunc(lines, func(line string) bool { return !isBlank(line) && !isComment(line) })
	lines[first] = lines[first][:indent] + "-" + lines[first][indent+1:]
	return lines
}

// remains returns the comments that have a line to themselves in and above an entry that has gone.
func (w *writer) remains(e *entry, indent int) (lines []string) {
	w.firstChange = cmp.Or(w.firstChange, e.line)
	w.markChanged(e.node)
	if e.key == nil && w.hasMoved(e) {
		return nil
	}
	if slices.ContainsFunc(e.above, func(line string) bool { return !isBlank(line) }) {
		lines = slices.Clone(e.above)
	}
	if e.inner != nil && (e.value.IsList() || !w.hasMoved(e)) {
		lines = append(lines, w.remainsOf(e.inner, indent)...)
	}
	return outdent(append(lines, e.tail()...), indent)
}

func (w *writer) remainsOf(b *block, indent int) (lines []string) {
	for _, e := range b.entries {
		lines = append(lines, w.remains(e, indent)...)
	}
	return append(lines, outdent(b.below, indent)...)
}

func (w *writer) hasMoved(e *entry) bool {
	return e.value != nil && e.node.Kind != yaml.AliasNode && w.kept[placeOf(e.value.Pos)]
}

func (w *writer) markChanged(node *yaml.Node) {
	walk(node, func(n *yaml.Node) {
		if n.Anchor != "" {
			w.changed[n] = true
		}
	})
}

func (w *writer) isStale(node *yaml.Node) (stale bool) {
	if len(w.changed) > 0 {
		walk(node, func(n *yaml.Node) { stale = stale || w.changed[n.Alias] })
	}
	return stale
}
