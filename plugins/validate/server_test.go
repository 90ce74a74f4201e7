package validate

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/testenv"
	"github.com/strake-dev/strake/resource"
)

var (
	seed   = flag.Uint64("seed", 1, "of the mutations")
	rounds = flag.Int("rounds", 600, "mutations of each sort that are put to the server")
)

const (
	crdPath   = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	fleetPath = "/apis/example.com/v1/namespaces/default/fleets"
)

func TestAgainstServer(t *testing.T) {
	server := testenv.Cluster(t)
	t.Setenv("KUBECONFIG", server.Kubeconfig)
	random := rand.New(rand.NewPCG(*seed, 0))
	crd, valid := fixture(t, "fleet-crd.yaml"), fixture(t, "fleet.yaml").Unstructured()
	stored := storeBeforeTightening(t, server, crd, valid, random)
	validator := New(Options{Mode: Strict, CRDs: []*resource.Resource{crd}})

	t.Run("creates", func(t *testing.T) {
		var tally tally
		for range *rounds {
			object := mutated(random, valid, 1+random.IntN(2))
			found, err := validator.Create(t.Context(), asResource(t, object))
			status, answer := server.Do(t, http.MethodPost, fleetPath+testenv.DryRun, object)
			tally.compare(t, found, err, status, answer, object, nil)
		}
		tally.finish(t)
	})
	t.Run("updates", func(t *testing.T) {
		var tally tally
		for range *rounds {
			old := stored[random.IntN(len(stored))]
			object := mutated(random, old.written, random.IntN(3))
			found, err := validator.Update(t.Context(), asResource(t, object), asResource(t, old.written))
			named := unstructured.Unstructured{Object: object}
			named.SetResourceVersion(old.resourceVersion)
			status, answer := server.Do(t, http.MethodPut, fleetPath+"/"+named.GetName()+testenv.DryRun, object)
			tally.compare(t, found, err, status, answer, object, old.written)
		}
		if tally.finish(t); tally.ratcheted == 0 {
			t.Error("no update was accepted by ratcheting")
		}
	})
	t.Run("definitions", func(t *testing.T) {
		var tally tally
		for range *rounds / 4 {
			object := mutated(random, crd.Unstructured(), 1)
			// Under another group, so as not to collide with the stored one.
			renamed := parse(t, "crd.json", strings.ReplaceAll(asJSON(object), "example.com", "example.org"))[0]
			found, err := validator.Create(t.Context(), renamed)
			status, answer := server.Do(t, http.MethodPost, crdPath+testenv.DryRun, renamed)
			tally.compare(t, found, err, status, answer, object, nil)
		}
		tally.finish(t)
	})
	t.Run("cluster", func(t *testing.T) { testClusterSource(t, server, valid) })
}

type storedObject struct {
	written         map[string]any
	resourceVersion string
}

// storeBeforeTightening stores objects, many of them invalid, while the CRD allows anything.
func storeBeforeTightening(t *testing.T, server *testenv.APIServer, crd *resource.Resource, valid map[string]any, random *rand.Rand) (stored []storedObject) {
	loose := crd.Unstructured()
	anything := map[string]any{"type": "object", "x-kubernetes-preserve-unknown-fields": true}
	version := loose["spec"].(map[string]any)["versions"].([]any)[0].(map[string]any)
	version["schema"], version["subresources"] = map[string]any{"openAPIV3Schema": anything}, map[string]any{"status": map[string]any{}}
	server.MustDo(t, http.MethodPost, crdPath, loose)
	awaitStatus(t, server, valid, http.StatusCreated)
	for i := range *rounds / 4 {
		object := unstructured.Unstructured{Object: mutated(random, valid, random.IntN(3))}
		object.SetName(fmt.Sprint("stored-", i))
		if status, _ := server.Do(t, http.MethodPost, fleetPath+testenv.DryRun, object.Object); status == http.StatusCreated {
			answer := unstructured.Unstructured{Object: server.MustDo(t, http.MethodPost, fleetPath, object.Object)}
			stored = append(stored, storedObject{object.Object, answer.GetResourceVersion()})
		}
	}
	server.MustDo(t, http.MethodPatch, crdPath+"/"+crd.Name(), crd)
	unknown := copyObject(valid)
	unknown["surplus"] = true
	awaitStatus(t, server, unknown, http.StatusBadRequest)
	return stored
}

func awaitStatus(t *testing.T, server *testenv.APIServer, object map[string]any, want int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if status, answer := server.Do(t, http.MethodPost, fleetPath+testenv.DryRun, object); status == want {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("status %d, want %d: %s", status, want, answer)
		}
	}
}

type tally struct{ accepted, rejected, ratcheted int }

func (c *tally) compare(t *testing.T, found diag.List, err error, status int, answer []byte, object, old map[string]any) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	accepted := status < http.StatusMultipleChoices
	switch {
	case accepted != (found.Err() == nil):
		t.Errorf("the server said %d %.600s\nwe said: %v\nobject: %s\nold:    %s", status, answer, found, asJSON(object), asJSON(old))
	case !accepted:
		c.rejected++
	case found.Count(diag.Info) > 0:
		c.ratcheted++
		fallthrough
	default:
		c.accepted++
	}
}

func (c *tally) finish(t *testing.T) {
	t.Helper()
	t.Logf("agreed on %d accepted (%d by ratcheting) and %d rejected", c.accepted, c.ratcheted, c.rejected)
	if c.accepted < c.rejected/10 || c.rejected < c.accepted/10 {
		t.Error("the mutations are too one-sided to show anything")
	}
}

func testClusterSource(t *testing.T, server *testenv.APIServer, valid map[string]any) {
	const manifest = "apiVersion: example.com/v1\nkind: Fleet\nmetadata: {name: live}\nspec: {owner: platform, limits: {min: 1}, region: east}\n"
	dir := testenv.Tree(t, "-- live.yaml --\n"+manifest)
	testenv.Run(t, dir, testenv.Tool(t, "kubectl"), "apply", "--cache-dir=.", "--validate=false", "-f", "live.yaml").MustSucceed(t)
	// A controller sets a field that then must not be left out of a whole object.
	server.MustDo(t, http.MethodPatch, fleetPath+"/live", map[string]any{"spec": map[string]any{"source": map[string]any{"git": "here"}}})
	before := server.MustDo(t, http.MethodGet, fleetPath+"/live", nil)

	for name, c := range map[string]struct{ from, to, want string }{
		"unchanged":                   {},
		"transition rule":             {"east", "west", `spec.region: invalid value "west": is immutable`},
		"another name is new":         {"live}\nspec: {owner: platform, limits: {min: 1}, region: east", "new}\nspec: {owner: platform, limits: {min: 1}, region: west", ""},
		"another namespace is new":    {"live}\nspec: {owner: platform, limits: {min: 1}, region: east", "live, namespace: b}\nspec: {owner: platform, limits: {min: 1}, region: west", ""},
		"an applied field goes":       {"owner: platform, ", "", "spec.owner: required value"},
		"a controller's field stays":  {"region: east", "region: east, source: {image: there}", "spec.source: must validate one and only one"},
		"version that is not served":  {"example.com/v1", "example.com/v2", "does not serve example.com/v2"},
		"kind that the cluster lacks": {"Fleet", "Flock", "no schema is known"},
	} {
		t.Run(name, func(t *testing.T) {
			object := parse(t, "live.yaml", strings.Replace(manifest, c.from, c.to, 1))[0]
			found, err := New(Options{Cluster: true, RequireSchemas: true}).Create(t.Context(), object)
			if err != nil || (c.want == "") != (len(found) == 0) || !strings.Contains(found.Error(), c.want) {
				t.Errorf("got %v, %v; want %q", found, err, c.want)
			}
		})
	}
	if after := server.MustDo(t, http.MethodGet, fleetPath+"/live", nil); asJSON(after) != asJSON(before) {
		t.Error("validation changed the live object")
	}
	if found, err := New(Options{Cluster: true}).Create(t.Context(), asResource(t, valid)); err != nil || len(found) > 0 {
		t.Errorf("a valid object got %v, %v", found, err)
	}
}
