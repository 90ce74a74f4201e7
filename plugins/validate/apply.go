package validate

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

const lastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"

// applied returns what applying a manifest would make of a live custom resource.
// A field that the manifest lacks goes only if an earlier apply set it; those that
// controllers and webhooks set stay. Lists are replaced whole.
func applied(manifest, live map[string]any) map[string]any {
	var earlier []ownership
	stored := unstructured.Unstructured{Object: live}
	read := func(text []byte, prefix string) {
		var fields map[string]any
		if json.Unmarshal(text, &fields) == nil {
			earlier = append(earlier, ownership{fields, prefix})
		}
	}
	read([]byte(stored.GetAnnotations()[lastAppliedAnnotation]), "")
	for _, entry := range stored.GetManagedFields() {
		if entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == "" && entry.FieldsV1 != nil {
			read(entry.FieldsV1.GetRawBytes(), "f:")
		}
	}
	keepUnowned(manifest, live, earlier)
	return manifest
}

// An ownership is the fields that one earlier apply set in a map.
type ownership struct {
	fields map[string]any
	prefix string // in front of each field's name
}

func keepUnowned(manifest, live map[string]any, owners []ownership) {
	for key, value := range live {
		var inner []ownership
		for _, owner := range owners {
			if owned, found := owner.fields[owner.prefix+key]; found {
				fields, _ := owned.(map[string]any)
				inner = append(inner, ownership{fields, owner.prefix})
			}
		}
		wanted, stated := manifest[key]
		wantedMap, wantsMap := wanted.(map[string]any)
		liveMap, hasMap := value.(map[string]any)
		if wantsMap && hasMap {
			keepUnowned(wantedMap, liveMap, inner)
		} else if !stated && len(inner) == 0 {
			manifest[key] = runtime.DeepCopyJSONValue(value)
		}
	}
}
