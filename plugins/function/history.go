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

// The annotations that a kustomization's buildMetadata asks for.
const (
	origin          = "config.kubernetes.io/origin"
	transformations = "alpha.config.kubernetes.io/transformations"
)

// The annotations that tell the items of one run apart.
const (
	internal    = "internal.config.kubernetes.io/"
	identity    = "kustomize.config.k8s.io/id"
	itemID      = internal + "id"
	legacyID    = "config.k8s.io/id"
	index       = internal + "index"
	legacyIndex = "config.kubernetes.io/index"
	migrationID = internal + "annotations-migration-resource-id"
)

// wasSentAlong reports whether an annotation is only for the function's run. A path is left for the next function.
func wasSentAlong(key string) bool {
	return key == identity || resource.IsBookkeeping(key) && !strings.HasSuffix(key, "/path")
}

// A note is an annotation to be added.
type note struct{ key, value string }

// historyOf returns r's Meta as annotations. Those with no value are not to be set.
func historyOf(r *resource.Resource) []note {
	var notes []note
	for key, value := range r.RecordedMeta() {
		notes = append(notes, note{key, value})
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
