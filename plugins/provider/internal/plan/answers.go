package plan

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// accept takes a provider's answer as the step's.
func (s *step) accept(answer []byte) error {
	if s.verb != list {
		object, err := s.parseObject(answer)
		if err == nil {
			s.answers = append(s.answers, object)
		}
		return err
	}
	items, err := s.parse(answer)
	if err != nil {
		return err
	}
	if items.IsMap() {
		items = items.Get("items")
	}
	if items == nil || !items.IsList() && !items.IsNull() {
		return s.nonsense("has no list of items")
	}
	for _, item := range items.Entries() {
		object, err := s.identify(item)
		if err != nil {
			return err
		}
		// kform's SDK drops the selector, so the provider may have ignored it.
		if s.matcher.Matches(labels.Set(object.Labels().StringMap())) {
			s.answers = append(s.answers, object)
		}
	}
	return nil
}

func (s *step) parseObject(answer []byte) (*resource.Resource, error) {
	root, err := s.parse(answer)
	if err != nil {
		return nil, err
	}
	return s.identify(root)
}

func (s *step) parse(answer []byte) (*resource.Node, error) {
	if len(answer) == 0 {
		return nil, s.nonsense("is empty")
	}
	if !json.Valid(answer) {
		return nil, s.nonsense("is not JSON")
	}
	docs, err := yamlio.Parse(&diag.File{Name: "<answer>", Text: string(answer), Sensitive: true})
	if err != nil {
		return nil, s.nonsense("cannot be read: " + diag.From(err)[0].Summary())
	}
	if len(docs) == 0 {
		return nil, s.nonsense("is null")
	}
	return docs[0], nil
}

func (s *step) identify(root *resource.Node) (*resource.Resource, error) {
	object := resource.Unchecked(root)
	if object.Kind() == "" || object.Name() == "" {
		return nil, s.nonsense("is not an object with a kind and a metadata.name")
	}
	return object, nil
}

func (s *step) nonsense(problem string) *Fault {
	return &Fault{Field: s.field, Problem: "gave an answer that " + problem}
}

// items are what the function hands back to the build.
type items struct {
	plan  *Plan
	all   []*resource.Resource
	byKey map[resource.ResId]*resource.Resource
}

func newItems(p *Plan) *items {
	set := &items{plan: p, byKey: map[resource.ResId]*resource.Resource{}}
	for _, item := range p.list.Items {
		// kustomize hands a generator its own configuration, which would clash when two overlays share it.
		if !item.IsLocalConfig() || item.ID() != p.list.Config.ID() {
			set.all, set.byKey[item.Key()] = append(set.all, item), item
		}
	}
	return set
}

func (set *items) add(steps ...*step) error {
	for _, s := range steps {
		for _, answer := range s.answers {
			item := s.asItem(answer)
			switch earlier := set.byKey[item.Key()]; {
			case earlier == nil:
				set.all, set.byKey[item.Key()] = append(set.all, item), item
			case !tree.Equal(earlier.Root(), item.Root()):
				d := set.plan.Errorf(s.field, "there is already another %s", item)
				if s.verb == list {
					return d.WithHint("leave it out with a labelSelector")
				}
				return d.WithHint("give this one a name of its own with `as`")
			}
		}
	}
	return nil
}

func (s *step) asItem(answer *resource.Resource) *resource.Resource {
	item := answer.WithoutAnnotations(steersBuild)
	if s.As != "" {
		item = item.WithString(s.As, item.Pos(), "metadata", "name")
	}
	if s.Emit {
		return withoutServerFields(item)
	}
	return item.WithAnnotation(resource.LocalConfigAnnotation, "true", item.Pos())
}

// steersBuild selects the annotations with which data from outside could replace
// another resource, pass for one, or become a function.
func steersBuild(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return slices.Contains([]string{"config.kubernetes.io", "internal.config.kubernetes.io", "config.k8s.io", "kustomize.config.k8s.io"}, domain)
}

// withoutServerFields removes what ties a stored object to its one place and
// moment. Applied again it would conflict, or be collected as an orphan.
func withoutServerFields(object *resource.Resource) *resource.Resource {
	root := object.Root()
	if root.At("metadata", "uid") != nil {
		root = root.Without("metadata", "ownerReferences")
	}
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"} {
		root = root.Without("metadata", key)
	}
	return object.WithRoot(root).WithoutAnnotations(func(key string) bool {
		return key == "kubectl.kubernetes.io/last-applied-configuration"
	})
}
