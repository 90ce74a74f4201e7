package validator_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/validator"
	"github.com/strake-dev/strake/plugins/validate"
)

func ExampleNew() {
	files := fstest.MapFS{
		"kustomization.yaml": {Data: []byte("resources: [thing.yaml]\ncrds: [crd.yaml]")},
		"thing.yaml":         {Data: []byte("apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\nsize: 9")},
		"crd.yaml": {Data: []byte(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, properties: {size: {type: integer, maximum: 5}}}`)},
	}
	_, err := api.Build(context.Background(), ".", api.Options{FS: api.FromFS(files), Validator: validator.New(validate.Options{})})
	fmt.Println(err)
	// Output: thing.yaml:4:7: Thing "a": size: invalid value 9: should be less than or equal to 5
}
