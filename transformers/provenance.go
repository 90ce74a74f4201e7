package transformers

import (
	"context"
	"strings"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

const (
	originAnnotation          = "config.kubernetes.io/origin"
	transformationsAnnotation = "alpha.config.kubernetes.io/transformations"
)

// Provenance writes where each resource came from, and what transformed it, as
// annotations. It removes the ones that it is not asked for.
type Provenance struct {
	Origins, Transformations bool
	Pos                      diag.Pos
}

// Transform implements [resmap.Transformer].
func (p Provenance) Transform(_ context.Context, m *resmap.ResMap, _ *diag.Log) error {
	var origins, entries originTexts
	entries.asListEntry = true
	return m.Update(func(r *resource.Resource) (*resource.Resource, error) {
		r = r.WithoutAnnotations(func(key string) bool {
			return key == originAnnotation && !p.Origins || key == transformationsAnnotation && !p.Transformations
		})
		meta := r.Meta()
		if p.Origins && meta.Origin != nil {
			r = r.WithAnnotation(originAnnotation, origins.of(meta.Origin), p.Pos)
		}
		if p.Transformations && meta.Transformations != nil {
			var list strings.Builder
			list.WriteString(r.Annotation(transformationsAnnotation))
			for _, origin := range meta.Transformations {
				list.WriteString(entries.of(origin))
			}
			r = r.WithAnnotation(transformationsAnnotation, list.String(), p.Pos)
		}
		return r, nil
	})
}

// originTexts prints each origin once, however many resources share it.
type originTexts struct {
	asListEntry bool
	texts       sync.Map
}

func (o *originTexts) of(origin *resource.Origin) string {
	cached, _ := o.texts.Load(origin)
	if text, ok := cached.(string); ok {
		return text
	}
	type plugin struct {
		APIVersion string `yaml:"apiVersion,omitempty"`
		Kind       string `yaml:"kind,omitempty"`
		Name       string `yaml:"name,omitempty"`
		Namespace  string `yaml:"namespace,omitempty"`
	}
	by := origin.ConfiguredBy
	var doc any = struct {
		Path         string `yaml:"path,omitempty"`
		Repo         string `yaml:"repo,omitempty"`
		Ref          string `yaml:"ref,omitempty"`
		ConfiguredIn string `yaml:"configuredIn,omitempty"`
		ConfiguredBy plugin `yaml:"configuredBy,omitempty"`
	}{origin.Path, origin.Repo, origin.Ref, origin.ConfiguredIn, plugin{by.APIVersion(), by.Kind, by.Name, by.Namespace}}
	if o.asListEntry {
		doc = []any{doc}
	}
	text, _ := yamlio.MarshalInOrder(doc) // strings always encode
	o.texts.Store(origin, text)
	return text
}
