package builtin

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// The fields of its own pod that a container can read from a variable, and from a file.
var (
	variableFields = []string{
		"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
		"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
	}
	fileFields = []string{"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"}
)

func checkEnvironment(p place, c *corev1.Container) {
	for p, variable := range each(p.child("env"), c.Env) {
		variableName.check(p.child("name"), variable.Name)
		source := variable.ValueFrom
		if source == nil {
			continue
		}
		p = p.child("valueFrom")
		if variable.Value != "" {
			p.errorf("may not be set together with value").
				WithHint("a patch adds to what is there: set the one that it replaces to null")
		}
		exactlyOne(p, source)
		checkFieldRef(p.child("fieldRef"), source.FieldRef, variableFields)
		checkResourceRef(p.child("resourceFieldRef"), source.ResourceFieldRef)
		if ref := source.ConfigMapKeyRef; ref != nil {
			checkKeyRef(p.child("configMapKeyRef"), ref.Name, ref.Key)
		}
		if ref := source.SecretKeyRef; ref != nil {
			checkKeyRef(p.child("secretKeyRef"), ref.Name, ref.Key)
		}
	}
	for p, source := range each(p.child("envFrom"), c.EnvFrom) {
		variableName.optional(p.child("prefix"), source.Prefix)
		exactlyOne(p, source)
		if ref := source.ConfigMapRef; ref != nil {
			subdomainPrefix.check(p.child("configMapRef", "name"), ref.Name)
		}
		if ref := source.SecretRef; ref != nil {
			subdomainPrefix.check(p.child("secretRef", "name"), ref.Name)
		}
	}
}

func checkKeyRef(p place, name, key string) {
	dnsSubdomain.check(p.child("name"), name)
	dataKey.check(p.child("key"), key)
}

func checkFieldRef(p place, ref *corev1.ObjectFieldSelector, fields []string) {
	if ref == nil {
		return
	}
	oneOf(p.child("apiVersion"), ref.APIVersion, "v1")
	p = p.child("fieldPath")
	inner, closed := strings.CutSuffix(ref.FieldPath, "']")
	switch field, key, opened := strings.Cut(inner, "['"); {
	case opened && closed && field == "metadata.labels":
		qualifiedName.check(p, key)
	case opened && closed && field == "metadata.annotations":
		qualifiedName.check(p, strings.ToLower(key))
	case ref.FieldPath == "spec.host": // an old name that the server still takes
		oneOf(p, "spec.nodeName", fields...)
	case !slices.Contains(fields, ref.FieldPath):
		oneOf(p, ref.FieldPath, slices.Concat(fields, []string{"metadata.labels['KEY']", "metadata.annotations['KEY']"})...)
	}
}

func checkResourceRef(p place, ref *corev1.ResourceFieldSelector) {
	if ref == nil {
		return
	}
	bound, name, _ := strings.Cut(ref.Resource, ".")
	if bound != "limits" && bound != "requests" || !isHugePages(corev1.ResourceName(name)) {
		oneOf(p.child("resource"), ref.Resource,
			"limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage")
	}
	switch {
	case ref.Divisor.IsZero():
	case name == "cpu":
		oneOf(p.child("divisor"), ref.Divisor.String(), "1m", "1")
	default:
		oneOf(p.child("divisor"), ref.Divisor.String(), "1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei")
	}
}
