package builtin

import (
	"reflect"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// metaRules are the ways in which the metadata of kinds differ.
type metaRules struct {
	names         format
	clusterScoped bool
	// bareFinalizers allows a finalizer that has no domain.
	bareFinalizers bool
}

func (m metaRules) check(p place, meta *metav1.ObjectMeta) {
	if meta.Name != "" || meta.GenerateName == "" {
		m.names.check(p.child("name"), meta.Name)
	} else if len(m.names.problems(generatedName(meta))) > 0 {
		m.names.report(p.child("generateName"), meta.GenerateName)
	}
	// kubectl supplies a missing namespace, and drops one that a kind cannot have.
	if !m.clusterScoped {
		dnsLabel.optional(p.child("namespace"), meta.Namespace)
	}
	checkLabelsAndAnnotations(p, meta)
	checkOwners(p.child("ownerReferences"), meta.OwnerReferences)

	p.adopt(apivalidation.ValidateFinalizers(meta.Finalizers, p.child("finalizers").path))
	if !m.bareFinalizers {
		for p, finalizer := range each(p.child("finalizers"), meta.Finalizers) {
			checkFinalizerDomain(p, *finalizer)
		}
	}
}

// generatedName returns the object's name, or one like that which the server will make for it.
func generatedName(meta *metav1.ObjectMeta) string {
	if meta.Name != "" || meta.GenerateName == "" {
		return meta.Name
	}
	const suffix = "xxxxx"
	return meta.GenerateName[:min(len(meta.GenerateName), 63-len(suffix))] + suffix
}

func checkFinalizerDomain(p place, name string) {
	standard := []string{"kubernetes", metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents}
	if !strings.Contains(name, "/") && !slices.Contains(standard, name) {
		p.errorf("%s needs a domain, as in example.com/cleanup", quoted(name))
	}
}

func checkOwners(p place, owners []metav1.OwnerReference) {
	// The server drops exact repeats before it counts controllers.
	owners = slices.CompactFunc(slices.Clone(owners), func(a, b metav1.OwnerReference) bool { return reflect.DeepEqual(a, b) })
	p.adopt(apivalidation.ValidateOwnerReferences(owners, p.path))
}

func checkLabelsAndAnnotations(p place, meta *metav1.ObjectMeta) {
	checkLabels(p.child("labels"), meta.Labels)
	for key := range meta.Annotations {
		if len(qualifiedName.problems(strings.ToLower(key))) > 0 {
			qualifiedName.report(p.child("annotations").key(key), key)
		}
	}
	if apivalidation.ValidateAnnotationsSize(meta.Annotations) != nil {
		p.child("annotations").errorf("may hold at most %d bytes in all", apivalidation.TotalAnnotationSizeLimitB)
	}
}

func checkLabels(p place, set map[string]string) {
	for key, value := range set {
		qualifiedName.check(p.key(key), key)
		labelValue.optional(p.key(key), value)
	}
}

func checkSelector(p place, selector *metav1.LabelSelector) {
	if selector == nil {
		return
	}
	checkLabels(p.child("matchLabels"), selector.MatchLabels)
	for p, term := range each(p.child("matchExpressions"), selector.MatchExpressions) {
		qualifiedName.check(p.child("key"), term.Key)
		oneOf(p.child("operator"), term.Operator, "In", "NotIn", "Exists", "DoesNotExist")
		checkOperands(p.child("values"), string(term.Operator), term.Values)
		for p, value := range each(p.child("values"), term.Values) {
			labelValue.optional(p, *value)
		}
	}
}

// checkOperands checks that a selector's operator has as many values as it takes.
func checkOperands(p place, operator string, values []string) {
	switch operator {
	case "In", "NotIn":
		p.require(len(values) > 0)
	case "Exists", "DoesNotExist":
		p.forbid(len(values) > 0, "with the operator "+operator)
	case "Gt", "Lt":
		if len(values) != 1 {
			p.errorf("must be one value with the operator %s", operator)
		}
	}
}

// checkSelects checks that a workload, whose spec is at p, selects the pods that it makes.
func checkSelects(p place, selector *metav1.LabelSelector, podLabels map[string]string) {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if selector == nil || err != nil {
		return
	}
	requirements, _ := parsed.Requirements()
	for _, wanted := range requirements {
		if wanted.Matches(labels.Set(podLabels)) {
			continue
		}
		at := p.child("template", "metadata", "labels")
		if _, ok := podLabels[wanted.Key()]; ok {
			at = at.key(wanted.Key())
		}
		at.errorf("does not match the selector, which asks for %s", wanted.String())
	}
}
