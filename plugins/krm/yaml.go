package krm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// AsYAML returns the list as YAML, laid out as kustomize gives it to functions.
// Scripts that edit it as text rely on the order of its parts, and on long strings not being folded.
func (l *List) AsYAML() ([]byte, error) {
	doc, err := l.Document()
	if err != nil {
		return nil, err
	}
	var text []byte
	for _, key := range []string{"apiVersion", "kind", "metadata", "items", "functionConfig", "results"} {
		switch field := doc.Field(key); {
		case key == "items" && len(l.Items) > 0:
			text, err = l.appendItems(append(text, "items:\n"...))
		case field != nil:
			text, err = appendUnfolded(text, tree.NewMap(doc.Pos, *field))
		}
		if err != nil {
			return nil, err
		}
	}
	return text, nil
}

func (l *List) appendItems(text []byte) ([]byte, error) {
	const batch = 32
	pieces := make([][]byte, len(l.Items))
	err := parallel.Batches(len(pieces), batch, func(i int) (err error) {
		item := l.Items[i]
		pieces[i], err = appendUnfolded(nil, tree.NewList(item.Pos(), item.Root()))
		return item.Explain(err)
	})
	return slices.Concat(slices.Insert(pieces, 0, text)...), err
}

// appendUnfolded is [yamlio.AppendYAML] with each folded string joined into one line again.
func appendUnfolded(buf []byte, n *tree.Node) ([]byte, error) {
	type candidate struct {
		value     *tree.Node
		lineStart int
	}
	var candidates []candidate
	text, err := yamlio.AppendYAMLMarked(make([]byte, 0, 1<<10), n, func(value *tree.Node, lineStart int) {
		if value.Kind == tree.String && strings.Contains(value.Value, " ") && !strings.ContainsAny(value.Value, "\u2028\u2029") {
			candidates = append(candidates, candidate{value, lineStart})
		}
	})
	if err != nil {
		return nil, err
	}
	const foldAfter = 80
	done := 0
	for _, c := range candidates {
		if bytes.IndexByte(text[c.lineStart:], '\n') < foldAfter {
			continue
		}
		alone, _ := yamlio.AppendYAML(nil, c.value) // a string cannot fail
		if alone[0] == '|' {
			continue
		}
		escaped := alone[0] == '"'
		whole, _ := joinLines(nil, alone, escaped, nil)
		var used int
		buf, used = joinLines(append(buf, text[done:c.lineStart]...), text[c.lineStart:], escaped, whole)
		done = c.lineStart + used
	}
	return append(buf, text[done:]...), nil
}

// joinLines appends the lines of text as one, up to but without the line break
// that follows last, or else the final one. It returns how much of text it took.
func joinLines(buf, text []byte, escaped bool, last []byte) (joined []byte, used int) {
	for line := range bytes.Lines(text) {
		part := line[:len(line)-1]
		if used > 0 {
			buf, part = append(buf, ' '), bytes.TrimLeft(part, " ")
			if escaped && bytes.HasPrefix(part, []byte(`\ `)) {
				part = part[1:]
			}
		}
		buf, used = append(buf, part...), used+len(line)
		if last != nil && bytes.HasSuffix(buf, last) {
			break
		}
	}
	return buf, used - 1
}
