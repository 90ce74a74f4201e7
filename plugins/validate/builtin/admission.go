package builtin

import (
	"net/url"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
)

func checkValidatingWebhooks(root place, object *admissionv1.ValidatingWebhookConfiguration) {
	names := distinct{}
	for p, hook := range each(root.child("webhooks"), object.Webhooks) {
		checkWebhook(p, hook, names)
	}
}

func checkMutatingWebhooks(root place, object *admissionv1.MutatingWebhookConfiguration) {
	names := distinct{}
	for p, hook := range each(root.child("webhooks"), object.Webhooks) {
		oneOfIfSet(p.child("reinvocationPolicy"), hook.ReinvocationPolicy, "Never", "IfNeeded")
		checkWebhook(p, &admissionv1.ValidatingWebhook{
			Name: hook.Name, ClientConfig: hook.ClientConfig, Rules: hook.Rules,
			FailurePolicy: hook.FailurePolicy, MatchPolicy: hook.MatchPolicy, SideEffects: hook.SideEffects,
			NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector,
			TimeoutSeconds: hook.TimeoutSeconds, AdmissionReviewVersions: hook.AdmissionReviewVersions,
		}, names)
	}
}

func checkWebhook(p place, hook *admissionv1.ValidatingWebhook, names distinct) {
	p.adopt(validation.IsFullyQualifiedName(p.child("name").path, hook.Name))
	names.add(p.child("name"), hook.Name)
	oneOf(p.child("sideEffects"), ptr.Deref(hook.SideEffects, ""), "None", "NoneOnDryRun")
	oneOfIfSet(p.child("failurePolicy"), hook.FailurePolicy, "Fail", "Ignore")
	oneOfIfSet(p.child("matchPolicy"), hook.MatchPolicy, "Equivalent", "Exact")
	between(p.child("timeoutSeconds"), hook.TimeoutSeconds, 1, 30)
	checkSelector(p.child("namespaceSelector"), hook.NamespaceSelector)
	checkSelector(p.child("objectSelector"), hook.ObjectSelector)
	checkWebhookClient(p.child("clientConfig"), &hook.ClientConfig)
	checkReviewVersions(p.child("admissionReviewVersions"), hook.AdmissionReviewVersions)
	for p, rule := range each(p.child("rules"), hook.Rules) {
		checkOperationRule(p, rule)
	}
}

func checkReviewVersions(p place, versions []string) {
	seen := distinct{}
	for p, version := range each(p, versions) {
		seen.add(p, *version)
	}
	if p.require(len(versions) > 0) && !seen["v1"] && !seen["v1beta1"] {
		p.errorf("must include v1 or v1beta1")
	}
}

func checkOperationRule(p place, rule *admissionv1.RuleWithOperations) {
	checkMatches(p.child("operations"), rule.Operations)
	for p, operation := range each(p.child("operations"), rule.Operations) {
		oneOf(p, *operation, "CREATE", "UPDATE", "DELETE", "CONNECT", "*")
	}
	checkMatches(p.child("apiGroups"), rule.APIGroups)
	checkMatches(p.child("apiVersions"), rule.APIVersions)
	for p, version := range each(p.child("apiVersions"), rule.APIVersions) {
		p.require(*version != "")
	}
	p.child("resources").require(len(rule.Resources) > 0)
	oneOfIfSet(p.child("scope"), rule.Scope, "Cluster", "Namespaced", "*")
}

func checkAdmissionPolicy(root place, object *admissionv1.ValidatingAdmissionPolicy) {
	p, spec := root.child("spec"), &object.Spec
	oneOfIfSet(p.child("failurePolicy"), spec.FailurePolicy, "Fail", "Ignore")
	p.child("validations").require(len(spec.Validations)+len(spec.AuditAnnotations) > 0)
	for p, validation := range each(p.child("validations"), spec.Validations) {
		p.child("expression").require(validation.Expression != "")
	}
	if p, match := p.child("matchConstraints"), spec.MatchConstraints; p.require(match != nil) {
		p.child("resourceRules").require(len(match.ResourceRules) > 0)
		for p, rule := range each(p.child("resourceRules"), match.ResourceRules) {
			checkOperationRule(p, &rule.RuleWithOperations)
		}
	}
}

func checkAdmissionBinding(root place, object *admissionv1.ValidatingAdmissionPolicyBinding) {
	p, spec := root.child("spec"), &object.Spec
	dnsSubdomain.check(p.child("policyName"), spec.PolicyName)
	p.child("validationActions").require(len(spec.ValidationActions) > 0)
	denies := slices.Contains(spec.ValidationActions, admissionv1.Deny)
	for p, action := range each(p.child("validationActions"), spec.ValidationActions) {
		oneOf(p, *action, "Deny", "Warn", "Audit")
		p.forbid(denies && *action == admissionv1.Warn, "together with Deny")
	}
}

func checkMatches[T ~string](p place, names []T) {
	if p.require(len(names) > 0) && len(names) > 1 && slices.Contains(names, "*") {
		p.errorf("may have nothing beside '*'")
	}
}

func checkWebhookClient(p place, client *admissionv1.WebhookClientConfig) {
	exactlyOne(p, client)
	if client.URL != nil {
		// The message leaves the address out, since it may hold a password.
		if u, err := url.Parse(*client.URL); err != nil || u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery+u.Fragment != "" {
			p.child("url").errorf("must be an https address without a user, a query or a fragment").Sensitive = true
		}
	}
	if p, service := p.child("service"), client.Service; service != nil {
		checkServiceReference(p, service.Namespace, service.Name, service.Port)
		if path := ptr.Deref(service.Path, ""); path != "" {
			absolutePath(p.child("path"), path)
		}
	}
}

func checkServiceReference(p place, namespace, name string, port *int32) {
	p.child("namespace").require(namespace != "")
	p.child("name").require(name != "")
	between(p.child("port"), port, 1, 65535)
}
