// Package yamledit changes the text of a YAML file no more than a change to its values requires.
//
// The caller edits the tree, and [Rewrite] finds each node's old text by its
// position. The result is parsed again, and refused unless it holds the new values.
package yamledit

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// Rewrite returns the text of file, which is UTF-8, with the map root as its first document.
//
// A node or field that has the position of an old one takes its place and its
// comments, in whichever list or under whichever key. New top-level fields go
// last, in the given order, but apiVersion and kind go first.
func Rewrite(file *diag.File, root *tree.Node, order ...string) (string, error) {
	text := file.Text
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n" // this may change a block of text at the end, which is then rewritten like any other
	}
	docs, err := yamlio.ParseString(file.Name, text)
	if err != nil {
		return "", err
	}
	w := newWriter(text, order)
	if len(docs) == 0 {
		docs = []*tree.Node{nil}
		text = strings.Join(w.block(&block{below: w.lines}, root, 0), "")
	} else if text, err = w.document(file, text, docs[0], root); err != nil {
		return "", err
	}

	docs[0] = root
	got, err := yamlio.ParseString(file.Name, text)
	if err != nil || !slices.EqualFunc(got, docs, tree.Equal) {
		return "", refusal(file, w.firstChange)
	}
	return text, nil
}

func refusal(file *diag.File, line int) error {
	return diag.Errorf(diag.Pos{File: file, Line: int32(max(line, 1)), Column: 1}, "this part of the file is written in a way that cannot be edited safely").
		WithHint("make the change by hand")
}

func (w *writer) document(file *diag.File, text string, old, root *tree.Node) (string, error) {
	if json.Valid([]byte(text)) {
		return w.json(root), nil
	}
	for i, line := range w.lines {
		// The parser would count more lines than there are.
		if strings.ContainsAny(strings.TrimRight(line, "\r\n"), "\r\u0085\u2028\u2029") || strings.HasSuffix(line, "\r\r\n") {
			return "", refusal(file, i+1)
		}
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil || doc.Content[0].Kind != yaml.MappingNode {
		return "", refusal(file, 1)
	}
	node := doc.Content[0]
	end := node.Line
	for end < len(w.lines) && !isDocumentMarker(w.lines[end]) {
		end++
	}
	if b := w.layOut(node, old, w.lines[:end], 0); b != nil {
		return strings.Join(append(w.block(b, root, b.indent), w.lines[end:]...), ""), nil
	}
	before, own := w.lines[:node.Line-1], w.lines[node.Line-1:end]
	return strings.Join(slices.Concat(before, w.commentLines(commentsIn(own, &doc), 0), w.block(&block{}, root, 0), w.lines[end:]), ""), nil
}

func isDocumentMarker(line string) bool {
	return (strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")) && strings.ContainsAny(line[3:4], " \t\r\n#")
}

// json keeps a JSON file JSON, indented as its second line is.
func (w *writer) json(root *tree.Node) string {
	text := flow(root, true)
	if len(w.lines) > 1 {
		var indented bytes.Buffer
		indent := w.lines[1][:len(w.lines[1])-len(strings.TrimLeft(w.lines[1], " \t"))]
		_ = json.Indent(&indented, []byte(text), "", indent) // Rewrite checks the result
		text = indented.String()
	}
	return strings.ReplaceAll(text+"\n", "\n", w.newline)
}
