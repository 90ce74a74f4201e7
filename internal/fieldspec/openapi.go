package fieldspec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// FromDefinitions reads the older kind of file under crds: Go type names mapped
// to OpenAPI schemas, whose extensions mark labels, annotations and references.
func FromDefinitions(doc *tree.Node) (*Config, error) {
	if !doc.IsMap() {
		return nil, doc.Expected("a CustomResourceDefinition, or a map of OpenAPI definitions")
	}
	w := definitionWalker{definitions: doc}
	for _, definition := range doc.Fields {
		if !definition.Value.IsMap() && !definition.Value.IsNull() {
			return nil, tree.InField(definition.Key, definition.Value.Expected("an OpenAPI definition"))
		}
		if own := properties(definition.Value); own.Get("kind") != nil && own.Get("apiVersion") != nil && own.Get("metadata") != nil {
			w.kind = definition.Key[strings.LastIndex(definition.Key, ".")+1:]
			w.walk([]string{definition.Key}, "")
		}
	}
	if w.visits > maxVisits {
		return nil, diag.Errorf(doc.Pos, "these definitions expand to more than %d fields", maxVisits)
	}
	return (*Config)(nil).Merge(&w.config)
}

// maxVisits stops definitions whose references multiply at every level.
const maxVisits = 1_000_000

type definitionWalker struct {
	definitions *tree.Node
	kind        string
	config      Config
	visits      int
}

func properties(definition *tree.Node) *tree.Node {
	return cmp.Or(definition.Get("Schema"), definition.Get("schema")).Get("properties")
}

// walk visits the last of the open definitions, which is found at prefix.
func (w *definitionWalker) walk(open []string, prefix string) {
	for _, property := range properties(w.definitions.Get(open[len(open)-1])).Pairs() {
		if w.visits++; w.visits > maxVisits {
			return
		}
		path, schema := prefix+property.Key, property.Value
		specAt := func(path string) Specs {
			return Compile([]kustomization.FieldSpec{{Source: kustomization.SourceOf(schema), Gvk: resource.Gvk{Kind: w.kind}, Path: path}})
		}
		for use, extension := range [...]string{NamePrefix: "x-kubernetes-identity", CommonLabels: "x-kubernetes-label-selector", CommonAnnotations: "x-kubernetes-annotation"} {
			if mark := schema.Get(extension); mark != nil && mark.Kind == tree.String {
				w.config.Specs[use] = append(w.config.Specs[use], specAt(path)...)
			}
		}
		if version, kind := schema.Get("x-kubernetes-object-ref-api-version"), schema.Get("x-kubernetes-object-ref-kind"); version != nil && kind != nil {
			nameKey := cmp.Or(schema.Get("x-kubernetes-object-ref-name-key").Text(), "name")
			w.config.References = append(w.config.References, Reference{resource.Gvk{Version: version.Text(), Kind: kind.Text()}, specAt(path + "/" + nameKey)})
		}
		if ref := schema.Get("$ref").Text(); ref != "" && !slices.Contains(open, ref) {
			w.walk(append(open, ref), path+"/")
		}
	}
}
