package validate

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/strake-dev/strake/internal/check"
)

const unionHint = "a field has one type; for a choice, use an object with one member per type under `oneOf` " +
	"(with a discriminator field, if you like), or `x-kubernetes-int-or-string: true`, or a string with a `pattern`"

// judgeDefinition checks a CustomResourceDefinition itself. It uses up both objects.
func judgeDefinition(ctx context.Context, object, old map[string]any, knowsSensitiveData bool) []check.Finding {
	if apiVersion := object["apiVersion"]; apiVersion != apiextensionsv1.SchemeGroupVersion.String() {
		f := errorAt("apiVersion", "no server since Kubernetes 1.22 takes a CustomResourceDefinition in %v", apiVersion)
		f.Hint = "use " + apiextensionsv1.SchemeGroupVersion.String()
		return []check.Finding{f}
	}
	var found []check.Finding
	if knowsSensitiveData {
		found = takeSensitiveMarkers(object)
	}
	crd, undecoded := decodeCRD(object)
	if found = append(found, undecoded...); crd == nil {
		return found
	}
	crd.Status = apiextensions.CustomResourceDefinitionStatus{}
	var previous *apiextensions.CustomResourceDefinition
	if old != nil && old["apiVersion"] == object["apiVersion"] {
		previous, _ = decodeCRD(old)
	}
	var errs field.ErrorList
	if previous == nil {
		noteStorageVersion(crd)
		errs = crdvalidation.ValidateCustomResourceDefinition(ctx, crd)
	} else {
		noteStorageVersion(previous)
		previous.Status.AcceptedNames = previous.Spec.Names
		apiextensions.SetCRDCondition(previous, apiextensions.CustomResourceDefinitionCondition{Type: apiextensions.Established, Status: apiextensions.ConditionTrue})
		crd.Status, crd.ResourceVersion, previous.ResourceVersion = *previous.Status.DeepCopy(), "1", "1"
		noteStorageVersion(crd)
		errs = append(validateMetadata(&crd.ObjectMeta, false, true), crdvalidation.ValidateCustomResourceDefinitionUpdate(ctx, crd, previous)...)
	}
	return append(found, explainUnions(asWritten(errs))...)
}

func noteStorageVersion(crd *apiextensions.CustomResourceDefinition) {
	if name, err := apiextensions.GetCRDStorageVersion(crd); err == nil && !apiextensions.IsStoredVersion(crd, name) {
		crd.Status.StoredVersions = append(crd.Status.StoredVersions, name)
	}
}

// takeSensitiveMarkers checks the markers as a server that knows them would, and
// removes them, since the libraries do not.
func takeSensitiveMarkers(object map[string]any) (found []check.Finding) {
	for _, version := range versionSchemas(object) {
		walkSchema(version.schema, version.path, func(schema map[string]any, path string) {
			marker, marked := schema[sensitiveMarker]
			if _, isBool := marker.(bool); marked && !isBool {
				found = append(found, errorAt(path+"."+sensitiveMarker, "must be of type boolean"))
			}
			delete(schema, sensitiveMarker)
		})
	}
	return found
}

// decodeCRD returns nil if the server could not decode the object at all.
func decodeCRD(object map[string]any) (*apiextensions.CustomResourceDefinition, []check.Finding) {
	meta, found := readMetadata(object, false)
	var external apiextensionsv1.CustomResourceDefinition
	unknown, err := decodeStrictly(object, &external)
	if err != nil {
		return nil, append(found, undecodable(object, err)...)
	}
	for _, err := range unknown {
		if inField, ok := errors.AsType[kjson.FieldError](err); ok {
			found = append(found, unknownKeyword(inField.FieldPath()))
		}
	}
	external.ObjectMeta = *meta
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&external)
	crd := &apiextensions.CustomResourceDefinition{}
	if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&external, crd, nil); err != nil {
		return nil, append(found, errorAt("spec", "%v", err))
	}
	return crd, found
}

func decodeStrictly(value, into any) (unknown []error, err error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return kjson.UnmarshalStrict(text, into)
}

func unknownKeyword(path string) check.Finding {
	f := unknownField(path, nil)
	switch {
	case strings.HasSuffix(path, "."+sensitiveMarker):
		f.Hint = "if the server knows this marker, say so with --sensitive-data; if not, the PruneSchemas transformer can remove it"
	case strings.Contains(path, ".openAPIV3Schema."):
		f.Hint = "the PruneSchemas transformer removes the keys that the server does not know"
	}
	return f
}

// undecodable finds the keywords behind err, which names no property and no index.
func undecodable(object map[string]any, err error) (found []check.Finding) {
	for _, version := range versionSchemas(object) {
		walkSchema(version.schema, version.path, func(schema map[string]any, path string) {
			for keyword, value := range schema {
				if _, nested := holdsSchemas(keyword); nested {
					continue
				}
				if _, err := decodeStrictly(map[string]any{keyword: value}, &apiextensionsv1.JSONSchemaProps{}); err != nil {
					f := errorAt(path+"."+keyword, "%s", decodingMessage(err))
					if _, isList := value.([]any); isList && keyword == "type" {
						f.Hint = unionHint
					}
					found = append(found, f)
				}
			}
		})
	}
	if found != nil {
		return found
	}
	f := errorAt("", "%s", decodingMessage(err))
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		f.Field = mismatch.Field
	}
	return []check.Finding{f}
}

func decodingMessage(err error) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return "cannot decode " + mismatch.Value + " as " + mismatch.Type.Kind().String()
	}
	return err.Error()
}

// writtenPaths lead from the server's internal form, which hoists what all versions share, back to the manifest.
var writtenPaths = [][2]string{
	{"spec.validation", "spec.versions[0].schema"},
	{"spec.subresources", "spec.versions[0].subresources"},
	{"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns"},
	{"spec.selectableFields", "spec.versions[0].selectableFields"},
	{"spec.conversion.webhookClientConfig", "spec.conversion.webhook.clientConfig"},
	{"spec.conversion.conversionReviewVersions", "spec.conversion.webhook.conversionReviewVersions"},
}

func asWritten(errs field.ErrorList) []check.Finding {
	found := findingsOf(errs)
	inVersions := slices.ContainsFunc(found, func(f check.Finding) bool { return f.Field == "spec.versions" || strings.HasSuffix(f.Field, "].name") })
	for i := range found {
		f := &found[i]
		f.Reason = ""
		for _, paths := range writtenPaths {
			if rest, ok := strings.CutPrefix(f.Field, paths[0]); ok {
				f.Field = paths[1] + rest
			}
		}
		if strings.HasPrefix(f.Field, "status.storedVersions[") {
			f.Field, f.Message = "spec.versions", "a version that objects were stored in is gone: "+f.Message
		}
	}
	// These only echo a mistake in the list of versions.
	return slices.DeleteFunc(found, func(f check.Finding) bool {
		return inVersions && (f.Field == "spec.version" || f.Field == "status.storedVersions")
	})
}

var typeInUnion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*)\.(anyOf|oneOf)\[\d+\]\.type$`) })

// explainUnions makes one finding of the several that a field of many types gets.
func explainUnions(found []check.Finding) []check.Finding {
	var kept []check.Finding
	unions := map[string]bool{}
	for _, f := range found {
		parts := typeInUnion().FindStringSubmatch(f.Field)
		if parts == nil || !strings.HasSuffix(f.Message, "must be empty to be structural") {
			kept = append(kept, f)
		} else if !unions[parts[1]+".type"] {
			unions[parts[1]+".type"] = true
			union := errorAt(parts[1]+"."+parts[2], "a type under %s makes the schema not structural", parts[2])
			union.Hint = unionHint
			kept = append(kept, union)
		}
	}
	return slices.DeleteFunc(kept, func(f check.Finding) bool { return unions[f.Field] })
}
