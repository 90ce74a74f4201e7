package builtin

import (
	"net/url"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	if p, versions := p.child("admissionReviewVersions"), hook.AdmissionReviewVersions; p.require(len(versions) > 0) &&
		!slices.Contains(versions, "v1") && !slices.Contains(versions, "v1beta1") {
		p.errorf("must include v1 or v1beta1")
	}
	for p, rule := range each(p.child("rules"), hook.Rules) {
		checkMatches(p.child("operations"), rule.Operations)
		for p, operation := range each(p.child("operations"), rule.Operations) {
			oneOf(p, *operation, "CREATE", "UPDATE", "DELETE", "CONNECT", "*")
		}
		checkMatches(p.child("apiGroups"), rule.APIGroups)
		checkMatches(p.child("apiVersions"), rule.APIVersions)
		p.child("resources").require(len(rule.Resources) > 0)
		oneOfIfSet(p.child("scope"), rule.Scope, "Cluster", "Namespaced", "*")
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

// An apiService stands in for the one built-in type that k8s.io/api lacks.
type apiService struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Service *struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
			Port      *int32 `json:"port"`
		} `json:"service"`
		Group                 string `json:"group"`
		Version               string `json:"version"`
		InsecureSkipTLSVerify bool   `json:"insecureSkipTLSVerify"`
		CABundle              []byte `json:"caBundle"`
		GroupPriorityMinimum  int32  `json:"groupPriorityMinimum"`
		VersionPriority       int32  `json:"versionPriority"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

func checkAPIService(root place, object *apiService) {
	p, spec := root.child("spec"), &object.Spec
	if name := spec.Version + "." + spec.Group; object.Name != name {
		root.child("metadata", "name").errorf("must be the version and the group: %s", quoted(name))
	}
	between(p.child("groupPriorityMinimum"), &spec.GroupPriorityMinimum, 1, 20000)
	between(p.child("versionPriority"), &spec.VersionPriority, 1, 1000)
	p.child("insecureSkipTLSVerify").forbid(spec.InsecureSkipTLSVerify && len(spec.CABundle) > 0, "together with caBundle")
	if service := spec.Service; service != nil {
		checkServiceReference(p.child("service"), service.Namespace, service.Name, service.Port)
	}
}
