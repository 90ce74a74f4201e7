package xrd_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/compose/xrd"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

func parse(t *testing.T, text string) []*resource.Resource {
	t.Helper()
	items, err := resource.Parse(&diag.File{Name: "in.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return items
}

func definition(version, extra string) string {
	return fmt.Sprintf(`
apiVersion: apiextensions.crossplane.io/%s
kind: CompositeResourceDefinition
metadata: {name: xapps.example.org}
spec:
  %s
  group: example.org
  names: {kind: XApp, plural: xapps, categories: [apps]}
  versions:
  - {name: v0, served: false, schema: {openAPIV3Schema: {type: object}}}
  - {name: v1beta1, served: true, deprecated: true, schema: {openAPIV3Schema: {type: object}}}
  - name: v1
    served: true
    referenceable: true
    subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
    schema:
      openAPIV3Schema:
        type: object
        required: [dropped]
        x-kubernetes-validations: [{rule: "true"}]
        properties:
          dropped: {type: string}
          metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
          spec:
            type: object
            required: [size]
            maxProperties: 1
            oneOf: [{required: [size]}]
            x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-validations: [{rule: self.size > 0}]
            properties: {size: {type: integer, default: 3}, crossplane: {type: string}}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties: {size: {type: integer}, conditions: {type: string}}
`, version, extra)
}

func TestCRDsMatchCrossplanes(t *testing.T) {
	for _, extra := range []string{
		"",
		"scope: Namespaced",
		"scope: Cluster\n  defaultCompositionUpdatePolicy: Manual",
		"claimNames: {kind: App, plural: apps}\n  defaultCompositeDeletePolicy: Foreground\n  conversion: {strategy: None}",
	} {
		source := parse(t, definition("v1", extra))[0]
		got, err := xrd.CRDs(source)
		if err != nil {
			t.Fatal(err)
		}
		want := crossplaneCRDs(t, source)
		if len(got) != len(want) {
			t.Fatalf("%s: got %d CRDs, want %d", extra, len(got), len(want))
		}
		for i := range want {
			diff := cmp.Diff(want[i].Spec, got[i].Spec, cmpopts.EquateEmpty(),
				cmpopts.SortSlices(func(a, b string) bool { return a < b }),
				cmpopts.IgnoreFields(apiextensionsv1.JSONSchemaProps{}, "Description"),
				cmpopts.IgnoreFields(apiextensionsv1.CustomResourceDefinitionVersion{}, "AdditionalPrinterColumns"))
			if diff != "" || got[i].Name != want[i].Name {
				t.Errorf("%s: %s differs from Crossplane's %s:\n%s", extra, got[i].Name, want[i].Name, diff)
			}
		}
	}
}

func crossplaneCRDs(t *testing.T, source *resource.Resource) []*apiextensionsv1.CustomResourceDefinition {
	var typed xpv1.CompositeResourceDefinition
	text, _ := source.MarshalJSON()
	if err := json.Unmarshal(text, &typed); err != nil {
		t.Fatal(err)
	}
	composite, err := xcrd.ForCompositeResource(&typed)
	crds := []*apiextensionsv1.CustomResourceDefinition{composite}
	if err == nil && typed.OffersClaim() {
		composite, err = xcrd.ForCompositeResourceClaim(&typed)
		crds = append(crds, composite)
	}
	if err != nil {
		t.Fatal(err)
	}
	return crds
}

func TestVersionTwoIsNamespacedByDefault(t *testing.T) {
	crds, err := xrd.CRDs(parse(t, definition("v2", ""))[0])
	if err != nil || crds[0].Spec.Scope != apiextensionsv1.NamespaceScoped {
		t.Errorf("got %v, %v", crds, err)
	}
}

func TestBadXRDs(t *testing.T) {
	good := definition("v2", "")
	for _, c := range []struct{ text, want string }{
		{definition("v2", "scope: namespaced"), `in.yaml:6:10: CompositeResourceDefinition "xapps.example.org": spec.scope: unknown scope`},
		{definition("v2", "claimNames: {kind: App}"), "spec.claimNames: only an XRD whose scope is LegacyCluster"},
		{strings.Replace(good, "plural: xapps,", "", 1), "spec.names.plural: this field is required"},
		{strings.Replace(good, "referenceable: true", "", 1), "exactly one version must be referenceable, but 0 are"},
		{strings.Replace(good, ", schema: {openAPIV3Schema: {type: object}}", "", 1), "spec.versions[0].schema.openAPIV3Schema: this field is required"},
		{strings.Replace(good, "required: [size]\n", "required: true\n", 1), "required"},
	} {
		if _, err := xrd.CRDs(parse(t, c.text)[0]); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestCheckCompositions(t *testing.T) {
	const (
		function = "---\n{apiVersion: pkg.crossplane.io/v1, kind: Function, metadata: {name: function-a}}\n"
		ref      = "compositeTypeRef: {apiVersion: example.org/v1, kind: XApp}, "
		step     = "{step: a, functionRef: {name: function-a}}"
		pipeline = "pipeline: [" + step + "]"
	)
	known := "---" + definition("v2", "") + function
	for _, c := range []struct{ name, spec, others, want string }{
		{"sound", ref + pipeline, known, ""},
		{"all else is kept elsewhere", ref + pipeline, "", ""},
		{"another group's XRD", "compositeTypeRef: {apiVersion: other.org/v1, kind: X}, " + pipeline, known, ""},
		{"unknown mode", ref + "mode: pipeline, " + pipeline, "", `error spec.mode: unknown mode "pipeline"`},
		{"ignored pipeline", ref + "mode: Resources, " + pipeline, "", "error spec.mode: the pipeline is ignored"},
		{"old mode", ref + "resources: []", "", "warning spec.mode: Crossplane 2 has no Resources mode"},
		{"no steps", ref + "mode: Pipeline", "", "error spec.pipeline: a pipeline needs"},
		{"repeated step", ref + "pipeline: [" + step + "," + step + "]", "", `error spec.pipeline[1].step: "a" is already the name of spec.pipeline[0]`},
		{"no function", ref + "pipeline: [{step: a}]", "", "error spec.pipeline[0].functionRef.name: this field is required"},
		{"repeated credential", ref + "pipeline: [{step: a, functionRef: {name: f}, credentials: [{name: c}, {name: c}]}]", "", "error spec.pipeline[0].credentials[1].name"},
		{"no type", pipeline, "", "error spec.compositeTypeRef: an apiVersion and a kind are required"},
		{"version not served", strings.Replace(ref, "/v1", "/v0", 1) + pipeline, known, "error spec.compositeTypeRef.apiVersion: CompositeResourceDefinition"},
		{"not referenceable", strings.Replace(ref, "/v1", "/v1beta1", 1) + pipeline, known, "warning spec.compositeTypeRef.apiVersion: Crossplane will not use"},
		{"misspelt kind", strings.Replace(ref, "XApp", "Xapp", 1) + pipeline, known, "warning spec.compositeTypeRef.kind: no XRD here defines Xapp"},
		{"missing function", ref + strings.Replace(pipeline, "function-a", "function-b", 1), known, "warning spec.pipeline[0].functionRef.name: no Function here"},
	} {
		t.Run(c.name, func(t *testing.T) {
			items := parse(t, "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata: {name: c}\nspec: {"+c.spec+"}\n"+c.others)
			var got []string
			for _, d := range krm.Diagnose(xrd.CheckCompositions(items), items, nil) {
				got = append(got, fmt.Sprintf("%s %s: %s", d.Severity, d.Field, d.Message))
			}
			if len(got) != min(1, len(c.want)) || len(got) == 1 && !strings.HasPrefix(got[0], c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
