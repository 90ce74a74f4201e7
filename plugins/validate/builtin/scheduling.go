package builtin

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func checkScheduling(p place, spec *corev1.PodSpec) {
	checkLabels(p.child("nodeSelector"), spec.NodeSelector)
	checkTolerations(p.child("tolerations"), spec.Tolerations)
	checkSpread(p.child("topologySpreadConstraints"), spec.TopologySpreadConstraints)
	gates := distinct{}
	for p, gate := range each(p.child("schedulingGates"), spec.SchedulingGates) {
		qualifiedName.check(p.child("name"), gate.Name)
		gates.add(p.child("name"), gate.Name)
	}
	if spec.Affinity == nil {
		return
	}
	p = p.child("affinity")
	if a := spec.Affinity.NodeAffinity; a != nil {
		checkNodeSelector(p.child("nodeAffinity", requiredTerms), a.RequiredDuringSchedulingIgnoredDuringExecution)
		for p, term := range each(p.child("nodeAffinity", preferredTerms), a.PreferredDuringSchedulingIgnoredDuringExecution) {
			between(p.child("weight"), &term.Weight, 1, 100)
			checkNodeTerm(p.child("preference"), &term.Preference)
		}
	}
	checkPodAffinity(p.child("podAffinity"), spec.Affinity.PodAffinity)
	checkPodAffinity(p.child("podAntiAffinity"), (*corev1.PodAffinity)(spec.Affinity.PodAntiAffinity))
}

const (
	requiredTerms  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredTerms = "preferredDuringSchedulingIgnoredDuringExecution"
)

func checkNodeSelector(p place, selector *corev1.NodeSelector) {
	if selector == nil {
		return
	}
	p = p.child("nodeSelectorTerms")
	p.require(len(selector.NodeSelectorTerms) > 0)
	for p, term := range each(p, selector.NodeSelectorTerms) {
		checkNodeTerm(p, term)
		// Only a required term has its values checked.
		for p, requirement := range each(p.child("matchExpressions"), term.MatchExpressions) {
			for p, value := range each(p.child("values"), requirement.Values) {
				labelValue.optional(p, *value)
			}
		}
	}
}

func checkNodeTerm(p place, term *corev1.NodeSelectorTerm) {
	for p, requirement := range each(p.child("matchExpressions"), term.MatchExpressions) {
		qualifiedName.check(p.child("key"), requirement.Key)
		oneOf(p.child("operator"), requirement.Operator, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
		checkOperands(p.child("values"), string(requirement.Operator), requirement.Values)
	}
	for p, requirement := range each(p.child("matchFields"), term.MatchFields) {
		oneOf(p.child("key"), requirement.Key, "metadata.name")
		oneOf(p.child("operator"), requirement.Operator, "In", "NotIn")
		if len(requirement.Values) != 1 {
			p.child("values").errorf("must be one node's name")
		} else {
			dnsSubdomain.check(p.child("values").index(0), requirement.Values[0])
		}
	}
}

func checkPodAffinity(p place, affinity *corev1.PodAffinity) {
	if affinity == nil {
		return
	}
	for p, term := range each(p.child(requiredTerms), affinity.RequiredDuringSchedulingIgnoredDuringExecution) {
		checkPodTerm(p, term)
	}
	for p, term := range each(p.child(preferredTerms), affinity.PreferredDuringSchedulingIgnoredDuringExecution) {
		between(p.child("weight"), &term.Weight, 1, 100)
		checkPodTerm(p.child("podAffinityTerm"), &term.PodAffinityTerm)
	}
}

func checkPodTerm(p place, term *corev1.PodAffinityTerm) {
	qualifiedName.check(p.child("topologyKey"), term.TopologyKey)
	checkSelector(p.child("labelSelector"), term.LabelSelector)
	checkSelector(p.child("namespaceSelector"), term.NamespaceSelector)
	checkLabelKeys(p.child("matchLabelKeys"), term.MatchLabelKeys, term.LabelSelector)
	checkLabelKeys(p.child("mismatchLabelKeys"), term.MismatchLabelKeys, term.LabelSelector)
	for p, namespace := range each(p.child("namespaces"), term.Namespaces) {
		dnsLabel.check(p, *namespace)
	}
}

func checkLabelKeys(p place, keys []string, selector *metav1.LabelSelector) {
	p.forbid(len(keys) > 0 && selector == nil, "without a labelSelector")
	for p, key := range each(p, keys) {
		qualifiedName.check(p, *key)
	}
}

func checkTolerations(p place, tolerations []corev1.Toleration) {
	for p, t := range each(p, tolerations) {
		qualifiedName.optional(p.child("key"), t.Key)
		if t.Key == "" && t.Operator != corev1.TolerationOpExists {
			p.child("operator").errorf("must be Exists in a toleration without a key")
		}
		switch t.Operator {
		case "", corev1.TolerationOpEqual:
			labelValue.optional(p.child("value"), t.Value)
		case corev1.TolerationOpExists:
			p.child("value").forbid(t.Value != "", "with the operator Exists")
		case corev1.TolerationOpLt, corev1.TolerationOpGt: // behind a feature gate
		default:
			oneOf(p.child("operator"), t.Operator, "Equal", "Exists")
		}
		if t.Effect != "" {
			oneOf(p.child("effect"), t.Effect, "NoSchedule", "PreferNoSchedule", "NoExecute")
		}
		p.child("tolerationSeconds").forbid(t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute, "unless the effect is NoExecute")
	}
}

func checkSpread(p place, constraints []corev1.TopologySpreadConstraint) {
	pairs := distinct{}
	for p, c := range each(p, constraints) {
		atLeast(p.child("maxSkew"), &c.MaxSkew, 1)
		p.child("topologyKey").require(c.TopologyKey != "")
		oneOf(p.child("whenUnsatisfiable"), c.WhenUnsatisfiable, "DoNotSchedule", "ScheduleAnyway")
		pairs.add(p.child("topologyKey"), c.TopologyKey+" with "+string(c.WhenUnsatisfiable))
		atLeast(p.child("minDomains"), c.MinDomains, 1)
		p.child("minDomains").forbid(c.MinDomains != nil && c.WhenUnsatisfiable != corev1.DoNotSchedule, "unless whenUnsatisfiable is DoNotSchedule")
		oneOfIfSet(p.child("nodeAffinityPolicy"), c.NodeAffinityPolicy, "Honor", "Ignore")
		oneOfIfSet(p.child("nodeTaintsPolicy"), c.NodeTaintsPolicy, "Honor", "Ignore")
		checkSelector(p.child("labelSelector"), c.LabelSelector)
		checkLabelKeys(p.child("matchLabelKeys"), c.MatchLabelKeys, c.LabelSelector)
	}
}
