package transformers

import (
	"context"
	"crypto/sha256"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// Hash ends the names of generated resources in a hash of their content, so
// that a change of content restarts the pods that use them.
type Hash struct{}

// Transform implements [resmap.Transformer].
func (Hash) Transform(_ context.Context, m *resmap.ResMap, _ *diag.Log) error {
	return m.Update(func(r *resource.Resource) (*resource.Resource, error) {
		if !r.Meta().NeedsHash {
			return r, nil
		}
		hashed := hashedContent(r)
		content, err := yamlio.AppendJSON(make([]byte, 0, hashed.Weight()*9/8), hashed)
		if err != nil {
			return nil, err
		}
		// Hex digits, with those that could spell a word or a number swapped for consonants.
		const digits, length = "gh2k456789mbcdtf", 10
		name := []byte(r.Name() + "-")
		sum := sha256.Sum256(content)
		for _, b := range sum[:length/2] {
			name = append(name, digits[b>>4], digits[b&0xF])
		}
		return r.Remembered().WithString(string(name), r.Root().At("metadata", "name").Pos, "metadata", "name"), nil
	})
}

func hashedContent(r *resource.Resource) *tree.Node {
	root := r.Root()
	always, ifMap := []string{"kind", "data"}, "binaryData"
	if r.Kind() == "Secret" {
		always, ifMap = append(always, "type"), "stringData"
	} else if r.Kind() != "ConfigMap" {
		return root
	}

	blank := tree.NewString("", root.Pos)
	fields := []tree.Field{tree.NewField("name", blank)} // kustomize means to hash the name, but never finds it
	for _, key := range always {
		value := root.Get(key)
		if value == nil {
			value = blank
		} else if value.IsScalar() {
			value = tree.NewString(value.Value, value.Pos)
		}
		fields = append(fields, tree.NewField(key, value))
	}
	if value := root.Get(ifMap); value.IsMap() {
		fields = append(fields, tree.NewField(ifMap, value))
	}
	return tree.NewMap(root.Pos, fields...)
}
