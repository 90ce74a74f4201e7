package resmap_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

func ExampleMergeWithOverride() {
	load := resmap.FSLoader(fstest.MapFS{
		"base.yaml": {Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {LOG: debug, COLOR: blue}}")},
		"prod.env":  {Data: []byte("LOG=error\n")},
	})
	base, err := resmap.FromFiles(load, "base.yaml")
	if err != nil {
		log.Fatal(err)
	}
	prod, err := resmap.FromConfigMapArgs(load, nil, kustomization.ConfigMapArgs{Name: "web", Behavior: resource.Merge, Envs: []string{"prod.env"}})
	if err != nil {
		log.Fatal(err)
	}
	merged, err := resmap.MergeWithOverride(base, prod)
	if err != nil {
		log.Fatal(err)
	}
	text, _ := merged.EncodeAsYAML()
	fmt.Printf("%s", text)
	// Output:
	// apiVersion: v1
	// data:
	//   COLOR: blue
	//   LOG: error
	// kind: ConfigMap
	// metadata:
	//   name: web
}

func ExampleMergeWithoutOverride() {
	account := &fstest.MapFile{Data: []byte("{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}")}
	load := resmap.FSLoader(fstest.MapFS{"a.yaml": account, "b.yaml": account})
	a, _ := resmap.FromFiles(load, "a.yaml")
	b, _ := resmap.FromFiles(load, "b.yaml")
	_, err := resmap.MergeWithoutOverride(a, b)
	fmt.Println(err)
	// Output: b.yaml:1:1: ServiceAccount "web" is defined twice (it is also defined at a.yaml:1:1) (to change a resource, use a patch)
}
