package kustomization

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/strake-dev/strake/resource"
)

// shapeOf records the kind of value at each path that JSON can set in t.
func shapeOf(t reflect.Type, path string, shape map[string]string) map[string]string {
	switch {
	case t == reflect.TypeFor[Source]():
	case t == reflect.TypeFor[*resource.Node](), t == reflect.TypeFor[map[string]any]():
		shape[path] = "anything"
	case t.Kind() == reflect.Pointer:
		shapeOf(t.Elem(), path, shape)
	case t.Kind() == reflect.Slice:
		shapeOf(t.Elem(), path+"[]", shape)
	case t.Kind() == reflect.Map:
		shapeOf(t.Elem(), path+".*", shape)
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.Anonymous && name == "" {
				shapeOf(field.Type, path, shape)
			} else if field.IsExported() && name != "-" {
				shapeOf(field.Type, path+"."+name, shape)
			}
		}
	default:
		shape[path] = t.Kind().String()
	}
	return shape
}

func TestFieldsMatchKustomize(t *testing.T) {
	want := shapeOf(reflect.TypeFor[types.Kustomization](), "", map[string]string{})
	// kustomize takes any key under a patch's options, but reads only these.
	delete(want, ".patches[].options.*")
	delete(want, ".patchesJson6902[].options.*")
	for _, list := range []string{".patches[]", ".patchesJson6902[]"} {
		want[list+".options.allowNameChange"], want[list+".options.allowKindChange"] = "bool", "bool"
	}
	if diff := cmp.Diff(want, shapeOf(reflect.TypeFor[Kustomization](), "", map[string]string{})); diff != "" {
		t.Error(diff)
	}
}

func TestConstantsMatchKustomize(t *testing.T) {
	got := slices.Concat(FileNames(), []string{Kind, APIVersion, ComponentKind, ComponentVersion, string(LegacyOrder), string(FIFOOrder)},
		[]string{OriginAnnotations, TransformerAnnotations, ManagedByLabel})
	want := slices.Concat(konfig.RecognizedKustomizationFileNames(), []string{
		types.KustomizationKind, types.KustomizationVersion, types.ComponentKind, types.ComponentVersion,
		string(types.LegacySortOrder), string(types.FIFOSortOrder),
	}, types.BuildMetadataOptions)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
