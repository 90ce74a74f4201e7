package validate

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/resource"
)

func parse(t testing.TB, name, text string) []*resource.Resource {
	t.Helper()
	resources, err := check.ParseAsKubectl(&diag.File{Name: name, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return resources
}

func fixtureText(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func fixture(t testing.TB, name string) *resource.Resource {
	t.Helper()
	return parse(t, name, fixtureText(t, name))[0]
}

func asResource(t testing.TB, object map[string]any) *resource.Resource {
	t.Helper()
	return parse(t, "object.json", asJSON(object))[0]
}

// awkwardValues lie on and around the bounds of the fleet's schema.
var awkwardValues = []any{
	nil, true, false, int64(-1), int64(0), int64(1), int64(5), int64(7), int64(100), int64(101), int64(1) << 40, 0.25, 1.5,
	"", "a", "b", "é", "éééééééééééé", "east", "gold", "silver", "UDP", "TCP", "Not Valid!", "5s", "10.1.0.0/16", "2024-13-01T00:00:00Z",
	strings.Repeat("x", 13), strings.Repeat("x", 64),
	[]any{}, []any{"a"}, []any{"a", "a"}, []any{nil}, []any{map[string]any{"name": "west"}},
	map[string]any{}, map[string]any{"name": "east"}, map[string]any{"min": int64(50)}, map[string]any{"image": "there"},
}

var awkwardKeys = []string{"image", "legacy", "git", "weight", "protocol", "max", "size", "labels", "finalizers", "surplus", "a/b/c"}

// mutated returns a copy of object with some random edits. Its type and name stay, since they choose the request's URL.
func mutated(random *rand.Rand, object map[string]any, edits int) map[string]any {
	object = copyObject(object)
	for range edits {
		slots := slotsIn(object, "", nil)
		slots[random.IntN(len(slots))](random)
	}
	return object
}

func slotsIn(value any, path string, slots []func(*rand.Rand)) []func(*rand.Rand) {
	awkward := func(random *rand.Rand) any {
		return runtime.DeepCopyJSONValue(awkwardValues[random.IntN(len(awkwardValues))])
	}
	switch value := value.(type) {
	case map[string]any:
		slots = append(slots, func(random *rand.Rand) { value[awkwardKeys[random.IntN(len(awkwardKeys))]] = awkward(random) })
		for _, key := range slices.Sorted(maps.Keys(value)) {
			inner := path + "." + key
			if !slices.Contains([]string{".apiVersion", ".kind", ".metadata", ".metadata.name"}, inner) {
				slots = append(slots, func(random *rand.Rand) { value[key] = edited(random, value[key], awkward) })
				slots = append(slots, func(*rand.Rand) { delete(value, key) })
			}
			slots = slotsIn(value[key], inner, slots)
		}
	case []any:
		for i := range value {
			slots = slotsIn(value[i], path, append(slots, func(random *rand.Rand) { value[i] = edited(random, value[i], awkward) }))
		}
	}
	return slots
}

// edited mostly keeps a value's type, or nearly every edit would fail in the same way.
func edited(random *rand.Rand, value any, awkward func(*rand.Rand) any) any {
	if list, ok := value.([]any); ok && len(list) > 0 && random.IntN(3) > 0 {
		if random.IntN(2) == 0 {
			return append(list, runtime.DeepCopyJSONValue(list[random.IntN(len(list))]))
		}
		slices.Reverse(list)
		return list
	}
	other := awkward(random)
	for tries := random.IntN(20); tries > 0 && reflect.TypeOf(other) != reflect.TypeOf(value); tries-- {
		other = awkward(random)
	}
	return other
}
