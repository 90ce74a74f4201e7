package compose

import (
	"cmp"
	"slices"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/resource"
)

// An entry is an object that functions may ask for. It is encoded once, however many do.
type entry struct {
	*resource.Resource
	once    sync.Once
	encoded *fnv1.Resource
}

// A labelKey names the objects of a kind that have a label, or all of them if that is
// empty. Its namespace is empty for all namespaces.
type labelKey struct {
	crossplane.GroupKind
	namespace, label, value string
}

func (c *catalog) indexLabels() map[labelKey][]*entry {
	keys := make([]objectKey, 0, len(c.objects))
	for key := range c.objects {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, func(a, b objectKey) int { return cmp.Compare(a.namespace+"/"+a.name, b.namespace+"/"+b.name) })

	index := map[labelKey][]*entry{}
	for _, key := range keys {
		object := c.objects[key]
		for _, namespace := range slices.Compact([]string{"", key.namespace}) {
			all := labelKey{GroupKind: key.GroupKind, namespace: namespace}
			index[all] = append(index[all], object)
			for _, label := range object.Labels().Pairs() {
				some := labelKey{key.GroupKind, namespace, label.Key, label.Value.Text()}
				index[some] = append(index[some], object)
			}
		}
	}
	return index
}

// resources returns the objects that a function asked for. Finding none is no error.
func (c *catalog) resources(selector *fnv1.ResourceSelector) *fnv1.Resources {
	found := &fnv1.Resources{}
	for _, object := range c.selected(selector) {
		found.Items = append(found.Items, c.encode(object))
	}
	return found
}

func (c *catalog) selected(selector *fnv1.ResourceSelector) []*entry {
	gvk := resource.NewGvk(selector.GetApiVersion(), selector.GetKind())
	if _, byName := selector.GetMatch().(*fnv1.ResourceSelector_MatchName); byName {
		id := resource.ResId{Gvk: gvk, Name: selector.GetMatchName(), Namespace: selector.GetNamespace()}
		if object := c.objects[c.keyOf(id)]; object != nil {
			return []*entry{object}
		}
		return nil
	}
	key, index := labelKey{GroupKind: crossplane.GroupKindOf(gvk)}, c.labelled()
	if !c.clusterScoped(gvk) {
		key.namespace = selector.GetNamespace()
	}
	fewest, labels := index[key], selector.GetMatchLabels().GetLabels()
	for key.label, key.value = range labels {
		if len(index[key]) < len(fewest) {
			fewest = index[key]
		}
	}
	return slices.DeleteFunc(slices.Clone(fewest), func(e *entry) bool { return !hasLabels(e.Resource, labels) })
}

func hasLabels(r *resource.Resource, labels map[string]string) bool {
	for key, value := range labels {
		if label := r.Labels().Get(key); label == nil || label.Text() != value {
			return false
		}
	}
	return true
}

func (c *catalog) encode(object *entry) *fnv1.Resource {
	object.once.Do(func() { object.encoded = c.encodeStored(object.Resource) })
	return object.encoded
}

// encodeStored returns an item of the build as a function receives it.
func (c *catalog) encodeStored(r *resource.Resource) *fnv1.Resource {
	if r = c.asStored(r); r.IsSecret() {
		c.secrets.note(r)
	}
	return &fnv1.Resource{Resource: toStruct(r.Root())}
}

// schema returns the schema of a kind whose definition is in the build, or else an empty one.
func (c *catalog) schema(selector *fnv1.SchemaSelector) (*fnv1.Schema, error) {
	gvk := resource.NewGvk(selector.GetApiVersion(), selector.GetKind())
	d := c.definitionOf(gvk)
	if d == nil {
		return &fnv1.Schema{}, nil
	}
	known, err := d.compiled()
	if err != nil {
		return nil, err
	}
	for _, version := range known.crd.Spec.Versions {
		if version.Name == gvk.Version && version.Schema != nil {
			root, err := yamlio.FromValue(version.Schema.OpenAPIV3Schema, d.source.Pos())
			return &fnv1.Schema{OpenapiV3: toStruct(root)}, err
		}
	}
	return &fnv1.Schema{}, nil
}
