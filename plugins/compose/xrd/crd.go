package xrd

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/resource"
)

type props = apiextensionsv1.JSONSchemaProps

// maxNameLength holds because a composite's name becomes the value of a label.
const maxNameLength = 63

// definition is the part of an XRD's spec that shapes its CRDs.
type definition struct {
	Group      string                                         `json:"group"`
	Names      apiextensionsv1.CustomResourceDefinitionNames  `json:"names"`
	ClaimNames *apiextensionsv1.CustomResourceDefinitionNames `json:"claimNames"`
	Conversion *apiextensionsv1.CustomResourceConversion      `json:"conversion"`
	Versions   []struct {
		apiextensionsv1.CustomResourceDefinitionVersion
		Referenceable bool `json:"referenceable"`
	} `json:"versions"`

	DefaultCompositionUpdatePolicy string `json:"defaultCompositionUpdatePolicy"`
	DefaultCompositeDeletePolicy   string `json:"defaultCompositeDeletePolicy"`
}

// CRDs returns the definition of an XRD's composites, then that of its claims if it has any.
func CRDs(xrd *resource.Resource) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	d, err := readDefinition(xrd)
	if err != nil {
		return nil, err
	}
	scope, crdScope := crossplane.ScopeOf(xrd), apiextensionsv1.ClusterScoped
	if scope == crossplane.Namespaced {
		crdScope = apiextensionsv1.NamespaceScoped
	}
	crds := []*apiextensionsv1.CustomResourceDefinition{
		d.crd(d.Names, "composite", crdScope, d.compositeFields(scope), statusFields(scope)),
	}
	if d.ClaimNames != nil {
		crds = append(crds, d.crd(*d.ClaimNames, "claim", apiextensionsv1.NamespaceScoped, d.claimFields(), statusFields(scope)))
	}
	return crds, nil
}

func readDefinition(xrd *resource.Resource) (*definition, error) {
	spec := xrd.Root().Get("spec")
	for _, field := range []string{"spec.group", "spec.names.kind", "spec.names.plural", "spec.versions"} {
		if at := xrd.Root().Locate(field); !at.Found || at.Node.IsEmpty() {
			return nil, xrd.Errorf(field, "this field is required")
		}
	}
	text, err := yamlio.AppendJSON(nil, spec)
	if err != nil {
		return nil, xrd.Explain(tree.InField("spec", err))
	}
	var d definition
	if err := kjson.UnmarshalCaseSensitivePreserveInts(text, &d); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, xrd.Errorf("spec", "%s cannot be a JSON %s", mismatch.Field, mismatch.Value)
		}
		return nil, xrd.Errorf("spec", "%w", err)
	}
	switch scope := crossplane.ScopeOf(xrd); {
	case scope != crossplane.Namespaced && scope != crossplane.Cluster && scope != crossplane.LegacyCluster:
		return nil, xrd.Errorf("spec.scope", "unknown scope %q", scope).WithHint("use %s, %s or %s", crossplane.Namespaced, crossplane.Cluster, crossplane.LegacyCluster)
	case scope != crossplane.LegacyCluster && d.ClaimNames != nil:
		return nil, xrd.Errorf("spec.claimNames", "only an XRD whose scope is %s can have claims", crossplane.LegacyCluster)
	}
	if count := len(crossplane.Versions(xrd, "referenceable")); count != 1 {
		return nil, xrd.Errorf("spec.versions", "exactly one version must be referenceable, but %d are", count)
	}
	for i, version := range d.Versions {
		if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
			return nil, xrd.Errorf(fmt.Sprintf("spec.versions[%d].schema.openAPIV3Schema", i), "this field is required")
		}
	}
	return &d, nil
}

func (d *definition) crd(names apiextensionsv1.CustomResourceDefinitionNames, category string,
	scope apiextensionsv1.ResourceScope, spec, status fields,
) *apiextensionsv1.CustomResourceDefinition {
	names.Categories = append(slices.Clip(names.Categories), category)
	crd := &apiextensionsv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: apiextensionsv1.SchemeGroupVersion.String(), Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: names.Plural + "." + d.Group},
		Spec:       apiextensionsv1.CustomResourceDefinitionSpec{Group: d.Group, Names: names, Scope: scope, Conversion: d.Conversion.DeepCopy()},
	}
	for _, authored := range d.Versions {
		version := authored.DeepCopy()
		version.Storage = authored.Referenceable
		version.Schema.OpenAPIV3Schema = rootSchema(version.Schema.OpenAPIV3Schema, spec, status)
		if version.Subresources == nil {
			version.Subresources = &apiextensionsv1.CustomResourceSubresources{}
		}
		version.Subresources.Status = &apiextensionsv1.CustomResourceSubresourceStatus{}
		crd.Spec.Versions = append(crd.Spec.Versions, *version)
	}
	return crd
}

// rootSchema keeps only those parts of the author's schema that Crossplane keeps.
func rootSchema(authored *props, ownSpec, ownStatus fields) *props {
	nameLimit := int64(maxNameLength)
	if limit := authored.Properties["metadata"].Properties["name"].MaxLength; limit != nil {
		nameLimit = min(nameLimit, *limit)
	}
	spec := section(authored.Properties["spec"], ownSpec)
	spec.XPreserveUnknownFields = authored.Properties["spec"].XPreserveUnknownFields

	root := object(fields{
		"apiVersion": text(),
		"kind":       text(),
		"metadata":   object(fields{"name": {Type: "string", MaxLength: &nameLimit}}),
		"spec":       spec,
		"status":     section(authored.Properties["status"], ownStatus),
	}, "spec")
	root.Description, root.XValidations = authored.Description, authored.XValidations
	return &root
}

// section returns the schema of spec or status, in which Crossplane's own fields win.
func section(authored props, own fields) props {
	merged := fields{}
	maps.Copy(merged, authored.Properties)
	maps.Copy(merged, own)
	schema := object(merged, authored.Required...)
	schema.Description, schema.OneOf, schema.XValidations = authored.Description, authored.OneOf, authored.XValidations
	return schema
}
