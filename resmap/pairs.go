package resmap

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
)

// loadPairs returns a generator's keys and values, sorted.
func loadPairs(load Loader, args kustomization.ConfigMapArgs, secret bool) ([]tree.Field, error) {
	var pairs []tree.Field
	for i, name := range append(args.Envs[:len(args.Envs):len(args.Envs)], args.Env) {
		at := args.At("envs").Index(i)
		if i == len(args.Envs) {
			if at = args.At("env"); name == "" {
				break
			}
		}
		file, err := load(name)
		if err == nil {
			pairs, err = appendEnvFile(pairs, &diag.File{Name: file.Name, Text: file.Text, Sensitive: secret})
		}
		if err != nil {
			return nil, diag.At(at.Pos(), err)
		}
	}
	for i, literal := range args.Literals {
		at := args.At("literals").Index(i)
		key, value, found := strings.Cut(literal, "=")
		if !found || key == "" {
			return nil, diag.Errorf(at.Pos(), "a literal must be KEY=VALUE")
		}
		pairs = append(pairs, tree.NewField(key, generatedValue(unquoted(value), at.Pos())))
	}
	for i, source := range args.Files {
		pair, err := loadFilePair(load, source, args.At("files").Index(i).Pos())
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, pair)
	}

	tree.SortFields(pairs)
	for i := 1; i < len(pairs); i++ {
		if pairs[i].Key == pairs[i-1].Key {
			return nil, diag.Errorf(pairs[i].Pos, "the key %q is set twice in %q", pairs[i].Key, args.Name).
				WithNote("it is first set at %s", pairs[i-1].Pos)
		}
	}
	return pairs, nil
}

func generatedValue(text string, pos diag.Pos) *tree.Node {
	return &tree.Node{Kind: tree.String, Style: tree.Unquoted, Value: text, Pos: pos}
}

func unquoted(value string) string {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		return value[1:last]
	}
	return value
}

// loadFilePair embeds a file, named as PATH or KEY=PATH, byte for byte.
func loadFilePair(load Loader, source string, pos diag.Pos) (tree.Field, error) {
	key, name, found := strings.Cut(source, "=")
	if !found {
		key, name = path.Base(source), source
	}
	if key == "" || name == "" || strings.Contains(name, "=") {
		return tree.Field{}, diag.Errorf(pos, "a file must be PATH or KEY=PATH, with no other = sign")
	}
	file, err := load(name)
	if err != nil {
		return tree.Field{}, diag.At(pos, err)
	}
	return tree.NewField(key, generatedValue(file.Text, pos)), nil
}

// appendEnvFile reads KEY=VALUE lines. Quotes are part of a value.
func appendEnvFile(pairs []tree.Field, file *diag.File) ([]tree.Field, error) {
	file, err := yamlio.Decode(file)
	if err != nil {
		return nil, err
	}
	pos := diag.Pos{File: file}
	for line := range strings.Lines(file.Text) {
		content := strings.TrimLeftFunc(line, unicode.IsSpace)
		pos.Line++
		pos.Column = int32(len(line) - len(content) + 1)
		if !utf8.ValidString(line) {
			return nil, diag.Errorf(pos, "this line is not valid UTF-8").WithHint("save the file as UTF-8")
		}
		key, value, _ := strings.Cut(strings.TrimSuffix(strings.TrimSuffix(content, "\n"), "\r"), "=")
		if key != "" && key[0] != '#' {
			pairs = append(pairs, tree.NewField(key, generatedValue(value, pos)))
		}
	}
	return pairs, nil
}
