package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/strake-dev/strake/internal/testenv"
)

const validatedTree = `
-- kustomization.yaml --
resources: [crd.yaml, thing.yaml]
transformers: [validate.yaml]
-- validate.yaml --
apiVersion: strake.dev/v1alpha1
kind: Validate
metadata:
  name: validate
  annotations:
    config.kubernetes.io/function: 'exec: {path: strake-fn}'
mode: strict
-- crd.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: things.example.com
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  group: example.com
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, properties: {size: {type: integer, maximum: 5}, tier: {type: string, default: gold}}}
-- thing.yaml --
apiVersion: example.com/v1
kind: Thing
metadata: {name: a}
size: %d
`

func TestValidateUnderBuilders(t *testing.T) {
	t.Setenv("PATH", testenv.Binaries(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
	for builder, flags := range map[string][]string{"kustomize": nil, "strake": {"--validate=ignore"}} {
		t.Run(builder, func(t *testing.T) {
			build := func(size int) testenv.Outcome {
				args := append([]string{"build", "--enable-alpha-plugins", "--enable-exec"}, flags...)
				return testenv.Run(t, testenv.Tree(t, fmt.Sprintf(validatedTree, size)), testenv.Tool(t, builder), args...)
			}
			if got, want := build(5).MustSucceed(t), "apiVersion: example.com/v1\nkind: Thing\nmetadata:\n  name: a\nsize: 5\n"; got != want {
				t.Errorf("got:\n%s", got)
			}
			if got := build(6); got.ExitCode == 0 || !strings.Contains(got.Stderr, "size: invalid value 6") {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestConfigurationMistakes(t *testing.T) {
	const own = "functionConfig: {apiVersion: strake.dev/v1alpha1, metadata: {name: a}, "
	for config, want := range map[string]string{
		"":                                      "has no functionConfig",
		"functionConfig: {apiVersion: v1}":      `no function in "v1"`,
		own + "kind: Validat}":                  "did you mean `Validate`?",
		own + "kind: Validate, mode: strikt}":   "did you mean `strict`?",
		own + "kind: Validate, cluster: true}":  "cluster",
		own + "kind: Validate, crds: [a.yaml]}": "expected a whole CustomResourceDefinition",
	} {
		cmd := exec.Command(filepath.Join(testenv.Binaries(t), "strake-fn"))
		cmd.Stdin = strings.NewReader("kind: ResourceList\n" + config)
		if got := testenv.RunCommand(t, cmd); got.ExitCode != 1 || !strings.Contains(got.Stderr, want) || !strings.Contains(got.Stdout, "results:") {
			t.Errorf("%s: got %+v, want %q", config, got, want)
		}
	}
}
