package schema

import "strings"

// builtinClusterScoped knows the kinds that kustomize knows. A newer kind gets a
// namespace there, which the API server ignores, and so it gets one here.
func builtinClusterScoped(apiVersion, kind string) bool {
	var group, versions string
	switch kind {
	case "Namespace", "Node", "PersistentVolume", "ComponentStatus", "NodeProxyOptions":
		return apiVersion == "v1"
	case "ClusterRole", "ClusterRoleBinding":
		group = "rbac.authorization.k8s.io"
	case "CustomResourceDefinition":
		group = "apiextensions.k8s.io"
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		group = "admissionregistration.k8s.io"
	case "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding":
		group, versions = "admissionregistration.k8s.io", "v1"
	case "APIService":
		group = "apiregistration.k8s.io"
	case "CertificateSigningRequest":
		group = "certificates.k8s.io"
	case "FlowSchema", "PriorityLevelConfiguration":
		group, versions = "flowcontrol.apiserver.k8s.io", "v1beta1"
	case "IngressClass":
		group = "networking.k8s.io"
	case "RuntimeClass":
		group = "node.k8s.io"
	case "PodSecurityPolicy":
		group, versions = "policy", "v1beta1"
	case "PriorityClass":
		group = "scheduling.k8s.io"
	case "CSIDriver", "CSINode", "StorageClass", "VolumeAttachment":
		group = "storage.k8s.io"
	default:
		return false
	}
	actualGroup, version, _ := strings.Cut(apiVersion, "/")
	return actualGroup == group && (version == "v1" || version == "v1beta1") && (versions == "" || version == versions)
}
