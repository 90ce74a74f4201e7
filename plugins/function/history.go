package function

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
	"github.com/strake-dev/strake/transformers"
)

// The annotations in which kustomize keeps what [resource.Meta] holds here.
const (
	internal = "internal.config.kubernetes.io/"

	previousNames      = internal + "previousNames"
	previousNamespaces = internal + "previousNamespaces"
	previousKinds      = internal + "previousKinds"
	prefixes           = internal + "prefixes"
	suffixes           = internal + "suffixes"
	generatorBehavior  = internal + "generatorBehavior"
	needsHashSuffix    = internal + "needsHashSuffix"
	helmGenerated      = internal + "helm-generated"

	origin          = "config.kubernetes.io/origin"
	transformations = "alpha.config.kubernetes.io/transformations"
)

// The annotations that tell the items of one run apart.
const (
	identity    = "kustomize.config.k8s.io/id"
	itemID      = internal + "id"
	legacyID    = "config.k8s.io/id"
	index       = internal + "index"
	legacyIndex = "config.kubernetes.io/index"
	migrationID = internal + "annotations-migration-resource-id"
)

func isBookkeeping(key string) bool {
	switch key {
	case previousNames, previousNamespaces, previousKinds, prefixes, suffixes, generatorBehavior, needsHashSuffix, helmGenerated,
		identity, itemID, legacyID, index, legacyIndex, migrationID, internal + "seqindent":
		return true
	}
	return false
}

// A note is an annotation to be added.
type note struct{ key, value string }

// historyOf returns r's Meta as annotations. Those with no value are not to be set.
func historyOf(r *resource.Resource) []note {
	meta := r.Meta()
	var names, namespaces, kinds []string
	for _, key := range meta.Previous {
		names, namespaces, kinds = append(names, key.Name), append(namespaces, key.Namespace), append(kinds, key.Kind)
	}
	notes := []note{
		{previousNames, strings.Join(names, ",")},
		{previousNamespaces, strings.Join(namespaces, ",")},
		{previousKinds, strings.Join(kinds, ",")},
		{prefixes, strings.Join(meta.Prefixes, ",")},
		{suffixes, strings.Join(meta.Suffixes, ",")},
	}
	switch meta.Behavior {
	case resource.Create:
		notes = append(notes, note{generatorBehavior, "unspecified"})
	case resource.Merge, resource.Replace:
		notes = append(notes, note{generatorBehavior, string(meta.Behavior)})
	}
	if meta.NeedsHash {
		notes = append(notes, note{needsHashSuffix, "enabled"})
	}
	if meta.FromHelm {
		notes = append(notes, note{helmGenerated, "true"})
	}
	return notes
}

// withProvenance adds the annotations that a kustomization's buildMetadata asks for.
func withProvenance(ctx context.Context, resources ...*resource.Resource) ([]*resource.Resource, error) {
	var m resmap.ResMap
	m.Reset(slices.Clone(resources))
	err := transformers.Provenance{Origins: true, Transformations: true}.Transform(ctx, &m, nil)
	return m.Resources(), err
}

func identityOf(r *resource.Resource) note {
	id := r.ID()
	text, _ := yamlio.AppendYAML(nil, notesAsMap(r, []note{ // strings cannot fail
		{"group", id.Group}, {"kind", id.Kind}, {"name", id.Name}, {"namespace", id.Namespace}, {"version", id.Version},
	}))
	return note{identity, string(text)}
}

func placeInList(i int) []note {
	fromZero, fromOne := strconv.Itoa(i), strconv.Itoa(i+1)
	return []note{{index, fromZero}, {legacyIndex, fromZero}, {migrationID, fromZero}, {itemID, fromOne}, {legacyID, fromOne}}
}

func notesAsMap(r *resource.Resource, notes []note) *tree.Node {
	fields := make([]tree.Field, 0, len(notes))
	for _, n := range notes {
		if n.value != "" {
			fields = append(fields, tree.NewField(n.key, tree.NewString(n.value, r.Pos())))
		}
	}
	return tree.NewMap(r.Pos(), fields...)
}

// annotated returns r with notes among its annotations, which all become strings.
func annotated(r *resource.Resource, notes []note) *resource.Resource {
	annotations := r.Annotations().MapChildren(asText).Overlay(notesAsMap(r, notes))
	if annotations.IsEmpty() {
		return r
	}
	return r.WithRoot(r.Root().WithAt(annotations, "metadata", "annotations"))
}

func asText(_ string, value *tree.Node) *tree.Node {
	if !value.IsScalar() || value.Kind == tree.String {
		return value
	}
	return &tree.Node{Kind: tree.String, Style: tree.Quoted, Value: value.Value, Pos: value.Pos}
}

// readHistory sets meta from the annotations of an item that came back. It reads
// them, and does not simply keep meta, since a function that renames by editing
// text edits the history too. Where they are gone it keeps the names, so that references still follow.
func readHistory(r *resource.Resource, meta *resource.Meta) {
	list := func(key string) []string {
		if text := r.Annotation(key); text != "" {
			return strings.Split(text, ",")
		}
		return nil
	}
	if names, namespaces, kinds := list(previousNames), list(previousNamespaces), list(previousKinds); names != nil &&
		len(names) == len(namespaces) && len(names) == len(kinds) {
		meta.Previous = make([]resource.ResId, len(names))
		for i, name := range names {
			meta.Previous[i] = resource.ResId{Gvk: r.Gvk(), Name: name, Namespace: namespaces[i]}
			meta.Previous[i].Kind = kinds[i]
		}
		meta.Prefixes, meta.Suffixes = list(prefixes), list(suffixes)
	}
	meta.NeedsHash = r.Annotation(needsHashSuffix) == "enabled"
	meta.FromHelm = r.Annotation(helmGenerated) == "true"
	if behavior := r.Annotation(generatorBehavior); behavior != "" {
		meta.Behavior = behaviorNamed(behavior)
	}
}

func behaviorNamed(name string) resource.Behavior {
	if behavior := resource.Behavior(name); slices.Contains([]resource.Behavior{resource.Merge, resource.Replace}, behavior) {
		return behavior
	}
	return resource.Create
}
