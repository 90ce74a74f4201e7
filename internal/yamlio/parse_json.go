package yamlio

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

var errNotJSON = errors.New("not JSON")

func marshalJSON(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}

// mayBeJSON reports whether text starts, after any document marker, with a bracket.
func mayBeJSON(text string) bool {
	text = strings.TrimLeft(strings.TrimPrefix(text, "---"), " \t\r\n")
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// parseJSON reads one or more JSON objects or arrays, or returns errNotJSON.
func parseJSON(text string, at frame) ([]*tree.Node, error) {
	if !mayBeJSON(text) || !utf8.ValidString(text) { // the decoder would mend bad bytes in silence
		return nil, errNotJSON
	}
	if rest, marked := strings.CutPrefix(text, "---"); marked {
		text = "   " + rest // so that columns stay true
	}
	return readJSON(text, at)
}

func readJSON(text string, at frame) ([]*tree.Node, error) {
	r := jsonReader{frame: at, text: text, decoder: json.NewDecoder(strings.NewReader(text)), row: 1, col: 1}
	r.decoder.UseNumber()
	var docs []*tree.Node
	for r.decoder.More() {
		doc, err := r.value(0)
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	if _, err := r.decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errNotJSON
	}
	return docs, nil
}

type jsonReader struct {
	frame
	decoder          *json.Decoder
	text             string
	offset, row, col int
}

func (r *jsonReader) token() (json.Token, diag.Pos, error) {
	start := len(r.text) - len(strings.TrimLeft(r.text[r.decoder.InputOffset():], " \t\r\n,:"))
	for _, char := range r.text[r.offset:start] {
		if r.col++; char == '\n' {
			r.row, r.col = r.row+1, 1
		}
	}
	r.offset = start
	token, err := r.decoder.Token()
	if err != nil {
		return nil, diag.Pos{}, errNotJSON
	}
	return token, r.pos(r.row, r.col), nil
}

func (r *jsonReader) value(depth int) (*tree.Node, error) {
	token, pos, err := r.token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Delim:
		if depth > MaxDepth {
			return nil, tooDeep(pos)
		}
		return r.container(token, pos, depth)
	case string:
		return &tree.Node{Kind: tree.String, Style: tree.Quoted, Value: token, Pos: pos}, nil
	case json.Number:
		kind := tree.Resolve(string(token))
		if kind == tree.String {
			return nil, diag.Errorf(pos, "this number is too large")
		}
		return &tree.Node{Kind: kind, Value: string(token), Pos: pos}, nil
	case bool:
		return &tree.Node{Kind: tree.Bool, Value: strconv.FormatBool(token), Pos: pos}, nil
	default:
		return &tree.Node{Kind: tree.Null, Value: "null", Pos: pos}, nil
	}
}

func (r *jsonReader) container(opener json.Delim, pos diag.Pos, depth int) (*tree.Node, error) {
	n := &tree.Node{Kind: tree.List, Pos: pos}
	if opener == '{' {
		n.Kind = tree.Map
	}
	for r.decoder.More() {
		var field tree.Field
		if n.Kind == tree.Map {
			key, keyPos, err := r.token()
			if err != nil {
				return nil, err
			}
			field.Key, _ = key.(string)
			field.Pos = keyPos
		}
		var err error
		if field.Value, err = r.value(depth + 1); err != nil {
			return nil, err
		}
		if n.Kind == tree.Map {
			n.Fields = append(n.Fields, field)
		} else {
			n.Items = append(n.Items, field.Value)
		}
	}
	_, _, err := r.token()
	if err == nil {
		n.Fields, err = distinct(n.Fields)
	}
	return n, err
}
