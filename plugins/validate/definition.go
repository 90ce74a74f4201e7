package validate

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "sigs.k8s.io/json"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/compose/xrd"
	"github.com/strake-dev/strake/resource"
)

const crdGroup, crdKind = "apiextensions.k8s.io", "CustomResourceDefinition"

// A definition is a CRD, or the CRDs that an XRD stands for, by kind.
type definition struct {
	crds map[string]*CRD
}

// parseDefinition reads a CRD or an XRD from compact JSON.
func parseDefinition(text string) (*definition, error) {
	if text == "" {
		return nil, errors.New("JSON cannot hold it")
	}
	marked := map[string]*secrets{}
	if strings.Contains(text, sensitiveMarker) {
		object, err := decodeObject(text)
		if err != nil {
			return nil, err
		}
		for _, version := range versionSchemas(object) {
			marked[version.name] = findSecrets(version.schema, false)
		}
		encoded, err := json.Marshal(object)
		if err != nil {
			return nil, err
		}
		text = string(encoded)
	}
	typed, err := decodeDefinitions(text)
	if err != nil {
		return nil, err
	}
	d := &definition{crds: map[string]*CRD{}}
	for _, one := range typed {
		crd := NewCRD(one)
		crd.sensitive = len(marked) > 0
		for _, version := range crd.versions {
			version.secrets = marked[version.Name]
		}
		d.crds[one.Spec.Names.Kind] = crd
	}
	return d, nil
}

func decodeDefinitions(text string) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := kjson.UnmarshalCaseSensitivePreserveInts([]byte(text), crd); err != nil || !xrd.IsXRD(crd.APIVersion, crd.Kind) {
		return []*apiextensionsv1.CustomResourceDefinition{crd}, err
	}
	r, err := parseResource(text)
	if err != nil {
		return nil, err
	}
	crds, err := xrd.CRDs(r)
	if err != nil {
		return nil, errors.New(diag.From(err)[0].Summary()) // its position is in no file of the user's
	}
	return crds, nil
}

func parseResource(text string) (*resource.Resource, error) {
	docs, err := yamlio.ParseString("<request>", text)
	if err != nil {
		return nil, err
	}
	return resource.Unchecked(docs[0]), nil
}

type versionSchema struct {
	name, path string
	schema     map[string]any
}

// versionSchemas returns the schemas of a CRD or an XRD as they were written.
func versionSchemas(definition map[string]any) (schemas []versionSchema) {
	versions, _, _ := unstructured.NestedFieldNoCopy(definition, "spec", "versions")
	list, _ := versions.([]any)
	for i, entry := range list {
		version, _ := entry.(map[string]any)
		value, _, _ := unstructured.NestedFieldNoCopy(version, "schema", "openAPIV3Schema")
		if schema, ok := value.(map[string]any); ok {
			name, _ := version["name"].(string)
			schemas = append(schemas, versionSchema{name, fmt.Sprintf("spec.versions[%d].schema.openAPIV3Schema", i), schema})
		}
	}
	return schemas
}

// holdsSchemas reports whether a keyword's value is a map of schemas, or else a schema or a list of them.
func holdsSchemas(keyword string) (byName, ok bool) {
	switch keyword {
	case "properties", "patternProperties", "definitions", "$defs":
		return true, true
	case "items", "additionalProperties", "additionalItems", "not", "allOf", "anyOf", "oneOf":
		return false, true
	}
	return false, false
}

// walkSchema calls visit for a schema as it was written, and then for each one inside it.
func walkSchema(value any, path string, visit func(schema map[string]any, path string)) {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			walkSchema(item, fmt.Sprintf("%s[%d]", path, i), visit)
		}
	case map[string]any:
		visit(value, path)
		for keyword, inner := range value {
			byName, ok := holdsSchemas(keyword)
			if named, _ := inner.(map[string]any); byName {
				for name, schema := range named {
					walkSchema(schema, path+"."+keyword+"["+name+"]", visit)
				}
			} else if ok {
				walkSchema(inner, path+"."+keyword, visit)
			}
		}
	}
}
