package transformers

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldpath"
	"github.com/strake-dev/strake/internal/selector"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// NewReplacement returns the transformer that copies one value into other fields.
func NewReplacement(spec kustomization.Replacement) (resmap.Transformer, error) {
	switch {
	case spec.From == nil && spec.SourceValue == nil:
		return nil, diag.Errorf(spec.Pos(), "a replacement needs a source")
	case spec.From != nil && spec.SourceValue != nil:
		return nil, diag.Errorf(spec.At("sourceValue").Pos(), "a replacement takes source or sourceValue, not both")
	case spec.Targets == nil:
		return nil, diag.Errorf(spec.Pos(), "a replacement needs targets")
	}
	t := replacement{spec: spec}
	for i, target := range spec.Targets {
		compiled, err := newReplacementTarget(target)
		if err != nil {
			return nil, tree.InField("targets", tree.InItem(i, err))
		}
		t.targets = append(t.targets, compiled)
	}
	return t, nil
}

type replacement struct {
	spec    kustomization.Replacement
	targets []replacementTarget
}

type replacementTarget struct {
	spec     kustomization.ReplacementTarget
	selected *selector.Selector
	rejected []*selector.Selector
	paths    []fieldpath.Dotted
}

func orName(path string) string { return cmp.Or(path, "metadata.name") }

func newReplacementTarget(spec kustomization.ReplacementTarget) (t replacementTarget, err error) {
	if spec.Select == nil {
		return t, diag.Errorf(spec.Pos(), "a target needs `select`")
	}
	t = replacementTarget{spec: spec, rejected: make([]*selector.Selector, len(spec.Reject))}
	t.selected, err = selector.New(*spec.Select)
	for i := 0; i < len(spec.Reject) && err == nil; i++ {
		t.rejected[i], err = selector.New(spec.Reject[i])
	}
	for _, path := range spec.FieldPaths {
		t.paths = append(t.paths, fieldpath.ParseDotted(path))
	}
	if t.paths == nil {
		t.paths = []fieldpath.Dotted{fieldpath.ParseDotted(orName(""))}
	}
	return t, err
}

func (t replacement) Transform(_ context.Context, m *resmap.ResMap, log *diag.Log) error {
	value, secret, err := t.value(m)
	if err != nil {
		return err
	}
	matched := false
	for _, target := range t.targets {
		slots := target.selected.Search(m, target.matches)
		matched = matched || len(slots) > 0
		err := editSlots(m, slots, func(r *resource.Resource) (*resource.Resource, error) { return withRoot(r)(target.write(r, value)) })
		if err != nil {
			return diag.Amend(err, func(d *diag.Diagnostic) { d.Sensitive = d.Sensitive || secret })
		}
	}
	// Some targets may be there for other overlays, but a replacement with no effect at all is a mistake.
	if !matched && len(t.targets) > 0 && log != nil {
		log.Add(t.targets[0].selected.Unmatched("replacement", m))
	}
	return nil
}

func (t replacement) value(m *resmap.ResMap) (_ *tree.Node, secret bool, err error) {
	from := t.spec.From
	if from == nil {
		return t.spec.At("sourceValue").String(*t.spec.SourceValue), false, nil
	}
	source, err := findSource(m, from)
	if err != nil {
		return nil, false, err
	}
	path, pos := orName(from.FieldPath), from.At("fieldPath").Pos()
	value := fieldpath.ParseDotted(path).Get(source.Root())
	switch options := from.Options; {
	case value.IsEmpty():
		return nil, false, diag.Errorf(pos, "%s has no value at %s", source, path).WithNote("it is defined at %s", source.Pos())
	case value.Weight() > tree.MaxCopy:
		return nil, false, diag.Errorf(pos, "this would copy more than %d MiB", tree.MaxCopy>>20)
	case options.Delimiter == "":
	case !value.IsScalar():
		return nil, false, diag.Errorf(pos, "a delimiter needs a single value, but %s is %s", path, value.Kind)
	default:
		parts := strings.Split(value.Value, options.Delimiter)
		if options.Index < 0 || options.Index >= len(parts) {
			return nil, false, diag.Errorf(from.At("options").At("index").Pos(), "there is no part %d, since %s has %d", options.Index, path, len(parts))
		}
		value = tree.NewString(parts[options.Index], value.Pos)
	}
	return value, source.IsSecret(), nil
}

func findSource(m *resmap.ResMap, from *kustomization.ReplacementSource) (*resource.Resource, error) {
	selects := func(id resource.ResId) bool {
		return (from.Name == "" || from.Name == id.Name) && from.Selects(id.Gvk) &&
			(from.Namespace == "" || from.Namespace == id.EffectiveNamespace())
	}
	slots := m.Search(resmap.Query{Name: from.Name, Kind: from.Kind, Namespace: from.Namespace}, func(r *resource.Resource) bool {
		return selects(r.ID()) || r.AnyKey(selects)
	})
	switch len(slots) {
	case 1:
		return m.At(slots[0]), nil
	case 0:
		d := m.NotFound(from.ResId)
		d.Message = "this source matches no resource (" + selector.Describe(kustomization.Selector{ResId: from.ResId}) + ")"
		return nil, diag.At(from.Pos(), d)
	}
	return nil, diag.At(from.Pos(), m.Ambiguous("this source", slots))
}

func (t replacementTarget) matches(r *resource.Resource) bool {
	return t.selected.MatchAnyID(r) && t.selected.MatchMetadata(r) &&
		!slices.ContainsFunc(t.rejected, func(s *selector.Selector) bool { return s.Rejects(r) })
}

func (t replacementTarget) write(r *resource.Resource, value *tree.Node) (root *tree.Node, err error) {
	root = r.Root()
	rootType := r.Schemas().Lookup(r.APIVersion(), r.Kind())
	for i := 0; i < len(t.paths) && err == nil; i++ {
		a := assignment{value: value, options: t.spec.Options, pos: t.spec.At("fieldPaths").Index(i).Pos()}
		root, err = a.at(t.paths[i], root, rootType)
	}
	return root, err
}
