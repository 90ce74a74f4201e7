package transformers_test

import (
	"context"
	"fmt"
	"log"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
	"github.com/strake-dev/strake/transformers"
)

func ExampleReplicas() {
	pools, err := resource.Parse(&diag.File{Name: "pool.yaml", Text: "{apiVersion: example.com/v1, kind: Pool, metadata: {name: batch}}"})
	if err != nil {
		log.Fatal(err)
	}
	m, err := resmap.New(pools...)
	if err != nil {
		log.Fatal(err)
	}
	scale := transformers.Replicas{
		Replica: kustomization.Replica{Name: "batch", Count: 3},
		Fields:  transformers.NewFields(kustomization.FieldSpec{Path: "spec/workers", Create: true}),
	}
	if err := scale.Transform(context.Background(), m, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Resources()[0].Root().At("spec", "workers").Text())
	// Output: 3
}
