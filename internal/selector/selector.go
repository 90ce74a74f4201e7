package selector

import (
	"cmp"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// A Selector is a compiled [kustomization.Selector].
type Selector struct {
	spec                                  kustomization.Selector
	group, version, kind, name, namespace Pattern
	labels, annotations                   Requirements
}

// New compiles a selector.
func New(spec kustomization.Selector) (*Selector, error) {
	s := &Selector{spec: spec}
	var failure error
	check := func(field string, err error) {
		if err != nil && failure == nil {
			failure = diag.At(spec.At(field).Pos(), err)
		}
	}
	pattern := func(field, expression string) Pattern {
		p, err := Whole(expression)
		check(field, err)
		return p
	}
	requirements := func(field, text string) Requirements {
		r, err := ParseRequirements(text)
		check(field, err)
		return r
	}
	s.group, s.version, s.kind = pattern("group", spec.Group), pattern("version", spec.Version), pattern("kind", spec.Kind)
	s.name, s.namespace = pattern("name", spec.Name), pattern("namespace", spec.Namespace)
	s.labels = requirements("labelSelector", spec.LabelSelector)
	s.annotations = requirements("annotationSelector", spec.AnnotationSelector)
	return s, failure
}

// Select returns a patch's targets: the name and the namespace may each be the
// original one or the current one.
func (s *Selector) Select(m *resmap.ResMap) []resmap.Slot {
	return s.Search(m, func(r *resource.Resource) bool {
		if !s.matchGvk(r.Gvk()) {
			return false
		}
		first, now := r.OriginalKey(), r.Key()
		return (s.name.Match(now.Name) || s.name.Match(first.Name)) &&
			(s.namespace.Match(now.Namespace) || s.namespace.Match(first.Namespace)) && s.MatchMetadata(r)
	})
}

// Search is [resmap.ResMap.Search], narrowed by all that s knows exactly.
func (s *Selector) Search(m *resmap.ResMap, match func(*resource.Resource) bool) []resmap.Slot {
	return m.Search(resmap.Query{
		Name: s.name.Exact(), Kind: s.kind.Exact(), Namespace: s.namespace.Exact(),
		NameStart: s.name.start, Labels: s.labels.pairs(), Annotations: s.annotations.pairs(),
	}, match)
}

// MatchAnyID reports whether s matches all of one identity that r has or had, as replacements ask.
func (s *Selector) MatchAnyID(r *resource.Resource) bool {
	match := func(id resource.ResId) bool {
		return s.matchGvk(id.Gvk) && s.name.Match(id.Name) && s.namespace.Match(id.Namespace)
	}
	for key := range r.PreviousKeys() {
		if match(key) {
			return true
		}
	}
	return match(r.ID())
}

// MatchMetadata reports whether r's labels and annotations match.
func (s *Selector) MatchMetadata(r *resource.Resource) bool {
	return (s.labels == nil || s.labels.Match(r.Labels())) && (s.annotations == nil || s.annotations.Match(r.Annotations()))
}

// Rejects reports whether s, as an entry of a replacement's reject list, excludes
// r. Its identity and its label selectors are each enough on their own.
func (s *Selector) Rejects(r *resource.Resource) bool {
	return s.spec.ResId != resource.ResId{} && s.MatchAnyID(r) || len(s.labels)+len(s.annotations) > 0 && s.MatchMetadata(r)
}

func (s *Selector) matchGvk(gvk resource.Gvk) bool {
	return s.kind.Match(gvk.Kind) && s.group.Match(gvk.Group) && s.version.Match(gvk.Version)
}

// Unmatched returns the warning for an instruction whose selector matches nothing in m.
func (s *Selector) Unmatched(instruction string, m *resmap.ResMap) *diag.Diagnostic {
	d := diag.Warnf(s.spec.Pos(), "this %s matches no resource (%s)", instruction, Describe(s.spec))
	if s.spec.Name != "" && IsPlain(s.spec.Name+s.spec.Kind) {
		d.Hint = m.NotFound(s.spec.ResId).Hint
	}
	return d
}

// Describe returns what a selector asks for.
func Describe(spec kustomization.Selector) string {
	var parts []string
	for _, part := range [][2]string{
		{"group", spec.Group}, {"version", spec.Version}, {"kind", spec.Kind}, {"name", spec.Name},
		{"namespace", spec.Namespace}, {"labels", spec.LabelSelector}, {"annotations", spec.AnnotationSelector},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "anything")
}
