package helm

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resmap"
)

// The settings of valuesMerge: what valuesInline does to the values file.
const (
	overrideValues = "override" // the inline values win
	mergeValues    = "merge"    // the file wins
	replaceValues  = "replace"  // the file is not read
)

// A valuesFile is a private copy for helm. Reading the original through the
// build's loader holds it to the load restrictions, and lets it be a URL.
type valuesFile struct{ path, original string }

type valuesFiles []valuesFile

func (files valuesFiles) withOwnNames(message string) string {
	for _, file := range files {
		message = strings.ReplaceAll(message, file.path, file.original)
	}
	return message
}

func (g *generator) writeValues(folder, scratch string, log *diag.Log) (valuesFiles, error) {
	first, err := g.firstValues(folder, log)
	if err != nil {
		return nil, err
	}
	contents := []*diag.File{first}
	for i, name := range g.chart.AdditionalValuesFiles {
		file, err := read(g.files, name)
		if err != nil {
			return nil, diag.At(g.chart.At("additionalValuesFiles").Index(i).Pos(), err)
		}
		contents = append(contents, file)
	}
	files := make(valuesFiles, len(contents))
	for i, content := range contents {
		files[i] = valuesFile{filepath.Join(scratch, fmt.Sprintf("values-%d.yaml", i)), content.Name}
		if err := os.WriteFile(files[i].path, []byte(content.Text), 0o600); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func read(files resmap.Loader, name string) (*diag.File, error) {
	file, err := files(name)
	if err != nil {
		return nil, err
	}
	return yamlio.Decode(file)
}

// readValuesFile reads valuesFile, or else the values of the chart in folder, which need not have any.
func (g *generator) readValuesFile(folder string) (file *diag.File, err error) {
	name := filepath.Join(g.name, "values.yaml")
	switch {
	case g.chart.ValuesFile != "":
		return read(g.files, g.chart.ValuesFile)
	case folder == g.path:
		file, err = read(g.files, name)
	default: // it was only just pulled, to where the build's loader does not reach
		if file, err = read(resmap.FSLoader(os.DirFS(folder)), "values.yaml"); err == nil {
			file.Name = name
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return &diag.File{Name: name}, nil
	}
	return file, err
}

// firstValues returns the values file with valuesInline applied.
func (g *generator) firstValues(folder string, log *diag.Log) (*diag.File, error) {
	chart := g.chart
	inline := chart.ValuesInline
	if !inline.IsEmpty() {
		inline = inline.MapScalars(asKubectlReads)
		if chart.ValuesMerge == replaceValues {
			return encodeValues(inline)
		}
	}
	file, err := g.readValuesFile(folder)
	if err != nil || inline.IsEmpty() {
		return file, diag.At(chart.At("valuesFile").Pos(), err)
	}

	docs, err := yamlio.Parse(file)
	if err != nil {
		return nil, err
	}
	fromFile := tree.NewMap(inline.Pos)
	if len(docs) > 0 {
		if fromFile = docs[0]; !fromFile.IsMap() {
			return nil, fromFile.Expected("a map of values")
		}
	}
	under, over := fromFile, inline
	if chart.ValuesMerge == mergeValues {
		under, over = inline, fromFile
	} else if chart.ValuesFile == "" {
		warnOfIdleNulls(fromFile, inline, log)
	}
	merged, err := merge(under, over)
	if err != nil {
		return nil, err
	}
	return encodeValues(cmp.Or(merged, tree.NewMap(inline.Pos)))
}

// asKubectlReads applies YAML 1.1, by which a kustomization file is read.
func asKubectlReads(n *tree.Node) *tree.Node {
	if n.IsBlank() {
		return &tree.Node{Kind: tree.Null, Value: "null", Pos: n.Pos}
	}
	return n.AsOldBool()
}

func encodeValues(values *tree.Node) (*diag.File, error) {
	text, err := yamlio.AppendYAML(nil, values)
	return &diag.File{Name: "valuesInline", Text: string(text)}, err
}

// merge lays over on under as a strategic merge patch without a schema does. Either
// may be nil, as the result is for a value that is to go.
func merge(under, over *tree.Node) (*tree.Node, error) {
	switch {
	case over == nil && under.IsBlank(), over != nil && over.IsNull():
		return nil, nil
	case over == nil && !under.IsMap():
		return under, nil
	case over != nil && !over.IsMap():
		return over, nil
	}
	if directive := over.Get("$patch"); directive != nil {
		switch over = over.Without("$patch"); directive.Text() {
		case "delete":
			return nil, nil
		case "replace":
			under = nil
		case "merge":
		default:
			return nil, diag.Errorf(directive.Pos, "$patch must be merge, replace or delete")
		}
	}
	var fields []tree.Field
	for below, above := range tree.Join(under, over) {
		field := *cmp.Or(above, below)
		var err error
		if field.Value, err = merge(valueOf(below), valueOf(above)); err != nil {
			return nil, tree.InField(field.Key, err)
		}
		if field.Value != nil {
			fields = append(fields, field)
		}
	}
	return tree.NewMap(cmp.Or(over, under).Pos, fields...), nil
}

func valueOf(field *tree.Field) *tree.Node {
	if field == nil {
		return nil
	}
	return field.Value
}

// warnOfIdleNulls finds each null that is meant to remove a default. It only takes
// the value out of our copy, and helm then finds it in the chart again.
func warnOfIdleNulls(defaults, inline *tree.Node, log *diag.Log) {
	for _, field := range inline.Pairs() {
		if value := defaults.Get(field.Key); field.Value.IsNull() && !value.IsEmpty() {
			log.Add(diag.Warnf(field.Pos, "this null does not remove the chart's default for %s", field.Key).
				WithHint("set `valuesMerge: replace`, or put the null in one of additionalValuesFiles"))
		} else {
			warnOfIdleNulls(value, field.Value, log)
		}
	}
}
