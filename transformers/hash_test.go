package transformers

import (
	"testing"

	"sigs.k8s.io/kustomize/api/hasher"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/strake-dev/strake/resource"
)

func TestHashMatchesKustomize(t *testing.T) {
	for _, line := range []string{
		"v1 ConfigMap a", "v1 ConfigMap a data: {}", `v1 ConfigMap a data: {a10: "<&>", a9: "é\n"}, binaryData: {b: /w==}`,
		"v1 Secret a type: Opaque, data: {a: Yg==}", "v1 Secret a stringData: {a: b}",
	} {
		m := mapOf(t, line)
		want, err := new(hasher.Hasher).Hash(yaml.MustParse(encoded(m)))
		if err != nil {
			t.Fatal(err)
		}
		m.Set(0, m.At(0).WithMeta(func(meta *resource.Meta) { meta.NeedsHash = true }))
		if err := (Hash{}).Transform(t.Context(), m, nil); err != nil || m.At(0).Name() != "a-"+want {
			t.Errorf("%s: got %s, %v; want the hash %s", line, m.At(0).Name(), err, want)
		}
	}
}
