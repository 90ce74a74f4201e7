package fieldspec

import (
	"slices"

	"github.com/strake-dev/strake/resource"
)

const (
	rbac      = "rbac.authorization.k8s.io"
	admission = "admissionregistration.k8s.io"
)

func configMapsInPods() []string {
	return append(inContainers("env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name"),
		"volumes/configMap/name", "volumes/projected/sources/configMap/name")
}

func secretsInPods() []string {
	return append(inContainers("env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name"),
		"volumes/secret/secretName", "volumes/projected/sources/secret/name", "imagePullSecrets/name")
}

// defaultReferences are the name references that kustomize follows, in the order in which it does.
func defaultReferences() []Reference {
	workloads := []resource.Gvk{kind("Deployment"), kind("StatefulSet"), kind("DaemonSet"), kind("Job"), kind("CronJob")}
	withConfig := slices.Concat(workloads, []resource.Gvk{v1("Pod"), kind("PodTemplate"), kind("ReplicaSet")})
	withIdentity := slices.Concat(workloads, []resource.Gvk{kind("Pod"), kind("ReplicationController")})
	bindings := []resource.Gvk{inGroup(rbac, "RoleBinding"), inGroup(rbac, "ClusterRoleBinding")}
	roleRef := existing(anyKind, "roleRef/name")
	granted := inKinds(existing(anyKind, "rules/resourceNames"), kind("Role"), kind("ClusterRole"))
	scaled := existing(kind("HorizontalPodAutoscaler"), "spec/scaleTargetRef/name")

	return []Reference{
		{resource.Gvk{Group: "storage.k8s.io", Version: "v1", Kind: "StorageClass"}, slices.Concat(
			inKinds(existing(anyKind, "spec/storageClassName"), kind("PersistentVolume"), kind("PersistentVolumeClaim")),
			existing(kind("StatefulSet"), "spec/volumeClaimTemplates/spec/storageClassName"))},
		{v1("ServiceAccount"), slices.Concat(
			inKinds(existing(anyKind, "subjects"), bindings...),
			inPods([]string{"serviceAccountName"}, withIdentity...))},
		{inGroup(rbac, "Role"), inKinds(roleRef, bindings[0])},
		{inGroup(rbac, "ClusterRole"), inKinds(roleRef, bindings...)},
		{v1("ConfigMap"), slices.Concat(
			inPods(configMapsInPods(), withConfig...),
			existing(kind("Node"), "spec/configSource/configMap"),
			granted,
			existing(kind("Ingress"), `metadata/annotations/nginx.ingress.kubernetes.io\/fastcgi-params-configmap`))},
		{v1("Secret"), slices.Concat(
			inPods(secretsInPods(), withConfig...),
			existing(kind("Ingress"), "spec/tls/secretName",
				`metadata/annotations/ingress.kubernetes.io\/auth-secret`,
				`metadata/annotations/nginx.ingress.kubernetes.io\/auth-secret`,
				`metadata/annotations/nginx.ingress.kubernetes.io\/auth-tls-secret`),
			existing(kind("ServiceAccount"), "imagePullSecrets/name"),
			existing(kind("StorageClass"), under([]string{"parameters"}, "secretName", "adminSecretName", "userSecretName", "secretRef")...),
			granted,
			existing(resource.Gvk{Group: "serving.knative.dev", Version: "v1", Kind: "Service"}, "spec/template/spec/containers/env/valueFrom/secretKeyRef/name"),
			existing(kind("PersistentVolume"), "spec/azureFile/secretName"))},
		{v1("Service"), slices.Concat(
			existing(apps("StatefulSet"), "spec/serviceName"),
			existing(kind("Ingress"), "spec/rules/http/paths/backend/serviceName", "spec/backend/serviceName",
				"spec/rules/http/paths/backend/service/name", "spec/defaultBackend/service/name"),
			existing(inGroup("apiregistration.k8s.io", "APIService"), "spec/service/name"),
			inKinds(existing(anyKind, "webhooks/clientConfig/service"),
				inGroup(admission, "ValidatingWebhookConfiguration"), inGroup(admission, "MutatingWebhookConfiguration")))},
		{resource.Gvk{Group: "scheduling.k8s.io", Version: "v1", Kind: "PriorityClass"}, inPods([]string{"priorityClassName"}, withIdentity...)},
		{v1("PersistentVolume"), slices.Concat(
			existing(kind("PersistentVolumeClaim"), "spec/volumeName"),
			existing(kind("ClusterRole"), "rules/resourceNames"))},
		{v1("PersistentVolumeClaim"), inPods([]string{"volumes/persistentVolumeClaim/claimName"}, withIdentity...)},
		{kind("Deployment"), scaled},
		{kind("StatefulSet"), scaled},
		{inGroup(admission, "ValidatingAdmissionPolicy"), existing(inGroup(admission, "ValidatingAdmissionPolicyBinding"), "spec/policyName")},
		{kind("ReplicaSet"), scaled},
		{kind("ReplicationController"), scaled},
	}
}
