package validate

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"sync"

	openapierrors "github.com/go-openapi/errors"
	"github.com/go-openapi/spec"
	"github.com/go-openapi/strfmt"
	"github.com/go-openapi/swag/loading"
	jsonschema "github.com/go-openapi/validate"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// A jsonSchema is one schema of a catalogue.
type jsonSchema struct {
	validators sync.Pool // a validator expands references as it goes, so it cannot be shared
	secrets    *secrets
}

func loadSchema(file string, gvk resource.Gvk) (*jsonSchema, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	written, err := readSchema(file)
	if err != nil {
		return nil, err
	}
	s := &jsonSchema{secrets: findSecrets(written, false)}
	if gvk.Group == "" && gvk.Kind == "Secret" {
		s.secrets = &secrets{properties: map[string]*secrets{"data": {all: true}, "stringData": {all: true}}}
	}
	var schema spec.Schema
	if _, err := decodeStrictly(written, &schema); err != nil {
		return nil, err
	}
	loader := localLoader(filepath.Dir(file))
	options := &spec.ExpandOptions{RelativeBase: file, AbsoluteCircularRef: true, PathLoader: func(name string) (json.RawMessage, error) { return loader(name) }}
	if err := spec.ExpandSchemaWithBasePath(&schema, nil, options); err != nil {
		return nil, err
	}
	s.validators.New = func() any {
		return jsonschema.NewSchemaValidator(&schema, nil, "", strfmt.Default, jsonschema.WithPathLoader(loader), jsonschema.WithSkipSchemataResult(true))
	}
	return s, nil
}

// localLoader follows references without a connection. Catalogues refer to their
// own files by the address that they are published at, so a URL means the file of that name in folder.
func localLoader(folder string) func(string, ...loading.Option) (json.RawMessage, error) {
	return func(reference string, _ ...loading.Option) (json.RawMessage, error) {
		address, err := url.Parse(reference)
		if err != nil {
			return nil, err
		}
		file := filepath.Join(folder, path.Base(address.Path))
		if address.Host == "" {
			if file = filepath.FromSlash(address.Path); filepath.VolumeName(strings.TrimPrefix(file, `\`)) != "" {
				file = strings.TrimPrefix(file, `\`)
			}
		}
		schema, err := readSchema(file)
		if err != nil {
			return nil, err
		}
		return json.Marshal(schema)
	}
}

// readSchema returns a schema in the words of draft 4, which the library speaks.
func readSchema(file string) (any, error) {
	text, err := load.Disk{}.ReadFile(file)
	if err != nil {
		return nil, err
	}
	docs, err := yamlio.ParseString(file, text)
	if err != nil {
		return nil, err
	}
	if len(docs) != 1 || !docs[0].IsMap() {
		return nil, diag.Errorf(diag.Pos{}, "%s does not hold one schema", file)
	}
	written := docs[0].Interface()
	walkSchema(written, "", func(schema map[string]any, _ string) {
		delete(schema, "id") // it would move references away from the file
		if value, found := schema["const"]; found {
			schema["enum"] = []any{value}
		}
		for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
			if _, isFlag := schema[exclusive].(bool); !isFlag && schema[exclusive] != nil {
				schema[bound], schema[exclusive] = schema[exclusive], true
			}
		}
	})
	return written, nil
}

func (s *jsonSchema) judge(object map[string]any) (found []check.Finding, err error) {
	defer func() {
		if reason := recover(); reason != nil { // the library's only way to refuse a schema
			err = fmt.Errorf("%v", reason)
		}
	}()
	dropNulls(object)
	validator := s.validators.Get().(*jsonschema.SchemaValidator)
	for _, err := range validator.Validate(object).Errors {
		found = append(found, catalogueFinding(err))
	}
	s.validators.Put(validator)
	return s.secrets.mask(found, object, nil), nil
}

// dropNulls treats a null field as absent, as the server does.
func dropNulls(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	case map[string]any:
		for key, child := range value {
			if dropNulls(child); child == nil {
				delete(value, key)
			}
		}
	}
}

func catalogueFinding(err error) check.Finding {
	invalid, ok := errors.AsType[*openapierrors.Validation](err)
	if !ok {
		path, detail := pathInText(err.Error())
		return errorAt(strings.TrimPrefix(path, "."), "%s", detail)
	}
	path := strings.TrimPrefix(invalid.Name, ".")
	switch invalid.Code() {
	case openapierrors.UnallowedPropertyCode:
		return unknownField(tree.JoinPath(path, tree.PathKey(fmt.Sprint(invalid.Value))), nil)
	case openapierrors.RequiredFailCode:
		return findingOf(field.Required(field.NewPath(path), ""))
	case openapierrors.InvalidTypeCode:
		return findingOf(field.TypeInvalid(field.NewPath(path), nil, err.Error()))
	}
	return findingOf(field.Invalid(field.NewPath(path), nil, err.Error()))
}
