package resource_test

import (
	"fmt"
	"log"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// An edit returns a new resource, and each value knows the place that set it.
func Example() {
	resources, err := resource.Parse(&diag.File{Name: "web.yaml", Text: `apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports: [{port: 80}]
`})
	if err != nil {
		log.Fatal(err)
	}
	web := resources[0]
	moved := web.WithString("prod", diag.Pos{}, "metadata", "namespace")

	fmt.Println(web, "and", moved)
	fmt.Println(moved.Errorf("spec.ports[0].port", "is taken"))
	// Output:
	// Service "web" and Service "prod/web"
	// web.yaml:5:18: Service "prod/web": spec.ports[0].port: is taken
}

func ExampleFromValue() {
	r, err := resource.FromValue(map[string]any{"kind": "Widget", "metadata": map[string]any{"name": "on"}}, diag.Pos{})
	if err != nil {
		log.Fatal(err)
	}
	text, _ := r.AsYAML()
	fmt.Printf("%s", text)
	// Output:
	// kind: Widget
	// metadata:
	//   name: "on"
}
