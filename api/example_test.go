package api_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

func ExampleBuild() {
	result, err := api.Build(context.Background(), "../examples/crd/prod", api.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range result.Resources.All() {
		fmt.Println(r.Kind(), "from", filepath.Base(r.Pos().FileName()))
	}
	// Output:
	// CustomResourceDefinition from crd.yaml
	// WorkerPool from pool.yaml
}

func ExampleFromFS() {
	files := fstest.MapFS{
		"base/kustomization.yaml": {Data: []byte("resources: [account.yaml]")},
		"base/account.yaml":       {Data: []byte("{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}")},
		"prod/kustomization.yaml": {Data: []byte("{resources: [../base], namespace: prod}")},
	}
	result, err := api.Build(context.Background(), "prod", api.Options{FS: api.FromFS(files)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", result.YAML())
	// Output:
	// apiVersion: v1
	// kind: ServiceAccount
	// metadata:
	//   name: web
	//   namespace: prod
}

// The base is built once, and a target that fails does not hide the others.
func ExampleEngine_BuildAll() {
	files := fstest.MapFS{
		"base/kustomization.yaml": {Data: []byte("resources: [account.yaml]")},
		"base/account.yaml":       {Data: []byte("{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}")},
		"dev/kustomization.yaml":  {Data: []byte("{resources: [../base], namePrefix: dev-}")},
		"lab/kustomization.yaml":  {Data: []byte("{resources: [../gone]}")},
		"prod/kustomization.yaml": {Data: []byte("{resources: [../base], namePrefix: prod-}")},
	}
	engine := api.NewEngine(api.DefaultCacheSize)
	for result, err := range engine.BuildAll(context.Background(), api.Options{FS: api.FromFS(files)}, "./...") {
		if err != nil {
			fmt.Println(result.Target, "failed:", diag.From(err)[0].Message)
			continue
		}
		fmt.Println(result.Target, result.Resources.IDs())
	}
	// Output:
	// dev [ServiceAccount "dev-web"]
	// lab failed: ../gone does not exist
	// prod [ServiceAccount "prod-web"]
}

func Example_diagnostics() {
	files := fstest.MapFS{"kustomization.yaml": {Data: []byte("resources: []\nnamePrefx: prod-\n")}}
	result, err := api.Build(context.Background(), ".", api.Options{FS: api.FromFS(files)})

	for _, d := range diag.From(err) {
		fmt.Printf("line %d of %s is wrong\n", d.Pos.Line, d.Pos.FileName())
	}
	_ = diag.Printer{}.Print(os.Stdout, result.Diagnostics)
	// Output:
	// line 2 of kustomization.yaml is wrong
	// kustomization.yaml:2:1: error: unknown field "namePrefx"
	//   2 | namePrefx: prod-
	//     | ^^^^^^^^^
	//   hint: did you mean `namePrefix`?
}

// A function that runs in the process needs no container and no permission.
func Example_function() {
	tenant := func(_ context.Context, list *krm.List) error {
		namespace, err := resource.FromValue(map[string]any{
			"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]string{"name": list.Config.Name()},
		}, list.Config.Pos())
		list.Items = []*resource.Resource{namespace}
		return err
	}

	options := api.Options{FS: api.FromFS(fstest.MapFS{
		"kustomization.yaml": {Data: []byte("generators: [tenant.yaml]")},
		"tenant.yaml":        {Data: []byte("{apiVersion: example.com/v1, kind: Tenant, metadata: {name: shop}}")},
	})}
	options.Functions.InProcess = map[resource.Gvk]krm.Function{resource.NewGvk("example.com/v1", "Tenant"): tenant}
	result, err := api.Build(context.Background(), ".", options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", result.YAML())
	// Output:
	// apiVersion: v1
	// kind: Namespace
	// metadata:
	//   name: shop
}

// owner is a transformer that labels every resource with a team.
type owner struct {
	kustomization.Source
	Team string `json:"team"`
}

func (o owner) Transform(_ context.Context, m *resmap.ResMap, log *diag.Log) error {
	return m.Update(func(r *resource.Resource) (*resource.Resource, error) {
		if old := r.Labels().Get("team").Text(); old != "" && !strings.EqualFold(old, o.Team) {
			warning := r.Errorf("metadata.labels.team", "taken over by %s", o.Team)
			warning.Severity = diag.Warning
			log.Add(warning)
		}
		return r.WithString(o.Team, o.At("team").Pos(), "metadata", "labels", "team"), nil
	})
}

func ExampleTransformerFunction() {
	function := api.TransformerFunction(func(config *resource.Resource) (resmap.Transformer, error) {
		var o owner
		err := kustomization.Decoder{}.Decode(config.Root().Get("spec"), &o)
		return o, err
	})

	options := api.Options{FS: api.FromFS(fstest.MapFS{
		"kustomization.yaml": {Data: []byte("{resources: [account.yaml], transformers: [owner.yaml]}")},
		"account.yaml":       {Data: []byte("{apiVersion: v1, kind: ServiceAccount, metadata: {name: web, labels: {team: ops}}}")},
		"owner.yaml":         {Data: []byte("{apiVersion: example.com/v1, kind: Owner, metadata: {name: o}, spec: {team: shop}}")},
	})}
	options.Functions.InProcess = map[resource.Gvk]krm.Function{resource.NewGvk("example.com/v1", "Owner"): function}
	result, err := api.Build(context.Background(), ".", options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s%s\n", result.YAML(), result.Diagnostics)
	// Output:
	// apiVersion: v1
	// kind: ServiceAccount
	// metadata:
	//   labels:
	//     team: shop
	//   name: web
	// account.yaml:1:77: ServiceAccount "web": metadata.labels.team: taken over by shop
}
