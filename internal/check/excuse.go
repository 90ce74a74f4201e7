package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// excuse reports whether something that happens after the build may mend what f
// is about, and says what. A default build must not fail on an object that a
// cluster will accept.
func (j *job) excuse(f Finding, at tree.Location) (note string, ok bool) {
	switch {
	case f.Reason == BrokenSchema:
		return "", true
	case !j.object.Root().At("sops", "mac").IsNull():
		return "the object is encrypted with SOPS, so it may be valid once it is decrypted", true
	case dependsOnPlaceholder(f, at), f.Reads != "" && holdsPlaceholder(j.object.Root().Locate(f.Reads).Node):
		return "it may be valid once the ${...} placeholder is filled in", true
	case f.Reason == MissingField:
		for _, m := range j.target.mutators() {
			if m.selects(j.object.Gvk(), f.Plural) {
				return fmt.Sprintf("the mutating webhook %s may fill it in", m.name), true
			}
		}
	}
	return "", false
}

func dependsOnPlaceholder(f Finding, at tree.Location) bool {
	switch {
	case isPlaceholder(f.Field):
		return true
	case f.Reason == UnknownField:
		return false
	case f.Reason == MissingField && !at.Found && !at.Node.IsScalar():
		return slices.ContainsFunc(at.Node.Keys(), isPlaceholder)
	}
	return holdsPlaceholder(at.Node) && (at.Found || at.Node.IsScalar())
}

func holdsPlaceholder(n *tree.Node) bool {
	return isPlaceholder(n.Text()) || slices.ContainsFunc(n.Items, holdsPlaceholder) ||
		slices.ContainsFunc(n.Fields, func(f tree.Field) bool { return isPlaceholder(f.Key) || holdsPlaceholder(f.Value) })
}

func isPlaceholder(text string) bool {
	_, rest, _ := strings.Cut(text, "${")
	return strings.IndexByte(rest, '}') > 0
}

// A mutator is one rule of a mutating webhook.
type mutator struct {
	name string
	rule *tree.Node
}

func findMutators(resources []*resource.Resource) (found []mutator) {
	for _, r := range resources {
		if groupKindOf(r.ID()) != (groupKind{"admissionregistration.k8s.io", "MutatingWebhookConfiguration"}) {
			continue
		}
		for _, webhook := range r.Root().Get("webhooks").Entries() {
			for _, rule := range webhook.Get("rules").Entries() {
				found = append(found, mutator{webhook.Get("name").Text(), rule})
			}
		}
	}
	return found
}

// selects does not look at the version, since by default a webhook gets the
// other versions too, converted. A catalogue gives no plural, and then any will do.
func (m mutator) selects(gvk resource.Gvk, plural string) bool {
	lists := func(key string, wanted ...string) bool {
		return slices.ContainsFunc(m.rule.Get(key).Entries(), func(n *tree.Node) bool {
			return n.Text() == "*" || slices.Contains(wanted, n.Text())
		})
	}
	return lists("apiGroups", gvk.Group) && lists("operations", "CREATE", "UPDATE") && (plural == "" || lists("resources", plural, "*/*"))
}
