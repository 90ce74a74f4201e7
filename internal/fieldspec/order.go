package fieldspec

import (
	"cmp"
	"sync"

	"github.com/strake-dev/strake/resource"
)

// A KindOrder says which kinds go before, and which after, all others.
type KindOrder map[string]int

// NewKindOrder returns the order with the given kinds first and last.
func NewKindOrder(first, last []string) KindOrder {
	order := make(KindOrder, len(first)+len(last))
	for i, kind := range first {
		order[kind] = i - len(first)
	}
	for i, kind := range last {
		order[kind] = i + 1
	}
	return order
}

// Rank is negative for a kind that goes first, and positive for one that goes last.
func (o KindOrder) Rank(kind string) int { return o[kind] }

// DefaultKindOrder puts a resource after those that it tends to need, and
// webhooks last, since they could block all that follows them.
var DefaultKindOrder = sync.OnceValue(func() KindOrder {
	return NewKindOrder([]string{
		"Namespace", "ResourceQuota", "StorageClass", "CustomResourceDefinition", "ServiceAccount", "PodSecurityPolicy",
		"Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "ConfigMap", "Secret", "Endpoints", "Service", "LimitRange",
		"PriorityClass", "PersistentVolume", "PersistentVolumeClaim", "Deployment", "StatefulSet", "CronJob", "PodDisruptionBudget",
	}, []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"})
})

// SortName orders kinds of equal rank. An empty part sorts late.
func SortName(gvk resource.Gvk) string {
	return cmp.Or(gvk.Group, "~G") + "_" + cmp.Or(gvk.Version, "~V") + "_" + cmp.Or(gvk.Kind, "~K")
}
