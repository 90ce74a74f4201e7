package check

import (
	"strconv"
	"strings"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// ParseAsKubectl returns the objects in a plain file as kubectl would send them.
// It reads YAML 1.1, in which an unquoted yes, no, on or off is a boolean, even as a key.
// The objects may lack a kind or a name.
func ParseAsKubectl(file *diag.File) ([]*resource.Resource, error) {
	docs, err := yamlio.Parse(file)
	if err != nil {
		return nil, err
	}
	const batchSize = 256
	keys := &keySpeller{}
	_ = parallel.Batches(len(docs), batchSize, func(i int) error { // nothing fails
		docs[i] = withOldBooleans(docs[i], keys)
		return nil
	})
	return resource.FromDocumentsUnchecked(docs)
}

func withOldBooleans(n *tree.Node, keys *keySpeller) *tree.Node {
	if n.IsScalar() {
		return n.AsOldBool()
	}
	n = n.MapChildren(func(_ string, child *tree.Node) *tree.Node { return withOldBooleans(child, keys) })
	for _, field := range n.Fields {
		if value, isWord := tree.OldBool(field.Key); isWord && keys.isUnquoted(field) {
			n = n.Without(field.Key).WithField(tree.Field{Key: strconv.FormatBool(value), Value: field.Value, Pos: field.Pos})
		}
	}
	return n
}

// A keySpeller looks in one file's text for how a key was written, which a tree does not keep.
type keySpeller struct {
	once  sync.Once
	lines []string
}

func (k *keySpeller) isUnquoted(field tree.Field) bool {
	k.once.Do(func() { k.lines = strings.Split(field.Pos.File.Text, "\n") })
	if field.Pos.Line < 1 || int(field.Pos.Line) > len(k.lines) {
		return false
	}
	column := int32(1)
	line := k.lines[field.Pos.Line-1]
	for offset := range line {
		if column++; column > field.Pos.Column {
			return strings.HasPrefix(line[offset:], field.Key)
		}
	}
	return false
}
