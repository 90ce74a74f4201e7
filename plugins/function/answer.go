package function

import (
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

// parseAnswer reads a ResourceList, or the plain documents that many generators
// print. It returns nil if there are none. All of it is set at pos, the
// configuration: that is the file to edit, and the output itself may hold secrets.
func parseAnswer(output string, pos diag.Pos) (*krm.List, error) {
	file, err := yamlio.Decode(&diag.File{Text: output})
	if err != nil {
		return nil, err
	}
	docs, ok := parseInPieces(file.Text, pos)
	if !ok {
		if docs, err = yamlio.ParseInline(tree.NewString(file.Text, pos)); err != nil {
			return nil, unreadable(file)
		}
	}
	if len(docs) == 0 {
		return nil, nil
	}

	answer := &krm.List{}
	for _, doc := range docs {
		if !doc.IsMap() {
			return nil, diag.Errorf(pos, "the function printed %s, not objects", doc.Kind).WithHint("%s", logHint)
		}
		if doc.Get("kind").Text() != "ResourceList" {
			answer.Items = append(answer.Items, resource.Unchecked(doc))
			continue
		}
		list, err := krm.FromDocument(doc)
		if err != nil {
			return nil, inOutput(err)
		}
		answer.Items, answer.Results = append(answer.Items, list.Items...), append(answer.Results, list.Results...)
	}
	return answer, nil
}

const logHint = "a function must log to standard error, and print only YAML on standard output"

// unreadable parses faulty output again, for the line of the fault.
func unreadable(output *diag.File) error {
	_, err := yamlio.Parse(output)
	d := diag.From(err)[0]
	return diag.Errorf(diag.Pos{}, "line %d of the function's output: %s", d.Pos.Line, d.Message).WithHint("%s", logHint)
}

func inOutput(err error) error {
	return diag.Amend(err, func(d *diag.Diagnostic) { d.Message = "in the function's output: " + d.Message })
}

// parseInPieces parses the items of a large ResourceList on all cores, which
// one document otherwise cannot use. It gives up on any layout but the usual
// one, and where a piece cannot stand alone, as when an alias reaches into another.
func parseInPieces(text string, pos diag.Pos) (docs []*tree.Node, ok bool) {
	const pieceSize = 16 << 10
	head, body, found := strings.Cut(text, "\nitems:\n")
	if !found || len(body) < 2*pieceSize || !strings.HasPrefix(body, "- ") {
		return nil, false
	}
	pieces := []string{""} // the first is for all but the items
	start, end := 0, 0
	for line := range strings.Lines(body) {
		if strings.HasPrefix(line, "- ") {
			if end-start >= pieceSize {
				pieces, start = append(pieces, body[start:end]), end
			}
		} else if line[0] != ' ' && line[0] != '\n' && line[0] != '#' {
			break
		}
		end += len(line)
	}
	pieces = append(pieces, body[start:end])
	pieces[0] = head + "\nitems: []\n" + body[end:]

	parsed := make([]*tree.Node, len(pieces))
	err := parallel.For(len(pieces), func(i int) error {
		docs, err := yamlio.ParseInline(tree.NewString(pieces[i], pos))
		if len(docs) == 1 {
			parsed[i] = docs[0]
		}
		return err
	})
	if err != nil || parsed[0].Get("kind").Text() != "ResourceList" || !parsed[0].Get("items").IsList() {
		return nil, false
	}
	var items []*tree.Node
	for _, piece := range parsed[1:] {
		if !piece.IsList() {
			return nil, false
		}
		items = append(items, piece.Items...)
	}
	return []*tree.Node{parsed[0].With("items", tree.NewList(pos, items...))}, true
}
