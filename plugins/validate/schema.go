package validate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
)

// A Schema is a compiled structural schema. The objects given to it hold what
// unstructured objects do: maps, slices, strings, booleans, int64 and float64.
type Schema struct {
	structural *structuralschema.Structural
	values     validation.SchemaValidator
	screen     *screen
	shape      *shape
	rules      *rules
	embeds     bool // whether any field is an embedded resource
}

// NewSchema compiles a schema that belongs to no CRD, such as that of a
// configuration. It must be structural.
func NewSchema(props *apiextensionsv1.JSONSchemaProps) (*Schema, error) {
	_, hasKind := props.Properties["kind"]
	_, hasVersion := props.Properties["apiVersion"]
	return compileSchema(props, hasKind && hasVersion)
}

func compileSchema(props *apiextensionsv1.JSONSchemaProps, isResource bool) (*Schema, error) {
	var internal apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(props, &internal, nil); err != nil {
		return nil, err
	}
	structural, err := structuralschema.NewStructural(&internal)
	if err != nil {
		return nil, err
	}
	if errs := structuralschema.ValidateStructural(nil, structural); len(errs) > 0 {
		return nil, errors.New(findingOf(errs[0]).Diagnostic().Summary())
	}
	values, openAPI, err := validation.NewSchemaValidator(&internal)
	if err != nil {
		return nil, err
	}
	if err := defaulting.PruneDefaults(structural); err != nil {
		return nil, err
	}
	s := &Schema{structural: structural, values: values, screen: &screen{schema: openAPI}, shape: &shape{schema: structural}}
	s.rules = &rules{root: s.shape, isResource: isResource}
	visitor := structuralschema.Visitor{Structural: func(node *structuralschema.Structural) bool {
		s.embeds = s.embeds || node.XEmbeddedResource
		s.rules.note(node)
		return false
	}}
	visitor.Visit(structural)
	return s, nil
}

// Create returns the findings about a new object: unknown fields, and then, with
// defaults applied, values, list types and CEL rules. An object that has an
// apiVersion and a kind need not declare those or its metadata.
func (s *Schema) Create(ctx context.Context, object map[string]any) diag.List {
	return s.Update(ctx, object, nil)
}

// Update is [Schema.Create] for an object that replaces old, unless that is nil.
// Transition rules run, and an invalid value that has not changed is only a note.
func (s *Schema) Update(ctx context.Context, object, old map[string]any) diag.List {
	object = copyObject(object)
	if object == nil {
		object = map[string]any{}
	}
	found := s.decode(object)
	if old = copyObject(old); old != nil {
		s.decode(old)
	}
	return diagnostics(append(found, s.judge(ctx, object, old, nil)...))
}

// Default fills in the schema's defaults, in place.
func (s *Schema) Default(object map[string]any) {
	defaulting.PruneNonNullableNullsWithoutDefaults(object, s.structural)
	defaulting.Default(object, s.structural)
}

// decode does to object what the server does as it reads a request: it takes out
// unknown fields, which it reports, and fills in defaults.
func (s *Schema) decode(object map[string]any) []check.Finding {
	var found []check.Finding
	isResource := object["apiVersion"] != nil && object["kind"] != nil
	tidy := s.shape.isTidy(object, isResource)
	var unknown []string
	if !tidy {
		unknown = pruning.PruneWithOptions(object, s.structural, isResource, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
		defaulting.PruneNonNullableNullsWithoutDefaults(object, s.structural)
	}
	if s.embeds {
		err, paths := objectmeta.CoerceWithOptions(nil, object, s.structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
		if unknown = append(unknown, paths...); err != nil {
			found = append(found, findingOf(err))
		}
	}
	for _, path := range unknown {
		found = append(found, unknownField(path, s.structural))
	}
	if tidy {
		s.shape.fillDefaults(object)
	} else {
		defaulting.Default(object, s.structural)
	}
	return found
}

// judge validates a decoded object. Errors found earlier decide, with its own,
// whether the rules run.
func (s *Schema) judge(ctx context.Context, object, old map[string]any, errs field.ErrorList) []check.Finding {
	var excused field.ErrorList
	var correlated *common.CorrelatedObject
	if old != nil {
		correlated = common.NewCorrelatedObject(object, old, &model.Structural{Structural: s.structural})
	}
	if !s.screen.passes(object) {
		invalid := validation.ValidateCustomResource(nil, object, s.values)
		if old != nil && len(invalid) > 0 {
			changed := validation.ValidateCustomResourceUpdate(nil, object, old, s.values, validation.WithRatcheting(correlated))
			invalid, excused = changed, without(invalid, changed)
		}
		errs = append(errs, invalid...)
	}
	if s.embeds {
		errs = append(errs, objectmeta.Validate(ctx, nil, object, s.structural, false)...)
	}
	if repeated := s.repeats(object); old != nil && len(repeated) > 0 && len(s.repeats(old)) > 0 {
		excused = append(excused, repeated...)
	} else {
		errs = append(errs, repeated...)
	}
	found := findingsOf(errs)
	markUnmetChoices(found)
	if !slices.ContainsFunc(errs, blocksRules) {
		broken := s.rules.run(ctx, object, old)
		if old != nil && len(broken) > 0 {
			changed := s.rules.run(ctx, object, old, cel.WithRatcheting(correlated))
			broken, excused = changed, append(excused, without(broken, changed)...)
		}
		for _, f := range findingsOf(broken) {
			f.Reads = s.rules.readAt(f.Field)
			found = append(found, f)
		}
	}
	for _, f := range findingsOf(excused) {
		f.Severity, f.Notes = diag.Info, []string{"the server allows this only because the previous object was invalid too"}
		found = append(found, f)
	}
	return found
}

func (s *Schema) repeats(object map[string]any) field.ErrorList {
	if s.shape.hasNoRepeats(object) {
		return nil
	}
	return listtype.ValidateListSetsAndMaps(nil, s.structural, object)
}

func without(all, some field.ErrorList) field.ErrorList {
	key := func(err *field.Error) string {
		return strings.Join([]string{err.Field, string(err.Type), err.Detail}, "\x00")
	}
	drop := make(map[string]bool, len(some))
	for _, err := range some {
		drop[key(err)] = true
	}
	return slices.DeleteFunc(all, func(err *field.Error) bool { return drop[key(err)] })
}

func copyObject(object map[string]any) map[string]any { return runtime.DeepCopyJSON(object) }
