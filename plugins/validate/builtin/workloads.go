package builtin

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// checkReplicated checks the spec of a workload that keeps its pods running.
func checkReplicated(p place, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim) {
	if p.child("selector").require(selector != nil) && len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		p.child("selector").errorf("may not be empty, which would select every pod")
	}
	checkSelector(p.child("selector"), selector)
	checkSelects(p, selector, template.Labels)
	checkTemplate(p.child("template"), template, claims)

	p = p.child("template", "spec")
	if policy := template.Spec.RestartPolicy; policy == corev1.RestartPolicyNever || policy == corev1.RestartPolicyOnFailure {
		p.child("restartPolicy").errorf("must be Always, not %s", quoted(policy)).WithHint("use a Job for pods that run to an end")
	}
	p.child("activeDeadlineSeconds").forbid(template.Spec.ActiveDeadlineSeconds != nil, "on pods that are kept running")
}

func checkDeployment(root place, object *appsv1.Deployment) {
	p, spec := root.child("spec"), &object.Spec
	checkReplicated(p, spec.Selector, &spec.Template, nil)
	atLeast(p.child("replicas"), spec.Replicas, 0)
	atLeast(p.child("minReadySeconds"), &spec.MinReadySeconds, 0)
	atLeast(p.child("revisionHistoryLimit"), spec.RevisionHistoryLimit, 0)
	if deadline := ptr.Deref(spec.ProgressDeadlineSeconds, 600); deadline <= spec.MinReadySeconds {
		p.child("progressDeadlineSeconds").errorf("is %d, and must be more than minReadySeconds", deadline)
	}

	p, rolling := p.child("strategy"), spec.Strategy.RollingUpdate
	oneOf(p.child("type"), cmp.Or(spec.Strategy.Type, "RollingUpdate"), "RollingUpdate", "Recreate")
	switch p := p.child("rollingUpdate"); {
	case rolling == nil:
	case spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType:
		p.errorf("may not be set when the type is Recreate").WithHint("in a patch, set rollingUpdate to null")
	default:
		unavailable, surge := share(p.child("maxUnavailable"), rolling.MaxUnavailable), countOrPercent(p.child("maxSurge"), rolling.MaxSurge)
		if unavailable == 0 && surge == 0 {
			p.child("maxUnavailable").errorf("may not be 0 when maxSurge is 0")
		}
	}
}

func updateDeployment(root place, object, old *appsv1.Deployment) {
	immutableSelector(root, object.Spec.Selector, old.Spec.Selector)
}

func immutableSelector(root place, selector, old *metav1.LabelSelector) {
	if !equal(selector, old) {
		root.child("spec", "selector").changed().
			WithNote("it was %s", metav1.FormatLabelSelector(old)).
			WithHint("commonLabels adds to selectors, and labels without includeSelectors does not; or delete the object and create it again")
	}
}

func checkReplicaSet(root place, object *appsv1.ReplicaSet) {
	p, spec := root.child("spec"), &object.Spec
	checkReplicated(p, spec.Selector, &spec.Template, nil)
	atLeast(p.child("replicas"), spec.Replicas, 0)
	atLeast(p.child("minReadySeconds"), &spec.MinReadySeconds, 0)
}

func updateReplicaSet(root place, object, old *appsv1.ReplicaSet) {
	immutableSelector(root, object.Spec.Selector, old.Spec.Selector)
}

func checkReplicationController(root place, object *corev1.ReplicationController) {
	p, spec := root.child("spec"), &object.Spec
	atLeast(p.child("replicas"), spec.Replicas, 0)
	atLeast(p.child("minReadySeconds"), &spec.MinReadySeconds, 0)
	if !p.child("template").require(spec.Template != nil) {
		return
	}
	selector := &metav1.LabelSelector{MatchLabels: spec.Selector}
	if len(spec.Selector) == 0 {
		selector.MatchLabels = spec.Template.Labels
	}
	checkReplicated(p, selector, spec.Template, nil)
}

func checkDaemonSet(root place, object *appsv1.DaemonSet) {
	p, spec := root.child("spec"), &object.Spec
	checkReplicated(p, spec.Selector, &spec.Template, nil)
	atLeast(p.child("minReadySeconds"), &spec.MinReadySeconds, 0)
	atLeast(p.child("revisionHistoryLimit"), spec.RevisionHistoryLimit, 0)

	p, strategy := p.child("updateStrategy"), spec.UpdateStrategy
	oneOf(p.child("type"), cmp.Or(strategy.Type, "RollingUpdate"), "RollingUpdate", "OnDelete")
	if p, rolling := p.child("rollingUpdate"), strategy.RollingUpdate; rolling != nil && strategy.Type != appsv1.OnDeleteDaemonSetStrategyType {
		unavailable := share(p.child("maxUnavailable"), cmp.Or(rolling.MaxUnavailable, new(intstr.FromInt32(1))))
		surge := share(p.child("maxSurge"), cmp.Or(rolling.MaxSurge, new(intstr.FromInt32(0))))
		if unavailable == 0 && surge == 0 || unavailable > 0 && surge > 0 {
			p.errorf("exactly one of maxUnavailable and maxSurge must be 0").WithNote("maxUnavailable is 1 unless it is set")
		}
	}
}

func updateDaemonSet(root place, object, old *appsv1.DaemonSet) {
	immutableSelector(root, object.Spec.Selector, old.Spec.Selector)
}

func defaultStatefulSet(object *appsv1.StatefulSet) {
	setDefault(&object.Spec.PodManagementPolicy, appsv1.OrderedReadyPodManagement)
	for i := range object.Spec.VolumeClaimTemplates {
		claim := &object.Spec.VolumeClaimTemplates[i]
		claim.TypeMeta = metav1.TypeMeta{}
		setDefault(&claim.Status.Phase, corev1.ClaimPending)
		defaultClaimSpec(&claim.Spec)
	}
}

func checkStatefulSet(root place, object *appsv1.StatefulSet) {
	p, spec := root.child("spec"), &object.Spec
	checkReplicated(p, spec.Selector, &spec.Template, spec.VolumeClaimTemplates)
	atLeast(p.child("replicas"), spec.Replicas, 0)
	atLeast(p.child("minReadySeconds"), &spec.MinReadySeconds, 0)
	oneOf(p.child("podManagementPolicy"), spec.PodManagementPolicy, "OrderedReady", "Parallel")
	if spec.Ordinals != nil {
		atLeast(p.child("ordinals", "start"), &spec.Ordinals.Start, 0)
	}
	if p, policy := p.child("persistentVolumeClaimRetentionPolicy"), spec.PersistentVolumeClaimRetentionPolicy; policy != nil {
		oneOf(p.child("whenDeleted"), cmp.Or(policy.WhenDeleted, "Retain"), "Retain", "Delete")
		oneOf(p.child("whenScaled"), cmp.Or(policy.WhenScaled, "Retain"), "Retain", "Delete")
	}

	p, strategy := p.child("updateStrategy"), spec.UpdateStrategy
	oneOf(p.child("type"), cmp.Or(strategy.Type, "RollingUpdate"), "RollingUpdate", "OnDelete")
	if p, rolling := p.child("rollingUpdate"), strategy.RollingUpdate; rolling != nil {
		p.forbid(strategy.Type == appsv1.OnDeleteStatefulSetStrategyType, "when the type is OnDelete")
		atLeast(p.child("partition"), rolling.Partition, 0)
	}
}

func createStatefulSet(root place, object *appsv1.StatefulSet) {
	dnsLabel.optional(root.child("spec", "serviceName"), object.Spec.ServiceName)
	for p, claim := range each(root.child("spec", "volumeClaimTemplates"), object.Spec.VolumeClaimTemplates) {
		checkClaimSpec(p.child("spec"), &claim.Spec)
	}
}

func updateStatefulSet(root place, object, old *appsv1.StatefulSet) {
	p := root.child("spec")
	immutableSelector(root, object.Spec.Selector, old.Spec.Selector)
	immutable(p.child("serviceName"), object.Spec.ServiceName, old.Spec.ServiceName)
	immutable(p.child("podManagementPolicy"), object.Spec.PodManagementPolicy, old.Spec.PodManagementPolicy)

	p, claims, oldClaims := p.child("volumeClaimTemplates"), object.Spec.VolumeClaimTemplates, old.Spec.VolumeClaimTemplates
	if len(claims) != len(oldClaims) {
		p.changed()
		return
	}
	for i := range claims {
		immutableFields(p.index(i).child("metadata"), &claims[i].ObjectMeta, &oldClaims[i].ObjectMeta)
		immutableFields(p.index(i).child("spec"), &claims[i].Spec, &oldClaims[i].Spec)
	}
}
