package provider

import (
	"context"
	"encoding/json"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/strake-dev/strake/plugins/validate"
)

// A Schema is a structural schema in YAML or JSON, as under a CRD's
// openAPIV3Schema: with defaults and CEL rules. The empty Schema allows anything.
type Schema string

func (s Schema) compile() (*validate.Schema, error) {
	var props apiextensionsv1.JSONSchemaProps
	if err := yaml.UnmarshalStrict([]byte(s), &props); err != nil {
		return nil, err
	}
	return validate.NewSchema(&props)
}

// schemas compiles each schema once, when it is first needed.
type schemas struct {
	compiled sync.Map // of Schema to func() (*validate.Schema, error)
}

// admit validates object, as an update of old if there is one, and returns it with its defaults.
func (c *schemas) admit(ctx context.Context, s Schema, object, old Object) (Object, Diagnostics) {
	if s == "" {
		return object, nil
	}
	compile, _ := c.compiled.LoadOrStore(s, sync.OnceValues(s.compile))
	schema, err := compile.(func() (*validate.Schema, error))()
	if err != nil {
		return nil, Errorf("", "the provider's own schema is invalid: %w", err)
	}

	var fields, oldFields map[string]any
	if err := kjson.Unmarshal(object, &fields); err != nil || fields == nil {
		return nil, Errorf("", "expected a JSON object")
	}
	if len(old) > 0 && kjson.Unmarshal(old, &oldFields) != nil {
		return nil, Errorf("", "the old object is not a JSON object")
	}
	found := schema.Update(ctx, fields, oldFields)
	schema.Default(fields)
	defaulted, err := json.Marshal(fields)
	return defaulted, append(found, FromError(err)...)
}
