package patch

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// JSON is a list of RFC 6902 operations. As in kustomize, replace also creates a
// missing key, and a negative index counts from the end of a list.
type JSON []*tree.Node

// ParseJSON returns the operations in the documents of a patch.
func ParseJSON(docs []*tree.Node) (JSON, error) {
	var operations JSON
	for _, doc := range docs {
		if !doc.IsList() {
			return nil, doc.Expected("a list of JSON patch operations")
		}
		for _, operation := range doc.Items {
			if !operation.IsMap() {
				return nil, operation.Expected("an operation such as {op: add, path: /spec/replicas, value: 3}")
			}
			if value := operation.Get("value"); value != nil {
				operation = operation.With("value", value.MapScalars((*tree.Node).AsOldBool))
			}
			operations = append(operations, operation)
		}
	}
	return operations, nil
}

// Apply returns the object root with the operations applied.
func (operations JSON) Apply(root *tree.Node) (_ *tree.Node, err error) {
	for _, operation := range operations {
		if root, err = apply(root, operation); err != nil {
			return nil, diag.At(operation.Pos, err)
		}
	}
	if !root.IsMap() {
		return nil, root.Expected("a Kubernetes object")
	}
	return root.MapScalars(restyle), nil
}

// restyle forgets how a scalar was written, as kustomize's trip through JSON does.
// It shows only under a later strategic merge patch.
func restyle(n *tree.Node) *tree.Node {
	switch {
	case n.IsBlank():
		return &tree.Node{Kind: tree.Null, Value: "null", Pos: n.Pos}
	case n.Style != tree.Quoted && n.Style != tree.Unquoted:
	case !yamlio.NeedsQuotes(n.Value):
		return tree.NewString(n.Value, n.Pos)
	case n.Style == tree.Unquoted:
		return &tree.Node{Kind: tree.String, Style: tree.Quoted, Value: n.Value, Pos: n.Pos}
	}
	return n
}

func apply(root, operation *tree.Node) (*tree.Node, error) {
	op := operation.Get("op")
	known := []string{"add", "remove", "replace", "move", "copy", "test"}
	if !slices.Contains(known, op.Text()) {
		return nil, diag.Errorf(operation.Locate("op").Pos(), "op must be one of %s", strings.Join(known, ", ")).Suggesting(op.Text(), known)
	}
	path, err := parsePointer(operation, "path")
	if err != nil {
		return nil, err
	}
	value := operation.Get("value")
	if value == nil {
		value = &tree.Node{Kind: tree.Null, Value: "null", Pos: operation.Pos}
	}

	switch op.Text() {
	case "add":
		return path.add(root, value)
	case "replace":
		return path.replace(root, value)
	case "remove":
		return path.remove(root)
	case "test":
		if actual, _ := path.get(root); !tree.Equal(actual, value) && (!value.IsNull() || !path.isMissingKey(root)) {
			return nil, diag.Errorf(operation.Pos, "the test of %s fails", path.written.Value)
		}
		return root, nil
	}
	return transfer(root, operation, path)
}

// transfer moves or copies a value.
func transfer(root, operation *tree.Node, to pointer) (*tree.Node, error) {
	from, err := parsePointer(operation, "from")
	if err != nil {
		return nil, err
	}
	value, err := from.get(root)
	switch {
	case err != nil:
	case operation.Get("op").Text() == "move":
		root, err = from.remove(root)
	case value.Weight() > tree.MaxCopy:
		err = diag.Errorf(operation.Pos, "this would copy more than %d MiB", tree.MaxCopy>>20)
	}
	if err != nil {
		return nil, err
	}
	return to.add(root, value)
}
