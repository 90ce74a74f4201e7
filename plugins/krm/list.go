// Package krm speaks the KRM function protocol: a ResourceList in, a
// ResourceList out, and findings as results. It serves both ends, the build that
// runs a function and the program that is one.
package krm

import (
	"context"
	"encoding/json"
	"io"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// OwnAPIVersion is the apiVersion of the configurations of strake's own functions.
const OwnAPIVersion = "strake.dev/v1alpha1"

const listAPIVersion, listKind = "config.kubernetes.io/v1", "ResourceList"

// A List is a ResourceList.
type List struct {
	Items   []*resource.Resource
	Config  *resource.Resource // may be nil
	Results []Result

	// Annotations are the list's own. Only the program that runs a function can
	// set them, never a file that it read, so they can carry the user's permissions.
	Annotations map[string]string

	// Dir is where the configuration's relative paths start. It is set only for a
	// function that runs inside a build: a program starts in that folder instead.
	Dir string
}

// AllowChangesAnnotation is "true" on a list if the person who started the build
// lets providers create, update and delete things outside it.
const AllowChangesAnnotation = "strake.dev/allow-changes"

// The limits that the person who started a build has set. Each is "true" on a
// list if a function that starts others, as Provider and Compose do, must refuse
// to run programs outside a container, or to give a container the network. Other
// hosts set neither, and confine the function themselves.
const (
	DenyExecAnnotation    = "strake.dev/deny-exec"    // lifted by --enable-exec
	DenyNetworkAnnotation = "strake.dev/deny-network" // lifted by --network
)

// VersionAnnotation is the version of the strake that sent a list to strake-fn.
const VersionAnnotation = "strake.dev/version"

// A Function edits a list: it changes the items, and adds results. It returns
// an error only if it could not do its work.
type Function func(ctx context.Context, list *List) error

// Parse reads a ResourceList in YAML or JSON.
func Parse(file *diag.File) (*List, error) {
	docs, err := yamlio.Parse(file)
	if err != nil {
		return nil, err
	}
	if len(docs) != 1 || docs[0].Get("kind").Text() != listKind {
		return nil, diag.Errorf(diag.Pos{File: file}, "expected one %s", listKind)
	}
	return FromDocument(docs[0])
}

// FromDocument reads a ResourceList that is already parsed. Its items need not have names.
func FromDocument(doc *resource.Node) (*List, error) {
	list := &List{Annotations: doc.At("metadata", "annotations").StringMap()}
	if config := doc.Get("functionConfig"); !config.IsNull() {
		list.Config = resource.Unchecked(config)
	}
	items := doc.Get("items")
	if !items.IsNull() && !items.IsList() {
		return nil, tree.InField("items", items.Expected("a list"))
	}
	for i, item := range items.Entries() {
		if !item.IsMap() {
			return nil, tree.InField("items", tree.InItem(i, item.Expected("an object")))
		}
		list.Items = append(list.Items, resource.Unchecked(item))
	}
	list.Results = readResults(doc.Get("results"))
	return list, nil
}

// Document returns the list as one tree.
func (l *List) Document() (*resource.Node, error) {
	var pos diag.Pos
	items := make([]*resource.Node, len(l.Items))
	for i, r := range l.Items {
		items[i] = r.Root()
	}
	doc := tree.NewMap(pos,
		tree.NewField("apiVersion", tree.NewString(listAPIVersion, pos)),
		tree.NewField("kind", tree.NewString(listKind, pos)),
		tree.NewField("items", tree.NewList(pos, items...)))
	if l.Config != nil {
		doc = doc.With("functionConfig", l.Config.Root())
	}
	for key, value := range l.Annotations {
		doc = doc.WithAt(tree.NewString(value, pos), "metadata", "annotations", key)
	}
	if len(l.Results) == 0 {
		return doc, nil
	}
	results, err := yamlio.FromValue(l.Results, pos)
	if err != nil {
		return nil, err
	}
	return doc.With("results", results), nil
}

// AsJSON returns the list as JSON, which is the quicker form to read back.
func (l *List) AsJSON() ([]byte, error) {
	doc, err := l.Document()
	if err != nil {
		return nil, err
	}
	return yamlio.AppendJSON(nil, doc)
}

// Serve runs fn as a program does: it reads a list from in, and writes the
// outcome to out, as JSON if it came as JSON. An error from fn joins the results.
// Serve returns an error if any result is one, and the program should then exit with 1.
func Serve(ctx context.Context, in io.Reader, out io.Writer, fn Function) error {
	input, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	list, err := Parse(&diag.File{Name: "<input>", Text: string(input)})
	if err != nil {
		return err
	}
	list.Add(diag.From(fn(ctx, list))...)
	encode := list.AsYAML
	if json.Valid(input) {
		encode = list.AsJSON
	}
	output, err := encode()
	if err == nil {
		_, err = out.Write(output)
	}
	if err != nil {
		return err
	}
	return Diagnose(list.Results, list.Items, list.Config).Err()
}
