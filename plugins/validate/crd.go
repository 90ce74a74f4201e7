package validate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/resource"
)

// A CRD validates the custom resources of one CustomResourceDefinition.
type CRD struct {
	name      string
	spec      *apiextensionsv1.CustomResourceDefinitionSpec
	versions  map[string]*crdVersion // those that are served, by apiVersion
	sensitive bool                   // whether any version may hold a secret
}

type crdVersion struct {
	*apiextensionsv1.CustomResourceDefinitionVersion
	schema  func() (*Schema, error)
	secrets *secrets
}

// NewCRD returns the validator for a definition, which it keeps and does not change.
// A schema that cannot be compiled is a finding about each object that needs it.
func NewCRD(definition *apiextensionsv1.CustomResourceDefinition) *CRD {
	c := &CRD{name: definition.Name, spec: &definition.Spec, versions: map[string]*crdVersion{}}
	for i := range c.spec.Versions {
		v := &crdVersion{CustomResourceDefinitionVersion: &c.spec.Versions[i]}
		v.schema = sync.OnceValues(func() (*Schema, error) {
			if v.Schema == nil || v.Schema.OpenAPIV3Schema == nil {
				return nil, errors.New("it has no schema")
			}
			return compileSchema(v.Schema.OpenAPIV3Schema, true)
		})
		if v.Served {
			c.versions[c.spec.Group+"/"+v.Name] = v
		}
	}
	return c
}

// Create returns what the server would say to a request to create object, under
// strict field validation. The object is accepted if no finding is an error.
func (c *CRD) Create(ctx context.Context, object map[string]any) diag.List {
	return c.Update(ctx, object, nil)
}

// Update is [CRD.Create] for a request to replace old, unless that is nil.
// Transition rules run, and an invalid value that has not changed is only a note.
func (c *CRD) Update(ctx context.Context, object, old map[string]any) diag.List {
	return diagnostics(c.judge(ctx, copyObject(object), copyObject(old)))
}

// Default fills in the defaults of the object's version, in place.
func (c *CRD) Default(object map[string]any) error {
	_, schema, problem := c.versionOf(object)
	if problem != nil {
		return problem.Diagnostic()
	}
	schema.Default(object)
	return nil
}

func (c *CRD) versionOf(object map[string]any) (*crdVersion, *Schema, *check.Finding) {
	apiVersion, _ := object["apiVersion"].(string)
	v := c.versions[apiVersion]
	if v == nil {
		f := errorAt("apiVersion", "the CRD %s does not serve %s", c.name, apiVersion)
		if served := c.served(); len(served) > 0 {
			f.Hint = "it serves " + strings.Join(served, ", ")
		}
		return nil, nil, &f
	}
	if object["kind"] != c.spec.Names.Kind {
		return nil, nil, new(errorAt("kind", "must be %s", c.spec.Names.Kind))
	}
	schema, err := v.schema()
	if err != nil {
		return nil, nil, new(brokenSchema("the CRD "+c.name, err))
	}
	return v, schema, nil
}

func (c *CRD) served() (apiVersions []string) {
	for _, v := range c.spec.Versions {
		if v.Served {
			apiVersions = append(apiVersions, c.spec.Group+"/"+v.Name)
		}
	}
	return apiVersions
}

func brokenSchema(source string, err error) check.Finding {
	f := errorAt("kind", "not validated, since %s does not compile: %v", source, err)
	f.Reason = check.BrokenSchema
	return f
}

// judge uses up both objects.
func (c *CRD) judge(ctx context.Context, object, old map[string]any) []check.Finding {
	v, schema, problem := c.versionOf(object)
	if problem != nil {
		problem.Sensitive = c.sensitive
		return []check.Finding{*problem}
	}
	namespaced := c.spec.Scope != apiextensionsv1.ClusterScoped
	meta, found := readMetadata(object, namespaced)
	if unknown := schema.decode(object); !c.spec.PreserveUnknownFields {
		found = append(found, unknown...)
	}
	if old != nil && old["apiVersion"] != object["apiVersion"] && c.convertsByWebhook() {
		f := errorAt("apiVersion", "validated as a new object, since only a webhook can convert the previous one from %v", old["apiVersion"])
		f.Severity = diag.Info
		found, old = append(found, f), nil
	}
	hasStatus := v.Subresources != nil && v.Subresources.Status != nil
	if old != nil {
		// Only an object that was read from a server can have had a status stored.
		if uid, _, _ := unstructured.NestedString(old, "metadata", "uid"); hasStatus && uid == "" {
			delete(old, "status")
		}
		old["apiVersion"] = object["apiVersion"]
		readMetadata(old, namespaced)
		schema.decode(old)
	}
	if hasStatus {
		delete(object, "status")
		if status, stored := old["status"]; stored {
			object["status"] = status
		}
	}
	errs := validateMetadata(meta, namespaced, old != nil)
	if v.Subresources != nil && v.Subresources.Scale != nil {
		errs = append(errs, validateScale(object, v.Subresources.Scale)...)
	}
	found = append(found, schema.judge(ctx, object, old, errs)...)
	for i := range found {
		found[i].Plural = c.spec.Names.Plural
	}
	return v.secrets.mask(found, object, old)
}

func (c *CRD) convertsByWebhook() bool {
	return c.spec.Conversion != nil && c.spec.Conversion.Strategy == apiextensionsv1.WebhookConverter
}

// deprecation returns the server's warning about a version that is on its way out.
func (c *CRD) deprecation(gvk resource.Gvk) []check.Finding {
	v := c.versions[gvk.APIVersion()]
	if v == nil || !v.Deprecated {
		return nil
	}
	message := fmt.Sprintf("%s %s is deprecated", gvk.APIVersion(), gvk.Kind)
	if v.DeprecationWarning != nil {
		message = *v.DeprecationWarning
	}
	return []check.Finding{{Severity: diag.Warning, Field: "apiVersion", Message: message}}
}

// validateScale checks the fields that the scale subresource reads.
func validateScale(object map[string]any, scale *apiextensionsv1.CustomResourceSubresourceScale) (errs field.ErrorList) {
	steps := func(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }
	for _, path := range []string{scale.SpecReplicasPath, scale.StatusReplicasPath} {
		if count, _, err := unstructured.NestedInt64(object, steps(path)...); err != nil || count < 0 || count > math.MaxInt32 {
			errs = append(errs, field.Invalid(field.NewPath(path), nil, fmt.Sprintf("a count of replicas must be an integer from 0 to %d", math.MaxInt32)))
		}
	}
	if path := scale.LabelSelectorPath; path != nil {
		if _, _, err := unstructured.NestedString(object, steps(*path)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(*path), nil, "the scale subresource's selector must be a string"))
		}
	}
	return errs
}
