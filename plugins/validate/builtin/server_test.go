package builtin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/testenv"
	"github.com/strake-dev/strake/resource"
)

type object = map[string]any

// A sample is a valid object that tests vary.
type sample struct {
	name   string // such as Deployment/web
	object object
}

func samples(t testing.TB) []sample {
	t.Helper()
	text, err := os.ReadFile("testdata/valid.yaml")
	if err != nil {
		t.Fatal(err)
	}
	resources, err := resource.Parse(&diag.File{Name: "valid.yaml", Text: string(text)})
	if err != nil {
		t.Fatal(err)
	}
	all := make([]sample, len(resources))
	for i, r := range resources {
		all[i] = sample{r.Kind() + "/" + r.Name(), r.Unstructured()}
	}
	return all
}

// A server sends objects to a real API server as kubectl would.
type server struct {
	*testenv.APIServer
	discovered map[string][]metav1.APIResource
	stored     map[string]object // by the sample's name
}

// TestAgainstServer shares one server, which holds no sample until all creates have been tried.
func TestAgainstServer(t *testing.T) {
	s := &server{testenv.Cluster(t), map[string][]metav1.APIResource{}, map[string]object{}}
	t.Run("kinds", s.testKinds)
	t.Run("fields", s.testFields)
	t.Run("create rules", func(t *testing.T) { s.testRules(t, false) })
	t.Run("create mutations", func(t *testing.T) { s.testMutations(t, false) })
	for _, sample := range samples(t) {
		s.stored[sample.name] = s.MustDo(t, http.MethodPost, s.collection(t, sample.object), sample.object)
	}
	t.Run("stored", s.testStored)
	t.Run("update rules", func(t *testing.T) { s.testRules(t, true) })
	t.Run("update mutations", func(t *testing.T) { s.testMutations(t, true) })
}

func apiPath(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return "/apis/" + apiVersion
	}
	return "/api/" + apiVersion
}

// resources returns what the server has in an API version, without subresources.
func (s *server) resources(t *testing.T, apiVersion string) []metav1.APIResource {
	if _, ok := s.discovered[apiVersion]; !ok {
		var list metav1.APIResourceList
		if status, answer := s.Do(t, http.MethodGet, apiPath(apiVersion), nil); status == http.StatusOK {
			if err := json.Unmarshal(answer, &list); err != nil {
				t.Fatal(err)
			}
		}
		s.discovered[apiVersion] = slices.DeleteFunc(list.APIResources, func(r metav1.APIResource) bool { return strings.Contains(r.Name, "/") })
	}
	return s.discovered[apiVersion]
}

// collection returns the path to which kubectl would post o, or "" if the server lacks its kind.
func (s *server) collection(t *testing.T, o object) string {
	u := unstructured.Unstructured{Object: o}
	for _, r := range s.resources(t, u.GetAPIVersion()) {
		if r.Kind == u.GetKind() && r.Namespaced {
			return apiPath(u.GetAPIVersion()) + "/namespaces/" + url.PathEscape(cmp.Or(u.GetNamespace(), "default")) + "/" + r.Name
		} else if r.Kind == u.GetKind() {
			return apiPath(u.GetAPIVersion()) + "/" + r.Name
		}
	}
	return ""
}

// objection returns why the server rejects o, as a create or as an update of old, or "" if it accepts it.
func (s *server) objection(t *testing.T, o, old object) string {
	method, path, body := http.MethodPost, s.collection(t, o), runtime.DeepCopyJSON(o)
	if path == "" {
		return "the server has no such kind"
	}
	if old != nil {
		method, path = http.MethodPut, s.collection(t, old)+"/"+old["metadata"].(object)["name"].(string)
		stored := s.MustDo(t, http.MethodGet, path, nil)
		if kind := old["kind"]; kind == "Job" || kind == "Pod" {
			keepAdditions(body, old, stored) // these cannot be replaced without them
		}
		version := stored["metadata"].(object)["resourceVersion"]
		_ = unstructured.SetNestedField(body, version, "metadata", "resourceVersion") // it fails if the metadata is the fault
	}
	status, answer := s.Do(t, method, path+testenv.DryRun, body)
	if status < http.StatusMultipleChoices {
		return ""
	}
	var failure metav1.Status
	_ = json.Unmarshal(answer, &failure) // the status alone will do
	return fmt.Sprintf("%d %.400s", status, failure.Message)
}

// keepAdditions gives o what the server added to old when it stored it, as applying does.
func keepAdditions(o, old, stored object) {
	for key, value := range stored {
		if reflect.DeepEqual(o[key], old[key]) {
			o[key] = value
		} else if inner, ok := o[key].(object); ok {
			oldInner, _ := old[key].(object)
			storedInner, _ := value.(object)
			keepAdditions(inner, oldInner, storedInner)
		}
	}
}

// testKinds holds the table of kinds, and that of removals, to what the server has.
func (s *server) testKinds(t *testing.T) {
	for apiVersion := range catalogued().kindsIn {
		for _, r := range s.resources(t, apiVersion) {
			if slices.Contains(r.Verbs, "create") && kinds()[typeName{apiVersion, r.Kind}] == nil {
				t.Errorf("%s %s is served, but not known", apiVersion, r.Kind)
			}
			// Only a namespaced kind keeps its namespace, and so has it checked.
			found := Validate(object{"apiVersion": apiVersion, "kind": r.Kind, "metadata": object{"namespace": "_"}}, nil)
			if slices.Contains(r.Verbs, "create") && hasErrorAt(found, "metadata.namespace") != r.Namespaced {
				t.Errorf("%s %s has the wrong scope", apiVersion, r.Kind)
			}
		}
	}
	for _, r := range removals {
		for _, kind := range r.kinds {
			o := object{"apiVersion": r.apiVersion, "kind": kind}
			if s.collection(t, o) != "" || !hasErrorAt(Validate(o, nil), "apiVersion") {
				t.Errorf("%s %s is served, or is not reported as removed", r.apiVersion, kind)
			}
		}
	}
}

// testStored checks objects as the server returns them, with all that it adds.
func (s *server) testStored(t *testing.T) {
	for _, sample := range samples(t) {
		stored := s.stored[sample.name]
		for name, pair := range map[string][2]object{"applied again": {sample.object, stored}, "exported": {stored, nil}, "put back": {stored, stored}} {
			if found := Validate(pair[0], pair[1]); len(found) > 0 {
				t.Errorf("%s, %s: %v", sample.name, name, found)
			}
		}
	}
}

// hasErrorAt reports whether an error is about field, or something inside it.
func hasErrorAt(found diag.List, field string) bool {
	return slices.ContainsFunc(found, func(d *diag.Diagnostic) bool {
		rest, ok := strings.CutPrefix(d.Field, field)
		return d.Severity == diag.Error && ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}
