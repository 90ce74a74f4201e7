package api_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	upstream "sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/krusty"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/testenv"
)

// servicesArchive is an overlay on a base of services, each a Deployment, a Service and a generated ConfigMap.
func servicesArchive(services int) string {
	var files, resources, generators, patches strings.Builder
	for i := range services {
		fmt.Fprintf(&resources, "- app%d.yaml\n", i)
		fmt.Fprintf(&generators, "- {name: app%d, literals: [LOG=info, PORT=8080]}\n", i)
		fmt.Fprintf(&files, `-- base/app%[1]d.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app%[1]d
spec:
  selector:
    matchLabels: {app: app%[1]d}
  template:
    metadata:
      labels: {app: app%[1]d}
    spec:
      containers:
      - name: main
        image: example.com/app:1.0
        ports: [{name: http, containerPort: 8080}]
        envFrom: [{configMapRef: {name: app%[1]d}}]
        readinessProbe:
          httpGet: {path: /ready, port: http}
---
apiVersion: v1
kind: Service
metadata:
  name: app%[1]d
spec:
  selector: {app: app%[1]d}
  ports: [{port: 80, targetPort: http}]
`, i)
		if i%5 == 0 {
			fmt.Fprintf(&patches, "- path: app%d.yaml\n", i)
			fmt.Fprintf(&files, `-- prod/app%[1]d.yaml --
apiVersion: apps/v1
kind: Deployment
metadata: {name: app%[1]d}
spec: {template: {spec: {containers: [{name: main, resources: {limits: {memory: 1Gi}}}]}}}
`, i)
		}
	}
	return fmt.Sprintf(`%s-- base/kustomization.yaml --
resources:
%sconfigMapGenerator:
%s-- prod/kustomization.yaml --
resources: [../base]
namespace: prod
namePrefix: prod-
labels: [{pairs: {env: prod}, includeSelectors: true}]
images: [{name: example.com/app, newTag: "2.0"}]
patches:
%s`, &files, &resources, &generators, &patches)
}

func asYAML[Map interface{ AsYaml() ([]byte, error) }](m Map, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return m.AsYaml()
}

// BenchmarkLibrary goes from files on disk to YAML. Cold is a new engine, or, for
// kustomize, a schema that was reset, as a tool must that serves many tenants.
func BenchmarkLibrary(b *testing.B) {
	for _, services := range []int{3, 30, 150} {
		dir, disk := filepath.Join(testenv.Tree(b, servicesArchive(services)), "prod"), filesys.MakeFsOnDisk()
		shared := api.NewEngine(api.DefaultCacheSize)
		kustomize := func() ([]byte, error) {
			return asYAML(upstream.MakeKustomizer(upstream.MakeDefaultOptions()).Run(disk, dir))
		}
		adapter := func(engine *api.Engine) ([]byte, error) {
			options := krusty.MakeDefaultOptions()
			options.Engine = engine
			return asYAML(krusty.MakeKustomizer(options).Run(disk, dir))
		}
		native := func(engine *api.Engine) ([]byte, error) {
			result, err := engine.Build(b.Context(), dir, api.Options{Order: kustomization.FIFOOrder})
			return result.YAML(), err
		}

		want, err := kustomize()
		if err != nil {
			b.Fatal(err)
		}
		for _, way := range []struct {
			name  string
			build func() ([]byte, error)
		}{
			{"kustomize/cold", func() ([]byte, error) { openapi.ResetOpenAPI(); return kustomize() }},
			{"kustomize/warm", kustomize},
			{"adapter/cold", func() ([]byte, error) { return adapter(nil) }},
			{"adapter/warm", func() ([]byte, error) { return adapter(shared) }},
			{"api/cold", func() ([]byte, error) { return native(api.NewEngine(api.DefaultCacheSize)) }},
			{"api/warm", func() ([]byte, error) { return native(shared) }},
		} {
			b.Run(fmt.Sprintf("resources=%d/%s", 3*services, way.name), func(b *testing.B) {
				if got, err := way.build(); err != nil || !bytes.Equal(got, want) {
					b.Fatalf("the output differs from kustomize's: %v", err)
				}
				b.ReportAllocs()
				for b.Loop() {
					_, _ = way.build()
				}
			})
		}
	}
}
