package validate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	kjson "sigs.k8s.io/json"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/internal/kubeconfig"
	"github.com/strake-dev/strake/resource"
)

const clusterTimeout = 30 * time.Second

// A cluster reads from an API server. Its one way out is [cluster.get].
type cluster struct {
	client    *http.Client
	base      *url.URL
	namespace string // for objects that name none

	documents cache[string, answer] // discovery and CRDs, by path
	crds      cache[string, *definition]
	types     cache[resource.Gvk, *metav1.APIResource]
}

type answer struct {
	status int
	body   []byte
}

func connect() (*cluster, error) {
	config, namespace, err := kubeconfig.Load("", "")
	if errors.Is(err, kubeconfig.ErrNoCluster) {
		return nil, diag.Errorf(diag.Pos{}, "%w to read from", err).WithHint("set KUBECONFIG, or choose a context with kubectl")
	} else if err != nil {
		return nil, err
	}
	config.Timeout = clusterTimeout
	c := &cluster{namespace: namespace}
	if c.base, _, err = rest.DefaultServerUrlFor(config); err != nil {
		return nil, err
	}
	c.client, err = rest.HTTPClientFor(config)
	return c, err
}

// get returns an error unless the answer is the document, or that it is missing or forbidden.
func (c *cluster) get(ctx context.Context, steps ...string) (answer, error) {
	for i, step := range steps {
		if len(content.IsPathSegmentName(step)) > 0 {
			return answer{status: http.StatusNotFound}, nil // nothing can have such a name
		}
		steps[i] = url.PathEscape(step)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base.JoinPath(steps...).String(), nil)
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := c.client.Do(request)
	if err != nil {
		return answer{}, fmt.Errorf("cannot read from the cluster: %w", err)
	}
	defer response.Body.Close()
	if !slices.Contains([]int{http.StatusOK, http.StatusNotFound, http.StatusForbidden}, response.StatusCode) {
		return answer{}, fmt.Errorf("cannot read %s from the cluster: %s", request.URL.Path, response.Status)
	}
	body, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, body}, err
}

func (c *cluster) document(ctx context.Context, steps ...string) (answer, error) {
	return c.documents.lazy(strings.Join(steps, "/"), func() (answer, error) { return c.get(ctx, steps...) })()
}

func rootOf(gvk resource.Gvk) []string {
	if gvk.Group == "" {
		return []string{"api", gvk.Version}
	}
	return []string{"apis", gvk.Group, gvk.Version}
}

// typeOf returns nil if the cluster does not serve the kind in this version.
func (c *cluster) typeOf(ctx context.Context, gvk resource.Gvk) (*metav1.APIResource, error) {
	return c.types.lazy(gvk, func() (*metav1.APIResource, error) {
		var list metav1.APIResourceList
		found, err := c.document(ctx, rootOf(gvk)...)
		switch found.status {
		case http.StatusForbidden:
			return nil, fmt.Errorf("the cluster forbids listing the kinds of %s", gvk.APIVersion())
		case http.StatusOK:
			err = json.Unmarshal(found.body, &list)
		}
		for _, served := range list.APIResources {
			if served.Kind == gvk.Kind && !strings.Contains(served.Name, "/") {
				return &served, nil
			}
		}
		return nil, err
	})()
}

// pluralOf looks in the group's other versions too, so that an object of a
// version that is not served is rejected, and not passed over.
func (c *cluster) pluralOf(ctx context.Context, gvk resource.Gvk) (string, error) {
	var group metav1.APIGroup
	found, err := c.document(ctx, "apis", gvk.Group)
	if found.status == http.StatusOK {
		err = json.Unmarshal(found.body, &group)
	}
	for _, other := range append([]metav1.GroupVersionForDiscovery{{Version: gvk.Version}}, group.Versions...) {
		var served *metav1.APIResource
		if gvk.Version = other.Version; err == nil {
			served, err = c.typeOf(ctx, gvk)
		}
		if served != nil {
			return served.Name, nil
		}
	}
	return "", err
}

// crd returns nil if the cluster has none for the kind.
func (c *cluster) crd(ctx context.Context, gvk resource.Gvk) (*CRD, []check.Finding, error) {
	plural, err := c.pluralOf(ctx, gvk)
	if plural == "" {
		return nil, nil, err
	}
	name := plural + "." + gvk.Group
	found, err := c.document(ctx, "apis", crdGroup, "v1", "customresourcedefinitions", name)
	if found.status == http.StatusForbidden {
		return nil, nil, diag.Errorf(diag.Pos{}, "the cluster forbids reading the CRD %s", name).
			WithHint("ask for `get` on customresourcedefinitions, or give the CRD with --crds")
	} else if found.status != http.StatusOK {
		return nil, nil, err
	}
	d, err := c.crds.lazy(name, func() (*definition, error) {
		var compact bytes.Buffer
		if err := json.Compact(&compact, found.body); err != nil {
			return nil, err
		}
		return parseDefinition(compact.String())
	})()
	if err != nil {
		return nil, []check.Finding{brokenSchema("the CRD "+name, err)}, nil
	}
	return d.crds[gvk.Kind], nil, nil
}

// object returns what the cluster has under the name of manifest, or nil.
func (c *cluster) object(ctx context.Context, manifest map[string]any) (live map[string]any, _ []check.Finding, _ error) {
	named, gvk := unstructured.Unstructured{Object: manifest}, typeOf(manifest)
	served, err := c.typeOf(ctx, gvk)
	if served == nil || named.GetName() == "" || !slices.Contains(served.Verbs, "get") {
		return nil, nil, err
	}
	steps := rootOf(gvk)
	if served.Namespaced {
		steps = append(steps, "namespaces", cmp.Or(named.GetNamespace(), c.namespace))
	}
	found, err := c.get(ctx, append(steps, served.Name, named.GetName())...)
	switch found.status {
	case http.StatusForbidden:
		message := "validated as a new object, since the cluster forbids reading the previous one"
		return nil, []check.Finding{{Severity: diag.Warning, Field: "metadata.name", Message: message}}, nil
	case http.StatusOK:
		err = kjson.UnmarshalCaseSensitivePreserveInts(found.body, &live)
	}
	return live, nil, err
}
