package validate

import (
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"

	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/internal/tree"
)

// readMetadata decodes an object's metadata, and leaves it as the server has it
// when validation starts: named, in a namespace or not, and without what the
// server sets itself.
func readMetadata(object map[string]any, namespaced bool) (*metav1.ObjectMeta, []check.Finding) {
	var found []check.Finding
	meta, plain := plainMetadata(object["metadata"])
	if !plain {
		meta, found = decodeMetadata(object)
		clearServerFields(meta)
		if meta.Name == "" && meta.GenerateName != "" {
			meta.Name = meta.GenerateName[:min(len(meta.GenerateName), names.MaxGeneratedNameLength)] + "xxxxx"
		}
		if err := objectmeta.SetObjectMeta(object, meta); err != nil {
			found = append(found, errorAt("metadata", "%v", err))
		}
	}
	if !namespaced {
		meta.Namespace = ""
	} else if meta.Namespace == "" {
		meta.Namespace = metav1.NamespaceDefault
	}
	return meta, found
}

func clearServerFields(meta *metav1.ObjectMeta) {
	meta.UID, meta.ResourceVersion, meta.Generation, meta.ManagedFields = "", "", 0, nil
	meta.CreationTimestamp, meta.DeletionTimestamp, meta.DeletionGracePeriodSeconds = metav1.Time{}, nil, nil
}

// plainMetadata reads what nearly every manifest has, without the library's
// round trip through JSON.
func plainMetadata(value any) (*metav1.ObjectMeta, bool) {
	fields, ok := value.(map[string]any)
	meta := &metav1.ObjectMeta{}
	for key, value := range fields {
		switch key {
		case "name":
			meta.Name, ok = value.(string)
		case "namespace":
			meta.Namespace, ok = value.(string)
		case "labels":
			meta.Labels, ok = stringMap(value)
		case "annotations":
			meta.Annotations, ok = stringMap(value)
		default:
			ok = false
		}
		if !ok {
			break
		}
	}
	return meta, ok
}

func stringMap(value any) (map[string]string, bool) {
	fields, ok := value.(map[string]any)
	texts := make(map[string]string, len(fields))
	for key, value := range fields {
		if texts[key], ok = value.(string); !ok {
			break
		}
	}
	return texts, ok
}

// decodeMetadata reports each field that does not decode, and returns the rest.
func decodeMetadata(object map[string]any) (*metav1.ObjectMeta, []check.Finding) {
	var found []check.Finding
	options := objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true}
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(object, options)
	if err != nil {
		found = malformedMetadata(object["metadata"])
		options.DropMalformedFields = true
		meta, _, unknown, _ = objectmeta.GetObjectMetaWithOptions(object, options)
	}
	for _, path := range unknown {
		found = append(found, unknownField(path, nil))
	}
	if meta == nil {
		meta = &metav1.ObjectMeta{}
	}
	return meta, found
}

func malformedMetadata(value any) []check.Finding {
	fields, ok := value.(map[string]any)
	if !ok {
		return []check.Finding{errorAt("metadata", "must be of type object")}
	}
	var found []check.Finding
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		at := "metadata." + key
		if entries, ok := fields[key].(map[string]any); ok && (key == "labels" || key == "annotations") {
			for name, entry := range entries {
				if _, ok := entry.(string); !ok && entry != nil {
					f := errorAt(tree.JoinPath(at, tree.PathKey(name)), "must be of type string")
					f.Hint = "put the value in quotes"
					found = append(found, f)
				}
			}
		} else if _, _, err := objectmeta.GetObjectMeta(map[string]any{"metadata": map[string]any{key: fields[key]}}, false); err != nil {
			found = append(found, errorAt(at, "%v", err))
		}
	}
	return found
}

// validateMetadata holds a stored object's name to less than a new one's.
func validateMetadata(meta *metav1.ObjectMeta, namespaced, isUpdate bool) field.ErrorList {
	nameRule := apivalidation.NameIsDNSSubdomain
	if isUpdate {
		nameRule = func(name string, _ bool) []string { return content.IsPathSegmentName(name) }
	}
	return apivalidation.ValidateObjectMeta(meta, namespaced, nameRule, field.NewPath("metadata"))
}
