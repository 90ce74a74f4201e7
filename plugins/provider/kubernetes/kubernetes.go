// Package kubernetes is the provider that is built into strake-fn. It reads and
// lists the objects of a cluster, and has no way to change them.
package kubernetes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/strake-dev/strake/internal/kubeconfig"
	"github.com/strake-dev/strake/internal/version"
	"github.com/strake-dev/strake/plugins/provider"
)

// Name is the provider's name in a configuration.
const Name = "kubernetes"

// typeName is that of kform's provider for the same job.
const typeName = "kubernetes_manifest"

const pageSize = 500

const configSchema = `
type: object
properties:
  kubeconfig: {type: string}
  context: {type: string}
`

const objectSchema = `
type: object
required: [apiVersion, kind]
properties:
  apiVersion: {type: string, pattern: '^([a-z0-9][a-z0-9.-]*/)?[a-z0-9-]+$'}
  kind: {type: string}
  metadata: {type: object}
`

// New returns the provider. The path of a kubeconfig starts at dir, or at the working directory if that is "".
func New(dir string) *provider.Provider[*Cluster] {
	return &provider.Provider[*Cluster]{
		Name:         Name,
		Version:      version.Strake,
		ConfigSchema: configSchema,
		Configure: func(_ context.Context, config provider.Object) (*Cluster, provider.Diagnostics) {
			return connect(config, dir)
		},
		DataSources:     map[string]provider.DataSource[*Cluster]{typeName: {Schema: objectSchema, Read: read}},
		ListDataSources: map[string]provider.ListDataSource[*Cluster]{typeName: {Schema: objectSchema, List: list}},
	}
}

// A Cluster is the provider's client.
type Cluster struct {
	client *rest.RESTClient

	mu    sync.Mutex
	kinds map[string][]metav1.APIResource // by apiVersion
}

func connect(object provider.Object, dir string) (*Cluster, provider.Diagnostics) {
	var settings struct{ Kubeconfig, Context string }
	if found := object.Decode(&settings); found != nil {
		return nil, found
	}
	if settings.Kubeconfig != "" && !filepath.IsAbs(settings.Kubeconfig) {
		settings.Kubeconfig = filepath.Join(dir, settings.Kubeconfig)
	}
	config, _, err := kubeconfig.Load(settings.Kubeconfig, settings.Context)
	if errors.Is(err, kubeconfig.ErrNoCluster) {
		return nil, provider.Errorf("", "no cluster is configured: set kubeconfig here, or the variable KUBECONFIG")
	} else if err != nil {
		return nil, provider.FromError(err)
	}
	client, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
	return &Cluster{client: client, kinds: map[string][]metav1.APIResource{}}, provider.FromError(err)
}

func read(ctx context.Context, c *Cluster, request provider.Request) (any, provider.Diagnostics) {
	target, found := c.locate(ctx, request.Object)
	switch {
	case found != nil:
		return nil, found
	case target.Name == "":
		return nil, provider.Errorf("metadata.name", "a read needs a name")
	case target.Namespace == "" && target.namespaced:
		// The context's namespace would make the result depend on who builds.
		return nil, provider.Errorf("metadata.namespace", "a %s has a namespace, so a read needs one", target.Kind)
	}
	object, err := target.client.Get(ctx, target.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, provider.NotFound(fmt.Sprintf("%s %q", target.Kind, strings.TrimPrefix(target.Namespace+"/"+target.Name, "/")))
	} else if err != nil {
		return nil, provider.FromError(err)
	}
	return content(object), nil
}

func list(ctx context.Context, c *Cluster, request provider.Request) ([]any, provider.Diagnostics) {
	target, found := c.locate(ctx, request.Object)
	if found != nil {
		return nil, found
	}
	options := metav1.ListOptions{LabelSelector: request.Selector.String(), Limit: pageSize}
	if target.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", target.Name).String()
	}
	var objects []any
	for {
		page, err := target.client.List(ctx, options)
		if err != nil {
			return nil, provider.FromError(err)
		}
		for i := range page.Items {
			objects = append(objects, content(&page.Items[i]))
		}
		if options.Continue = page.GetContinue(); options.Continue == "" {
			return objects, nil
		}
	}
}

// content leaves out the managed fields, which are often most of an object.
func content(object *unstructured.Unstructured) map[string]any {
	object.SetManagedFields(nil)
	return object.Object
}

// A target is what a request names, and where the cluster serves it.
type target struct {
	metav1.PartialObjectMetadata
	namespaced bool
	client     dynamic.ResourceInterface
}

func (c *Cluster) locate(ctx context.Context, object provider.Object) (*target, provider.Diagnostics) {
	t := &target{}
	if found := object.Decode(&t.PartialObjectMetadata); found != nil {
		return nil, found
	}
	if len(t.Labels) > 0 {
		return nil, provider.Errorf("metadata.labels", "labels here would select nothing: use the labelSelector of a list")
	}
	served, err := c.discover(ctx, t.APIVersion)
	if apierrors.IsNotFound(err) {
		return nil, provider.Errorf("apiVersion", "the cluster does not serve %s", t.APIVersion)
	} else if err != nil {
		return nil, provider.FromError(err)
	}
	var kinds []string
	for _, r := range served {
		if strings.Contains(r.Name, "/") {
			continue // a subresource
		}
		if kinds = append(kinds, r.Kind); r.Kind != t.Kind {
			continue
		}
		if t.namespaced = r.Namespaced; !t.namespaced && t.Namespace != "" {
			return nil, provider.Errorf("metadata.namespace", "a %s has no namespace", t.Kind)
		}
		t.client = dynamic.New(c.client).Resource(t.GroupVersionKind().GroupVersion().WithResource(r.Name)).Namespace(t.Namespace)
		return t, nil
	}
	found := provider.Errorf("kind", "the cluster has no kind %s in %s", t.Kind, t.APIVersion)
	found[0] = found[0].Suggesting(t.Kind, kinds)
	return nil, found
}

// discover asks about one group and version. client-go's discovery would link
// every built-in type, which slows the start of strake-fn for all its jobs.
func (c *Cluster) discover(ctx context.Context, apiVersion string) ([]metav1.APIResource, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if served, known := c.kinds[apiVersion]; known {
		return served, nil
	}
	root := "/api"
	if strings.Contains(apiVersion, "/") {
		root = "/apis"
	}
	body, err := c.client.Get().AbsPath(root, apiVersion).DoRaw(ctx)
	if err != nil {
		return nil, err
	}
	var served metav1.APIResourceList
	if err := json.Unmarshal(body, &served); err != nil {
		return nil, err
	}
	c.kinds[apiVersion] = served.APIResources
	return served.APIResources, nil
}
