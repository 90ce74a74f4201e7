package compose

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/resource"
)

// What Crossplane writes on a composed resource.
const (
	resourceNameAnnotation = "crossplane.io/composition-resource-name"
	compositeLabel         = "crossplane.io/composite"
	claimNameLabel         = "crossplane.io/claim-name"
	claimNamespaceLabel    = "crossplane.io/claim-namespace"
)

// composed returns a resource that a pipeline wants as Crossplane would apply it.
// If it exists already, observed is not nil.
func (c *composer) composed(x *composite, key string, desired *fnv1.Resource, observed *resource.Resource) (*lineage, error) {
	root, err := c.catalog.integers.fromStruct(desired.GetResource(), x.Pos())
	l := x.lineage.child(key, resource.Unchecked(root))
	if err != nil {
		return nil, l.adopt(diag.From(err)[0])
	}
	if l.object.APIVersion() == "" || l.object.Kind() == "" {
		return nil, l.errorf("", "the pipeline left it without an apiVersion or a kind")
	}
	l.observed = observed
	if err := c.place(x, l); err != nil {
		return nil, err
	}
	l.setMetadata(key, "annotations", resourceNameAnnotation)
	l.setMetadata(x.label(), "labels", compositeLabel)
	if name, namespace := x.Labels().Get(claimNameLabel).Text(), x.Labels().Get(claimNamespaceLabel).Text(); name != "" && namespace != "" {
		l.setMetadata(name, "labels", claimNameLabel)
		l.setMetadata(namespace, "labels", claimNamespaceLabel)
	}
	if c.OwnerReferences {
		return l, c.setOwner(x, l)
	}
	return l, nil
}

func (l *lineage) setMetadata(value string, keys ...string) {
	l.object = l.object.WithString(value, l.object.Pos(), append([]string{"metadata"}, keys...)...)
}

// place gives a composed resource its name and namespace.
func (c *composer) place(x *composite, l *lineage) error {
	if l.observed != nil {
		existing := c.catalog.asStored(l.observed).Root().Get("metadata")
		for _, key := range []string{"name", "namespace", "generateName"} {
			l.object = l.object.WithRoot(l.object.Root().Without("metadata", key))
			if value := existing.Get(key).Text(); value != "" {
				l.setMetadata(value, key)
			}
		}
	}
	namespaced := x.Namespace() != "" || x.xrd != nil && crossplane.ScopeOf(x.xrd) == crossplane.Namespaced
	if namespaced && c.catalog.clusterScoped(l.object.Gvk()) {
		return l.errorf("", "a namespaced composite cannot compose a cluster-scoped resource")
	}
	if own, wanted := x.Namespace(), l.object.Namespace(); own != "" && wanted != own {
		if l.setMetadata(own, "namespace"); wanted != "" {
			c.log.Add(withSeverity(diag.Warning, l.errorf("metadata.namespace", "%q is replaced by the composite's namespace", wanted)))
		}
	}
	if l.object.Name() == "" {
		prefix := cmp.Or(l.object.Root().At("metadata", "generateName").Text(), x.label()+"-")
		l.setMetadata(prefix, "generateName")
		l.setMetadata(generateName(prefix, x.Root().At("metadata", "uid").Text(), l.key), "name")
	}
	name := l.object.Name()
	if l.object.Gvk().Group == "rbac.authorization.k8s.io" {
		name = strings.ReplaceAll(name, ":", "")
	}
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return l.errorf("metadata.name", "%q is not a valid name", l.object.Name()).
			WithHint("use at most 253 lower-case letters, digits, hyphens and dots")
	}
	return nil
}

// generateName returns the name that Crossplane gives to an unnamed resource.
func generateName(prefix, ownerUID, key string) string {
	const hashBytes = 6
	const room = validation.DNS1123LabelMaxLength - 2*hashBytes - len("-")
	stem := strings.TrimSuffix(prefix, "-")
	return fmt.Sprintf("%s-%.*x", stem[:min(len(stem), room)], hashBytes, sha256.Sum256([]byte(ownerUID+key)))
}

func (c *composer) setOwner(x *composite, l *lineage) error {
	if other := controllerOf(l.object); other != nil {
		if other.Get("kind").Text() == x.Kind() && other.Get("name").Text() == x.Name() {
			return nil
		}
		return l.errorf("metadata.ownerReferences", "the pipeline gave it another controller")
	}
	if x.inventedUID {
		c.log.Add(withSeverity(diag.Warning, c.config.Errorf("spec.ownerReferences",
			"the owners' UIDs are invented, so a cluster would delete the composed resources as orphans")))
	}
	pos := l.object.Pos()
	yes := &tree.Node{Kind: tree.Bool, Value: "true", Pos: pos}
	owner := tree.NewMap(pos,
		tree.NewField("apiVersion", x.Root().Get("apiVersion")),
		tree.NewField("kind", x.Root().Get("kind")),
		tree.NewField("name", tree.NewString(x.Name(), pos)),
		tree.NewField("uid", x.Root().At("metadata", "uid")),
		tree.NewField("controller", yes),
		tree.NewField("blockOwnerDeletion", yes))
	owners := append(l.object.Root().At("metadata", "ownerReferences").Entries(), owner)
	l.object = l.object.WithRoot(l.object.Root().WithAt(tree.NewList(pos, owners...), "metadata", "ownerReferences"))
	return nil
}
