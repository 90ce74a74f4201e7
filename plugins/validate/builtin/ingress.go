package builtin

import (
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
)

func checkIngress(root place, object *networkingv1.Ingress) {
	p, spec := root.child("spec"), &object.Spec
	if len(spec.Rules) == 0 && spec.DefaultBackend == nil {
		p.errorf("needs rules or a defaultBackend")
	}
	dnsSubdomain.ifSet(p.child("ingressClassName"), spec.IngressClassName)
	if spec.DefaultBackend != nil {
		checkBackend(p.child("defaultBackend"), spec.DefaultBackend)
	}
	for p, tls := range each(p.child("tls"), spec.TLS) {
		dnsSubdomain.optional(p.child("secretName"), tls.SecretName)
		for p, host := range each(p.child("hosts"), tls.Hosts) {
			hostFormat(*host).check(p, *host)
		}
	}
	for p, rule := range each(p.child("rules"), spec.Rules) {
		hostFormat(rule.Host).optional(p.child("host"), rule.Host)
		if isIP(rule.Host) {
			p.child("host").errorf("must be a DNS name, not an IP address")
		}
		if rule.HTTP == nil {
			continue
		}
		p.child("http", "paths").require(len(rule.HTTP.Paths) > 0)
		for p, path := range each(p.child("http", "paths"), rule.HTTP.Paths) {
			checkIngressPath(p, path)
		}
	}
}

func hostFormat(host string) format {
	if strings.Contains(host, "*") {
		return wildcardDomain
	}
	return dnsSubdomain
}

func checkIngressPath(p place, path *networkingv1.HTTPIngressPath) {
	pathType := ptr.Deref(path.PathType, "")
	oneOf(p.child("pathType"), pathType, "Prefix", "Exact", "ImplementationSpecific")
	checkBackend(p.child("backend"), &path.Backend)

	p, literal := p.child("path"), pathType == networkingv1.PathTypeExact || pathType == networkingv1.PathTypePrefix
	if literal || path.Path != "" {
		absolutePath(p, path.Path)
	}
	if !literal {
		return
	}
	for _, part := range []string{"//", "/./", "/../", "%2f", "%2F"} {
		if strings.Contains(path.Path, part) {
			p.errorf("may not contain '%s'", part)
		}
	}
	if strings.HasSuffix(path.Path, "/.") || strings.HasSuffix(path.Path, "/..") {
		p.errorf("may not end with '/.' or '/..'")
	}
}

func checkBackend(p place, backend *networkingv1.IngressBackend) {
	exactlyOne(p, backend)
	if ref := backend.Resource; ref != nil {
		checkTypedReference(p.child("resource"), ref.APIGroup, ref.Kind, ref.Name)
	}
	if backend.Service == nil {
		return
	}
	serviceName.check(p.child("service", "name"), backend.Service.Name)
	switch p, port := p.child("service", "port"), backend.Service.Port; {
	case port.Name == "":
		portNumber(p.child("number"), port.Number)
	case port.Number == 0:
		portName.check(p.child("name"), port.Name)
	default:
		p.errorf("may have only one of name or number")
	}
}

func checkTypedReference(p place, group *string, kind, name string) {
	dnsSubdomain.ifSet(p.child("apiGroup"), group)
	pathSegment.check(p.child("kind"), kind)
	pathSegment.check(p.child("name"), name)
}

func createIngress(root place, object *networkingv1.Ingress) {
	const annotation = "kubernetes.io/ingress.class"
	if class, ok := object.Annotations[annotation]; ok && class != ptr.Deref(object.Spec.IngressClassName, class) {
		root.child("metadata", "annotations").key(annotation).errorf("must agree with spec.ingressClassName")
	}
}

func checkIngressClass(root place, object *networkingv1.IngressClass) {
	p := root.child("spec")
	if ref := object.Spec.Parameters; ref != nil {
		checkTypedReference(p.child("parameters"), ref.APIGroup, ref.Kind, ref.Name)
		oneOfIfSet(p.child("parameters", "scope"), ref.Scope, "Cluster", "Namespace")
	}
	p.adopt(validation.IsDomainPrefixedPath(p.child("controller").path, object.Spec.Controller))
}

func updateIngressClass(root place, object, old *networkingv1.IngressClass) {
	immutable(root.child("spec", "controller"), object.Spec.Controller, old.Spec.Controller)
}
