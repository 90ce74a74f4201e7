package scaffold_test

import (
	"strings"
	"testing"

	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/scaffold"
)

const xrd = `---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xdisks.example.org}
spec:
  group: example.org
  names: {kind: XDisk, plural: xdisks}
  versions:
  - {name: v0, served: false}
  - {name: v1, served: true, referenceable: true}
  - {name: v2, served: true}
`

type options = scaffold.CompositionOptions

func TestCompositionIsOneThatCrossplaneReads(t *testing.T) {
	var log diag.Log
	windows := "\ufeff" + strings.ReplaceAll(xrd+strings.ReplaceAll(xrd, "XDisk", "XOther"), "\n", "\r\n")
	text, err := scaffold.Composition(&diag.File{Text: windows},
		options{Kind: "XDisk", Name: "123", Provider: "no", ConnectionSecretNamespace: "true"}, &log)
	if err != nil || len(log.List()) > 0 {
		t.Fatal(err, log.List())
	}
	var c xpv1.Composition
	if err := yaml.UnmarshalStrict(text, &c); err != nil {
		t.Fatal(err)
	}
	got := []string{
		c.Name, c.Labels["provider"], c.Labels["crossplane.io/xrd"], *c.Spec.WriteConnectionSecretsToNamespace,
		c.Spec.CompositeTypeRef.APIVersion, c.Spec.CompositeTypeRef.Kind, string(c.Spec.Mode),
	}
	if diff := cmp.Diff([]string{"123", "no", "xdisks.example.org", "true", "example.org/v1", "XDisk", "Pipeline"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCompositionSays(t *testing.T) {
	for _, c := range []struct {
		file    string
		options options
		fails   bool
		want    string
	}{
		{"", options{}, true, "xrd.yaml: the file holds no CompositeResourceDefinition"},
		{xrd + xrd, options{}, true, "choose one with --kind"},
		{xrd, options{Kind: "Disk"}, true, "it defines: XDisk"},
		{xrd, options{XRDVersion: "v0"}, true, "it serves: v1, v2"},
		{strings.Replace(xrd, "referenceable: true", "", 1), options{}, true, "exactly one version must be referenceable"},
		{xrd, options{Name: "a\nkind: b"}, true, "is not a valid name"},
		{xrd, options{Provider: strings.Repeat("a", 64)}, true, "is not a valid provider label"},
		{xrd, options{ConnectionSecretNamespace: "a.b"}, true, "is not a valid namespace"},
		{xrd, options{XRDVersion: "v2"}, false, "until version v2 is referenceable"},
		{strings.Replace(xrd, "io/v1", "io/v2", 1), options{ConnectionSecretNamespace: "a"}, false, "this XRD's is Namespaced"},
	} {
		var log diag.Log
		_, err := scaffold.Composition(&diag.File{Name: "xrd.yaml", Text: c.file}, c.options, &log)
		if got := append(log.List(), diag.From(err)...).Error(); c.fails != (err != nil) || !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.options, got, c.want)
		}
	}
}
