// Package yamlio reads YAML and JSON into trees, and prints trees as kustomize does.
//
// Parsing is the library's work; this package spreads it over the cores and
// turns its nodes into ours. Printing is our own, since no library writes
// kustomize's bytes without a detour through JSON.
package yamlio

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/tree"
)

const (
	// MaxDepth is how deeply maps and lists may nest.
	MaxDepth = 1000

	// MaxDocuments is how many documents a file may have.
	MaxDocuments = 500_000
)

// Decode returns file as UTF-8 without a byte order mark.
func Decode(file *diag.File) (*diag.File, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), file.Text)
	if err != nil {
		return nil, diag.At(diag.Pos{File: file}, err)
	}
	return &diag.File{Name: file.Name, Text: text, Sensitive: file.Sensitive}, nil
}

// Parse returns the documents of a YAML or JSON file, leaving out empty ones.
func Parse(file *diag.File) ([]*tree.Node, error) {
	file, err := Decode(file)
	if err != nil {
		return nil, err
	}
	return parse(file.Text, frame{file: file})
}

// ParseString is [Parse] for text that has no file, such as a program's output.
func ParseString(name, text string) ([]*tree.Node, error) {
	return Parse(&diag.File{Name: name, Text: text})
}

// ParseInline parses the documents inside the string n. Their positions point
// into the file that holds n: exactly for a block under |, or else at n itself.
func ParseInline(n *tree.Node) ([]*tree.Node, error) {
	return parse(n.Value, inlineFrame(n))
}

// FromValue returns the tree of a Go value as encoding/json sees it, all of it set at pos.
func FromValue(value any, pos diag.Pos) (*tree.Node, error) {
	text, err := marshalJSON(value)
	if err != nil {
		return nil, diag.At(pos, err)
	}
	docs, err := readJSON(text, frame{file: pos.File, line: pos.Line, column: pos.Column, fixed: true})
	if err != nil {
		return nil, err
	}
	return docs[0], nil
}

func parse(text string, at frame) ([]*tree.Node, error) {
	if len(text) > MaxDocuments && strings.Count(text, "\n---") > MaxDocuments {
		return nil, diag.Errorf(diag.Pos{File: at.file}, "this file has more than %d documents", MaxDocuments)
	}
	chunks := split(text)
	docs := make([][]*tree.Node, len(chunks))
	var aliased atomic.Int64
	err := parallel.For(len(chunks), func(i int) (err error) {
		// JSON is not quite a subset of YAML, and YAML's flow style is not JSON.
		text, at := chunks[i].text, at.below(chunks[i].line)
		if docs[i], err = parseJSON(text, at); errors.Is(err, errNotJSON) {
			docs[i], err = parseYAML(text, at, &aliased)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(docs...), nil
}

func parseYAML(text string, at frame, aliased *atomic.Int64) ([]*tree.Node, error) {
	var docs []*tree.Node
	c := converter{frame: at, aliased: aliased, lines: lineCursor{rest: text}}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return nil, syntaxError(err, text, at)
		}
		root, err := c.document(doc.Content[0])
		if err != nil {
			return nil, err
		}
		if !root.IsNull() {
			docs = append(docs, root)
		}
	}
}
