package resmap

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// defaultSecretType is told from an explicit Opaque by its address, so that a
// merge which names no type keeps the one that the Secret had.
var defaultSecretType = tree.NewString("Opaque", diag.Pos{})

// FromConfigMapArgs generates ConfigMaps. The options, which may be nil, apply to all of them.
func FromConfigMapArgs(load Loader, options *kustomization.GeneratorOptions, args ...kustomization.ConfigMapArgs) (*ResMap, error) {
	return generateAll(args, func(a kustomization.ConfigMapArgs) (*resource.Resource, error) {
		root, pairs, err := generate("ConfigMap", load, a)
		if err != nil {
			return nil, err
		}
		var text, binary []tree.Field
		for _, pair := range pairs {
			if utf8.ValidString(pair.Value.Value) {
				text = append(text, pair)
			} else {
				binary = append(binary, tree.Field{Key: pair.Key, Value: encodeValue("", pair.Value), Pos: pair.Pos})
			}
		}
		if text != nil {
			root = root.With("data", tree.NewMap(a.Pos(), text...))
		}
		if binary != nil {
			root = root.With("binaryData", tree.NewMap(a.Pos(), binary...))
		}
		return withOptions(root, a, options), nil
	})
}

// FromSecretArgs generates Secrets. The options, which may be nil, apply to all of them.
func FromSecretArgs(load Loader, options *kustomization.GeneratorOptions, args ...kustomization.SecretArgs) (*ResMap, error) {
	return generateAll(args, func(a kustomization.SecretArgs) (*resource.Resource, error) {
		root, pairs, err := generate("Secret", load, a.ConfigMapArgs)
		if err != nil {
			return nil, diag.Amend(err, func(d *diag.Diagnostic) { d.Sensitive = true })
		}
		kind := defaultSecretType
		if a.Type != "" {
			kind = a.At("type").String(a.Type)
		}
		root = root.WithField(tree.Field{Key: "type", Value: kind, Pos: a.Pos()})
		root = root.With("data", tree.NewMap(a.Pos(), pairs...).MapChildren(encodeValue))
		return withOptions(root, a.ConfigMapArgs, options), nil
	})
}

func generateAll[Args any](args []Args, one func(Args) (*resource.Resource, error)) (*ResMap, error) {
	m := &ResMap{}
	for _, a := range args {
		r, err := one(a)
		if err == nil {
			err = m.Append(r)
		}
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

// generate returns an object without data, and the pairs to put in it.
func generate(kind string, load Loader, args kustomization.ConfigMapArgs) (*tree.Node, []tree.Field, error) {
	pos := args.Pos()
	if args.Name == "" {
		return nil, nil, diag.Errorf(pos, "a generated %s needs a name", kind)
	}
	metadata := tree.NewMap(pos, tree.NewField("name", args.At("name").String(args.Name)))
	if args.Namespace != "" {
		metadata = metadata.With("namespace", args.At("namespace").String(args.Namespace))
	}
	pairs, err := loadPairs(load, args, kind == "Secret")
	return tree.NewMap(pos,
		tree.NewField("apiVersion", tree.NewString("v1", pos)),
		tree.NewField("kind", tree.NewString(kind, pos)),
		tree.NewField("metadata", metadata)), pairs, err
}

func withOptions(root *tree.Node, args kustomization.ConfigMapArgs, shared *kustomization.GeneratorOptions) *resource.Resource {
	hashed := true
	for _, options := range []*kustomization.GeneratorOptions{shared, args.Options} {
		if options == nil {
			continue
		}
		for key, pairs := range map[string]map[string]string{"labels": options.Labels, "annotations": options.Annotations} {
			if len(pairs) > 0 {
				root = root.WithAt(root.At("metadata", key).Overlay(options.At(key).Strings(pairs).MapChildren(quoted)), "metadata", key)
			}
		}
		if options.Immutable {
			root = root.With("immutable", options.At("immutable").String("true").As(tree.Bool))
		}
		hashed = hashed && !options.DisableNameSuffixHash
	}
	return resource.Unchecked(root).WithMeta(func(m *resource.Meta) {
		m.Behavior, m.NeedsHash = cmp.Or(args.Behavior, resource.Create), hashed
	})
}

func quoted(_ string, value *tree.Node) *tree.Node {
	return &tree.Node{Kind: tree.String, Style: tree.Quoted, Value: value.Value, Pos: value.Pos}
}

// encodeValue returns a value in base64. A long one is wrapped, and the line
// breaks count toward the name's hash.
func encodeValue(_ string, value *tree.Node) *tree.Node {
	const width = 70
	encoded := base64.StdEncoding.AppendEncode(nil, []byte(value.Value))
	if len(encoded) < width {
		return tree.NewString(string(encoded), value.Pos)
	}
	var wrapped strings.Builder
	wrapped.Grow(len(encoded) + len(encoded)/width + 1)
	for line := range slices.Chunk(encoded, width) {
		wrapped.Write(line)
		wrapped.WriteByte('\n')
	}
	return tree.NewString(wrapped.String(), value.Pos)
}
