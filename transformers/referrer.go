package transformers

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// A referrer is a resource whose references are being resolved.
type referrer struct {
	*resource.Resource
	index *renamedIndex
	rule  referenceRule

	// visible lists the namespaces that it can refer into, or none if it can refer into all.
	visible []string
}

func newReferrer(r *resource.Resource, index *renamedIndex) (*referrer, error) {
	from := &referrer{Resource: r, index: index}
	if r.ClusterScoped() {
		return from, nil
	}
	from.visible = []string{r.Key().Namespace, resource.NoNamespace}
	if r.Kind() != "RoleBinding" {
		return from, nil
	}
	for i, subject := range r.Root().Get("subjects").Entries() {
		switch namespace := subject.Get("namespace"); {
		case !subject.IsMap():
			return nil, tree.InField("subjects", tree.InItem(i, subject.Expected("a map with a kind and a name")))
		case namespace == nil || subject.Get("kind").Text() != "ServiceAccount":
		case namespace.IsNull() || !namespace.IsScalar():
			return nil, tree.InField("subjects", tree.InItem(i, tree.InField("namespace", namespace.Expected("a namespace"))))
		case namespace.Value != "":
			from.visible = append(from.visible, namespace.Value)
		}
	}
	slices.Sort(from.visible)
	from.visible = slices.Compact(from.visible)
	return from, nil
}

// resolve returns the resource that name once stood for, or nil. The map around name, if given, may say its namespace.
func (from *referrer) resolve(name, reference *tree.Node) (*resource.Resource, error) {
	places := from.places(name.Text(), reference.Get("namespace"))
	if only, count := from.firstTwo(places); count < 2 {
		return only, nil
	}
	// Copies of one base are told apart by their prefixes and suffixes.
	var candidates []*resource.Resource
	for _, p := range places {
		for _, r := range from.index.near(p, from.Resource) {
			if from.mayName(r) && sameAffixes(r, from.Resource, true) {
				candidates = append(candidates, r)
			}
		}
	}
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(r *resource.Resource) bool { return !sameAffixes(r, from.Resource, false) })
	}
	if len(candidates) == 0 {
		return nil, nil
	}
	first := candidates[0]
	for _, other := range candidates[1:] {
		if other.Name() != first.Name() || reference != nil && other.Namespace() != first.Namespace() {
			return nil, diag.Errorf(name.Pos, "%q could mean more than one resource", name.Text()).
				WithNote("%s, from %s", first, first.Pos()).WithNote("%s, from %s", other, other.Pos())
		}
	}
	return first, nil
}

// firstTwo counts, up to two, the resources that may be meant, and returns the last of those.
func (from *referrer) firstTwo(places []place) (last *resource.Resource, count int) {
	for _, p := range places {
		for _, r := range from.index.in(p) {
			if !from.mayName(r) {
				continue
			}
			if last, count = r, count+1; count == 2 {
				return last, count
			}
		}
	}
	return last, count
}

func (from *referrer) places(name string, namespace *tree.Node) []place {
	if namespace != nil {
		stated := namespace.Text()
		if stated == "" {
			return nil
		}
		// It means the namespace of the time when it was written, if anything in sight started there.
		original := from.visible == nil && from.index.moves[move{stated, ""}] ||
			slices.ContainsFunc(from.visible, func(to string) bool { return from.index.moves[move{stated, to}] })
		return []place{{name, stated, original}}
	}
	if from.visible == nil {
		return []place{{name: name}}
	}
	places := make([]place, len(from.visible))
	for i, namespace := range from.visible {
		places[i] = place{name: name, namespace: namespace}
	}
	return places
}

func (from *referrer) mayName(r *resource.Resource) bool {
	if !wasA(r, from.rule.target) {
		return false
	}
	if role := from.Root().Get("roleRef"); role.Get("apiGroup") != nil && role.Get("kind") != nil && strings.HasSuffix(from.rule.Path, "roleRef/name") {
		if !wasA(r, resource.Gvk{Group: role.Get("apiGroup").Text(), Kind: role.Get("kind").Text()}) {
			return false
		}
	}
	return from.visible == nil || r.ClusterScoped() || r.Key().Namespace == from.Key().Namespace ||
		r.Kind() == "ServiceAccount" && slices.Contains(from.visible, r.Namespace())
}

func wasA(r *resource.Resource, gvk resource.Gvk) bool {
	for key := range r.PreviousKeys() {
		if gvk.Selects(key.Gvk) {
			return true
		}
	}
	return false
}

// sameAffixes reports whether two resources went through the same last renames.
// If lenient, one that had no prefix, or no suffix, agrees with any.
func sameAffixes(a, b *resource.Resource, lenient bool) bool {
	sameEnd := func(x, y []string) bool {
		shared := min(len(x), len(y))
		if shared == 0 {
			return lenient || len(x) == len(y)
		}
		return slices.Equal(x[len(x)-shared:], y[len(y)-shared:])
	}
	return sameEnd(a.Meta().Prefixes, b.Meta().Prefixes) && sameEnd(a.Meta().Suffixes, b.Meta().Suffixes)
}
