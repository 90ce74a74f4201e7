package builtin

import (
	"maps"
	"math"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
)

func defaultJob(object *batchv1.Job) {
	spec := &object.Spec
	if spec.Parallelism == nil {
		setDefault(&spec.Completions, new(int32(1)))
	}
	setDefault(&spec.Parallelism, new(int32(1)))
	setDefault(&spec.CompletionMode, new(batchv1.NonIndexedCompletion))
	if spec.PodFailurePolicy != nil {
		for _, rule := range spec.PodFailurePolicy.Rules {
			for i := range rule.OnPodConditions {
				setDefault(&rule.OnPodConditions[i].Status, corev1.ConditionTrue)
			}
		}
	}
	defaultPodSpec(&spec.Template.Spec)
}

func isIndexed(spec *batchv1.JobSpec) bool {
	return ptr.Deref(spec.CompletionMode, "") == batchv1.IndexedCompletion
}

func checkJob(root place, object *batchv1.Job) {
	p, spec := root.child("spec"), &object.Spec
	checkJobSpec(p, spec)
	checkSelector(p.child("selector"), spec.Selector)
	if ptr.Deref(spec.ManualSelector, false) {
		checkSelects(p, spec.Selector, spec.Template.Labels)
	}
}

// generatedLabels returns the labels that the server gives a Job's pods. The uid is known only for an exported Job.
func generatedLabels(object *batchv1.Job) labels.Set {
	name, uid := generatedName(&object.ObjectMeta), string(object.UID)
	return labels.Set{"job-name": name, batchv1.JobNameLabel: name, "controller-uid": uid, batchv1.ControllerUidLabel: uid}
}

func createJob(root place, object *batchv1.Job) {
	p, spec, name := root.child("spec"), &object.Spec, generatedName(&object.ObjectMeta)
	if last := ptr.Deref(spec.Completions, 0) - 1; isIndexed(spec) && last >= 0 && len(dnsLabel.problems(name+"-"+strconv.Itoa(int(last)))) > 0 {
		root.child("metadata", "name").errorf("with an index added, it must be a valid %s", dnsLabel.name).WithHint("%s", dnsLabel.hint)
	}
	if ptr.Deref(spec.ManualSelector, false) {
		p.child("selector").require(spec.Selector != nil)
		return
	}
	atMostLong(root.child("metadata", "name"), name, validation.DNS1123LabelMaxLength) // it becomes a label's value
	generated := generatedLabels(object)
	for key, value := range generated {
		if written, ok := spec.Template.Labels[key]; ok && written != value {
			p.child("template", "metadata", "labels").key(key).errorf("is set by the server").WithHint("remove the label")
		}
	}
	if selector, err := metav1.LabelSelectorAsSelector(spec.Selector); spec.Selector != nil && err == nil && !selector.Matches(generated) {
		p.child("selector").errorf("is set by the server").WithHint("remove it, or set manualSelector to true")
	}
}

func updateJob(root place, object, old *batchv1.Job) {
	p, spec, was := root.child("spec"), &object.Spec, &old.Spec
	if ptr.Deref(was.ManualSelector, false) {
		immutableSelector(root, spec.Selector, was.Selector)
	}
	immutable(p.child("completionMode"), spec.CompletionMode, was.CompletionMode)
	immutable(p.child("podFailurePolicy"), spec.PodFailurePolicy, was.PodFailurePolicy)
	immutable(p.child("successPolicy"), spec.SuccessPolicy, was.SuccessPolicy)
	immutable(p.child("backoffLimitPerIndex"), spec.BackoffLimitPerIndex, was.BackoffLimitPerIndex)
	if !p.unchanged(spec.ManagedBy, was.ManagedBy) {
		p.child("managedBy").changed()
	}
	if ptr.Deref(was.Completions, 0) == 1 {
		setDefault(&spec.Completions, was.Completions) // a default, which applying keeps
	}
	if elastic := isIndexed(spec) && equal(spec.Completions, spec.Parallelism); !elastic && !p.unchanged(spec.Completions, was.Completions) {
		p.child("completions").changed()
	}

	p, template, oldTemplate := p.child("template"), spec.Template.DeepCopy(), was.Template.DeepCopy()
	if ptr.Deref(was.Suspend, false) {
		// A Job that has not started can still be told where to run.
		immutableFields(p.child("spec"), &template.Spec, &oldTemplate.Spec, "nodeSelector", "affinity", "tolerations", "schedulingGates")
		return
	}
	generated := generatedLabels(object)
	for _, set := range []map[string]string{template.Labels, oldTemplate.Labels} {
		maps.DeleteFunc(set, func(key, _ string) bool { return generated.Has(key) })
	}
	immutableFields(p.child("metadata"), &template.ObjectMeta, &oldTemplate.ObjectMeta)
	immutableFields(p.child("spec"), &template.Spec, &oldTemplate.Spec)
}

// checkJobSpec checks what a Job and a CronJob's template share.
func checkJobSpec(p place, spec *batchv1.JobSpec) {
	atLeast(p.child("parallelism"), spec.Parallelism, 0)
	atLeast(p.child("completions"), spec.Completions, 0)
	atLeast(p.child("activeDeadlineSeconds"), spec.ActiveDeadlineSeconds, 0)
	atLeast(p.child("backoffLimit"), spec.BackoffLimit, 0)
	atLeast(p.child("ttlSecondsAfterFinished"), spec.TTLSecondsAfterFinished, 0)
	oneOfIfSet(p.child("podReplacementPolicy"), spec.PodReplacementPolicy, "Failed", "TerminatingOrFailed")
	if spec.ManagedBy != nil {
		p.adopt(validation.IsDomainPrefixedPath(p.child("managedBy").path, *spec.ManagedBy))
	}
	checkIndexing(p, spec)
	checkTemplate(p.child("template"), &spec.Template, nil)

	restart, at := spec.Template.Spec.RestartPolicy, p.child("template", "spec", "restartPolicy")
	if restart == corev1.RestartPolicyAlways {
		at.errorf("must be OnFailure or Never in a Job").WithNote("it is Always unless it is set")
	}
	if spec.PodFailurePolicy == nil {
		return
	}
	if restart == corev1.RestartPolicyOnFailure {
		at.errorf("must be Never in a Job with a podFailurePolicy")
	}
	if ptr.Deref(spec.PodReplacementPolicy, "") == batchv1.TerminatingOrFailed {
		p.child("podReplacementPolicy").errorf("must be Failed in a Job with a podFailurePolicy")
	}
	checkFailureRules(p.child("podFailurePolicy", "rules"), spec)
}

func checkIndexing(p place, spec *batchv1.JobSpec) {
	oneOfIfSet(p.child("completionMode"), spec.CompletionMode, "NonIndexed", "Indexed")
	atLeast(p.child("backoffLimitPerIndex"), spec.BackoffLimitPerIndex, 0)
	between(p.child("maxFailedIndexes"), spec.MaxFailedIndexes, 0, ptr.Deref(spec.Completions, math.MaxInt32))
	p.child("maxFailedIndexes").forbid(spec.MaxFailedIndexes != nil && spec.BackoffLimitPerIndex == nil, "without backoffLimitPerIndex")
	if !isIndexed(spec) {
		const reason = "unless the completionMode is Indexed"
		p.child("backoffLimitPerIndex").forbid(spec.BackoffLimitPerIndex != nil && spec.CompletionMode != nil, reason)
		p.child("successPolicy").forbid(spec.SuccessPolicy != nil, reason)
	} else if spec.Completions == nil {
		p.child("completions").missing().WithNote("the completionMode is Indexed")
	}
}

func checkFailureRules(p place, spec *batchv1.JobSpec) {
	containers := containerNames(&spec.Template.Spec)
	atMostEntries(p, spec.PodFailurePolicy.Rules, 20)
	for p, rule := range each(p, spec.PodFailurePolicy.Rules) {
		oneOf(p.child("action"), rule.Action, "FailJob", "FailIndex", "Ignore", "Count")
		if rule.Action == batchv1.PodFailurePolicyActionFailIndex && spec.BackoffLimitPerIndex == nil {
			p.child("action").errorf("may be FailIndex only in a Job with backoffLimitPerIndex")
		}
		if (rule.OnExitCodes == nil) == (len(rule.OnPodConditions) == 0) {
			p.errorf("needs exactly one of onExitCodes or onPodConditions")
		}
		for p, condition := range each(p.child("onPodConditions"), rule.OnPodConditions) {
			qualifiedName.check(p.child("type"), string(condition.Type))
		}
		if rule.OnExitCodes != nil {
			checkExitCodes(p.child("onExitCodes"), rule.OnExitCodes, containers)
		}
	}
}

func checkExitCodes(p place, codes *batchv1.PodFailurePolicyOnExitCodesRequirement, containers distinct) {
	oneOf(p.child("operator"), codes.Operator, "In", "NotIn")
	if name := codes.ContainerName; name != nil && !containers[*name] {
		p.child("containerName").errorf("the pod has no container %s", quoted(*name))
	}
	p = p.child("values")
	p.require(len(codes.Values) > 0)
	for i, code := range codes.Values {
		if code == 0 && codes.Operator == batchv1.PodFailurePolicyOnExitCodesOpIn {
			p.index(i).errorf("may not be 0 with the operator In")
		}
		if i > 0 && code <= codes.Values[i-1] {
			p.index(i).errorf("must be more than the code before it")
		}
	}
}
