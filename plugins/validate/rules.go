package validate

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// maxPartialCompiles bounds the work that is lost when objects keep reaching new rules.
const maxPartialCompiles = 2

// rules are the CEL rules of one schema. Compiling them is most of the cost of a
// real CRD, and a rule runs only where an object has a value. So at first only
// the rules that objects reach are compiled.
type rules struct {
	root       *shape
	isResource bool
	holders    int      // how many parts of the schema have rules
	fieldPaths []string // dotted

	mu       sync.Mutex // held while compiling
	compiles int
	current  atomic.Pointer[compiledRules]
}

type compiledRules struct {
	validator *cel.Validator
	holders   map[*shape]bool // nil for all of them
}

// note takes account of one part of the schema.
func (r *rules) note(node *structuralschema.Structural) {
	if len(node.XValidations) > 0 {
		r.holders++
	}
	for _, rule := range node.XValidations {
		if rule.FieldPath != "" {
			r.fieldPaths = append(r.fieldPaths, dotted(rule.FieldPath))
		}
	}
}

func (r *rules) run(ctx context.Context, object, old map[string]any, options ...cel.Option) field.ErrorList {
	var previous any // a nil map would not be a nil interface
	if old != nil {
		previous = old
	}
	errs, _ := r.validatorFor(object).Validate(ctx, nil, r.root.schema, object, previous, celconfig.RuntimeCELCostBudget, options...)
	return errs
}

func (r *rules) validatorFor(object map[string]any) *cel.Validator {
	if current := r.current.Load(); r.covers(current, object) {
		return current.validator
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	current := r.current.Load()
	if r.covers(current, object) {
		return current.validator
	}
	schema, holders := r.root.schema, map[*shape]bool{}
	if current != nil {
		maps.Copy(holders, current.holders)
	}
	r.root.reach(object, func(holder *shape) { holders[holder] = true })
	if r.compiles++; r.compiles > maxPartialCompiles || len(holders) == r.holders {
		holders = nil
	} else {
		schema = r.root.withRulesOf(holders)
	}
	current = &compiledRules{cel.NewValidator(schema, r.isResource, celconfig.PerCallLimit), holders}
	r.current.Store(current)
	return current.validator
}

func (r *rules) covers(compiled *compiledRules, object map[string]any) bool {
	if compiled == nil || compiled.holders == nil {
		return compiled != nil
	}
	covered := true
	r.root.reach(object, func(holder *shape) { covered = covered && compiled.holders[holder] })
	return covered
}

// reach calls visit for each part of the schema that has rules, and a value to run them on.
func (s *shape) reach(value any, visit func(*shape)) {
	if s == nil {
		return
	}
	if s.once.Do(s.prepare); len(s.schema.XValidations) > 0 {
		visit(s)
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.item().reach(item, visit)
		}
	case map[string]any:
		for name, child := range value {
			s.field(name).reach(child, visit)
		}
	}
}

// withRulesOf returns the schema with all its types, but only the rules of holders.
func (s *shape) withRulesOf(holders map[*shape]bool) *structuralschema.Structural {
	s.once.Do(s.prepare)
	schema := *s.schema
	if !holders[s] {
		schema.XValidations = nil
	}
	schema.Properties = maps.Clone(schema.Properties)
	for name, property := range s.properties {
		schema.Properties[name] = *property.withRulesOf(holders)
	}
	if schema.Items != nil {
		schema.Items = s.others.withRulesOf(holders)
	} else if s.others != nil {
		schema.AdditionalProperties = &structuralschema.StructuralOrBool{Bool: schema.AdditionalProperties.Bool, Structural: s.others.withRulesOf(holders)}
	}
	return &schema
}

// readAt returns where a rule stands that has a fieldPath and reports at path, or "" if none could.
func (r *rules) readAt(path string) string {
	for _, suffix := range r.fieldPaths {
		if holder, found := strings.CutSuffix("."+dotted(path), suffix); found {
			return cmp.Or(holder, ".")
		}
	}
	return ""
}

// dotted gives the steps of a path one spelling, whether they name a property, a key or an index.
func dotted(path string) string {
	return strings.NewReplacer("['", ".", "']", "", "[", ".", "]", "").Replace(path)
}

// blocksRules reports whether err keeps the server from running rules, which
// rely on the types and bounds of the schema.
func blocksRules(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, err.Type)
}
