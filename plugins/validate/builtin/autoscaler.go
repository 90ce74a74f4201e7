package builtin

import (
	"slices"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/utils/ptr"
)

func checkAutoscalerV1(root place, object *autoscalingv1.HorizontalPodAutoscaler) {
	p, spec := root.child("spec"), &object.Spec
	checkScaling(p, autoscalingv2.CrossVersionObjectReference(spec.ScaleTargetRef), spec.MinReplicas, spec.MaxReplicas)
	atLeast(p.child("minReplicas"), spec.MinReplicas, 1)
	atLeast(p.child("targetCPUUtilizationPercentage"), spec.TargetCPUUtilizationPercentage, 1)
}

func checkAutoscaler(root place, object *autoscalingv2.HorizontalPodAutoscaler) {
	p, spec := root.child("spec"), &object.Spec
	checkScaling(p, spec.ScaleTargetRef, spec.MinReplicas, spec.MaxReplicas)
	fewest := int32(1)
	for p, metric := range each(p.child("metrics"), spec.Metrics) {
		checkMetric(p, metric)
		if metric.Object != nil || metric.External != nil {
			fewest = 0 // where the cluster has switched on scaling to zero
		}
	}
	atLeast(p.child("minReplicas"), spec.MinReplicas, fewest)
	if spec.Behavior != nil {
		checkScalingRules(p.child("behavior", "scaleUp"), spec.Behavior.ScaleUp)
		checkScalingRules(p.child("behavior", "scaleDown"), spec.Behavior.ScaleDown)
	}
}

func checkScaling(p place, target autoscalingv2.CrossVersionObjectReference, fewest *int32, most int32) {
	checkScaledObject(p.child("scaleTargetRef"), target)
	if p := p.child("maxReplicas"); p.require(most != 0) {
		atLeast(p, &most, max(1, ptr.Deref(fewest, 1)))
	}
}

func createAutoscalerV1(root place, object *autoscalingv1.HorizontalPodAutoscaler) {
	checkTargetGroup(root, autoscalingv2.CrossVersionObjectReference(object.Spec.ScaleTargetRef))
}

func createAutoscaler(root place, object *autoscalingv2.HorizontalPodAutoscaler) {
	checkTargetGroup(root, object.Spec.ScaleTargetRef)
}

// checkTargetGroup is only for a create, since older servers stored what it refuses.
func checkTargetGroup(root place, target autoscalingv2.CrossVersionObjectReference) {
	group, _, ok := strings.Cut(target.APIVersion, "/")
	if (!ok || group == "") && target.Kind != "ReplicationController" {
		root.child("spec", "scaleTargetRef", "apiVersion").errorf("must name an API group, as in apps/v1")
	}
}

func checkScaledObject(p place, ref autoscalingv2.CrossVersionObjectReference) {
	pathSegment.check(p.child("kind"), ref.Kind)
	pathSegment.check(p.child("name"), ref.Name)
}

func checkMetric(p place, metric *autoscalingv2.MetricSpec) {
	oneOf(p.child("type"), metric.Type, "Resource", "ContainerResource", "Pods", "Object", "External")
	atMostOne(p, metric)
	switch metric.Type {
	case autoscalingv2.ResourceMetricSourceType:
		if p, source := p.child("resource"), metric.Resource; p.require(source != nil) {
			p.child("name").require(source.Name != "")
			checkTarget(p.child("target"), source.Target, "averageUtilization", "averageValue")
		}
	case autoscalingv2.ContainerResourceMetricSourceType:
		if p, source := p.child("containerResource"), metric.ContainerResource; p.require(source != nil) {
			checkContainerResourceName(p.child("name"), source.Name)
			dnsLabel.check(p.child("container"), source.Container)
			checkTarget(p.child("target"), source.Target, "averageUtilization", "averageValue")
		}
	case autoscalingv2.PodsMetricSourceType:
		if p, source := p.child("pods"), metric.Pods; p.require(source != nil) {
			pathSegment.check(p.child("metric", "name"), source.Metric.Name)
			checkTarget(p.child("target"), source.Target, "averageValue")
		}
	case autoscalingv2.ObjectMetricSourceType:
		if p, source := p.child("object"), metric.Object; p.require(source != nil) {
			checkScaledObject(p.child("describedObject"), source.DescribedObject)
			pathSegment.check(p.child("metric", "name"), source.Metric.Name)
			if source.Target.Value != nil && source.Target.AverageValue != nil {
				source.Target.Value = nil // only here are both allowed
			}
			checkTarget(p.child("target"), source.Target, "value", "averageValue")
		}
	case autoscalingv2.ExternalMetricSourceType:
		if p, source := p.child("external"), metric.External; p.require(source != nil) {
			pathSegment.check(p.child("metric", "name"), source.Metric.Name)
			checkTarget(p.child("target"), source.Target, "value", "averageValue")
		}
	}
}

// checkTarget checks a metric's target, which has to set exactly one of the wanted fields.
func checkTarget(p place, target autoscalingv2.MetricTarget, wanted ...string) {
	oneOf(p.child("type"), target.Type, "Utilization", "Value", "AverageValue")
	atLeast(p.child("averageUtilization"), target.AverageUtilization, 1)
	if target.Value != nil {
		positive(p.child("value"), *target.Value)
	}
	if target.AverageValue != nil {
		positive(p.child("averageValue"), *target.AverageValue)
	}
	set := slices.DeleteFunc(changedFields(&target, &autoscalingv2.MetricTarget{}, equal), func(name string) bool {
		return !slices.Contains(wanted, name)
	})
	if len(set) != 1 {
		p.errorf("needs exactly one of these: %s", strings.Join(wanted, ", "))
	}
}

func checkScalingRules(p place, rules *autoscalingv2.HPAScalingRules) {
	if rules == nil {
		return
	}
	between(p.child("stabilizationWindowSeconds"), rules.StabilizationWindowSeconds, 0, 3600)
	oneOfIfSet(p.child("selectPolicy"), rules.SelectPolicy, "Max", "Min", "Disabled")
	for p, policy := range each(p.child("policies"), rules.Policies) {
		oneOf(p.child("type"), policy.Type, "Pods", "Percent")
		atLeast(p.child("value"), &policy.Value, 1)
		between(p.child("periodSeconds"), &policy.PeriodSeconds, 1, 1800)
	}
}
