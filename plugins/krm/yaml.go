package krm

import (
	"slices"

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
			text, err = yamlio.AppendUnfolded(text, tree.NewMap(doc.Pos, *field))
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
		pieces[i], err = yamlio.AppendUnfolded(nil, tree.NewList(item.Pos(), item.Root()))
		return item.Explain(err)
	})
	return slices.Concat(slices.Insert(pieces, 0, text)...), err
}
