package builtin

import (
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// defaultNamespace drops the label that the server overwrites.
func defaultNamespace(object *corev1.Namespace) { delete(object.Labels, corev1.LabelMetadataName) }

func checkDisruptionBudget(root place, object *policyv1.PodDisruptionBudget) {
	p, spec := root.child("spec"), &object.Spec
	p.child("maxUnavailable").forbid(spec.MinAvailable != nil && spec.MaxUnavailable != nil, "together with minAvailable")
	share(p.child("minAvailable"), spec.MinAvailable)
	share(p.child("maxUnavailable"), spec.MaxUnavailable)
	checkSelector(p.child("selector"), spec.Selector)
	oneOfIfSet(p.child("unhealthyPodEvictionPolicy"), spec.UnhealthyPodEvictionPolicy, "IfHealthyBudget", "AlwaysAllow")
}

// What a quota can limit under a name without a domain.
var (
	quotaAmounts = []string{
		"cpu", "memory", "ephemeral-storage", "storage",
		"requests.cpu", "requests.memory", "requests.ephemeral-storage", "requests.storage",
		"limits.cpu", "limits.memory", "limits.ephemeral-storage",
	}
	quotaCounts = []string{
		"pods", "services", "services.nodeports", "services.loadbalancers", "replicationcontrollers",
		"resourcequotas", "secrets", "configmaps", "persistentvolumeclaims",
	}
)

func checkQuota(root place, object *corev1.ResourceQuota) {
	for name, amount := range object.Spec.Hard {
		p, name := root.child("spec", "hard").key(string(name)), string(name)
		notNegative(p, amount)
		if strings.HasPrefix(name, "count/") || slices.Contains(quotaCounts, name) {
			wholeNumber(p, amount)
		}
		if strings.Contains(name, "/") || isHugePages(corev1.ResourceName(strings.TrimPrefix(name, "requests."))) {
			qualifiedName.check(p, name)
		} else if known := slices.Concat(quotaAmounts, quotaCounts); !slices.Contains(known, name) {
			p.errorf("%s is not a resource with a quota", quoted(name)).
				WithHint("count other objects as in count/deployments.apps").Suggesting(name, known)
		}
	}
	for p, scope := range each(root.child("spec", "scopes"), object.Spec.Scopes) {
		oneOf(p, *scope, "Terminating", "NotTerminating", "BestEffort", "NotBestEffort",
			"PriorityClass", "CrossNamespacePodAffinity", "VolumeAttributesClass")
	}
}

func updateQuota(root place, object, old *corev1.ResourceQuota) {
	if !sets.New(object.Spec.Scopes...).Equal(sets.New(old.Spec.Scopes...)) {
		root.child("spec", "scopes").changed()
	}
}

// defaultLimitRange stands in for the server, which makes up a name for this kind alone.
func defaultLimitRange(object *corev1.LimitRange) { setDefault(&object.Name, "generated") }

func checkLimitRange(root place, object *corev1.LimitRange) {
	types := distinct{}
	for p, limit := range each(root.child("spec", "limits"), object.Spec.Limits) {
		if !strings.Contains(string(limit.Type), "/") {
			oneOf(p.child("type"), limit.Type, "Container", "Pod", "PersistentVolumeClaim")
		}
		types.add(p.child("type"), string(limit.Type))
		if limit.Type == corev1.LimitTypePod {
			p.child("default").forbid(len(limit.Default) > 0, "when the type is Pod")
			p.child("defaultRequest").forbid(len(limit.DefaultRequest) > 0, "when the type is Pod")
		}
		if limit.Type == corev1.LimitTypePersistentVolumeClaim {
			_, least := limit.Min[corev1.ResourceStorage]
			_, most := limit.Max[corev1.ResourceStorage]
			p.child("max").key("storage").require(least || most)
		}
		names := []string{"min", "defaultRequest", "default", "max"}
		rising := []corev1.ResourceList{limit.Min, limit.DefaultRequest, limit.Default, limit.Max}
		roundUp(rising...)
		for i, lower := range rising {
			for j := i + 1; j < len(rising); j++ {
				checkNotAbove(p.child(names[i]), lower, rising[j], names[j])
			}
		}
	}
}

func defaultPriorityClass(object *schedulingv1.PriorityClass) {
	setDefault(&object.PreemptionPolicy, new(corev1.PreemptLowerPriority))
}

func checkPriorityClass(root place, object *schedulingv1.PriorityClass) {
	const highest = 1_000_000_000
	oneOfIfSet(root.child("preemptionPolicy"), object.PreemptionPolicy, "PreemptLowerPriority", "Never")
	switch name := object.Name; {
	case name == "system-node-critical", name == "system-cluster-critical":
	case strings.HasPrefix(name, "system-"):
		root.child("metadata", "name").errorf("may not start with system-, which is kept for the cluster's own classes")
	case object.Value > highest:
		root.child("value").errorf("must be at most %d, not %d", highest, object.Value)
	}
}

func updatePriorityClass(root place, object, old *schedulingv1.PriorityClass) {
	immutable(root.child("value"), object.Value, old.Value)
	immutable(root.child("preemptionPolicy"), object.PreemptionPolicy, old.PreemptionPolicy)
}

func checkLease(root place, object *coordinationv1.Lease) {
	atLeast(root.child("spec", "leaseDurationSeconds"), object.Spec.LeaseDurationSeconds, 1)
}

func checkRuntimeClass(root place, object *nodev1.RuntimeClass) {
	dnsLabel.check(root.child("handler"), object.Handler)
}

func updateRuntimeClass(root place, object, old *nodev1.RuntimeClass) {
	immutable(root.child("handler"), object.Handler, old.Handler)
}
