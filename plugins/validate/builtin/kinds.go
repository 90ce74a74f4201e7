package builtin

import (
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	eventsv1 "k8s.io/api/events/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	resourcev1 "k8s.io/api/resource/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
)

// kinds holds each stable kind that a manifest can create.
var kinds = sync.OnceValue(func() map[typeName]kind {
	var (
		namespaced = metaRules{names: dnsSubdomain}
		global     = metaRules{names: dnsSubdomain, clusterScoped: true}
		globalBare = metaRules{names: dnsSubdomain, clusterScoped: true, bareFinalizers: true}
		// The least that the server asks of any object.
		anyNamespaced = metaRules{names: pathSegment, bareFinalizers: true}
		anyGlobal     = metaRules{names: pathSegment, clusterScoped: true, bareFinalizers: true}
	)
	groups := map[string]map[string]kind{
		"v1": {
			"Binding":               rules[corev1.Binding]{meta: anyNamespaced},
			"ConfigMap":             rules[corev1.ConfigMap]{meta: namespaced, check: checkConfigMap, update: updateConfigMap},
			"Endpoints":             rules[corev1.Endpoints]{meta: namespaced, check: checkEndpoints}, //nolint:staticcheck // deprecated, but served
			"Event":                 rules[corev1.Event]{meta: anyNamespaced},
			"LimitRange":            rules[corev1.LimitRange]{meta: namespaced, defaults: defaultLimitRange, check: checkLimitRange},
			"Namespace":             rules[corev1.Namespace]{meta: metaRules{names: dnsLabel, clusterScoped: true}, defaults: defaultNamespace},
			"Node":                  rules[corev1.Node]{meta: global},
			"PersistentVolume":      rules[corev1.PersistentVolume]{meta: global, defaults: defaultPersistentVolume, check: checkPersistentVolume, update: updatePersistentVolume},
			"PersistentVolumeClaim": rules[corev1.PersistentVolumeClaim]{meta: namespaced, defaults: defaultClaim, check: checkClaim, update: updateClaim},
			"Pod":                   rules[corev1.Pod]{meta: namespaced, defaults: defaultPod, check: checkPod, create: createPod, update: updatePod},
			"PodTemplate":           rules[corev1.PodTemplate]{meta: namespaced, check: checkPodTemplate},
			"ReplicationController": rules[corev1.ReplicationController]{meta: namespaced, check: checkReplicationController},
			"ResourceQuota":         rules[corev1.ResourceQuota]{meta: namespaced, check: checkQuota, update: updateQuota},
			"Secret":                rules[corev1.Secret]{meta: namespaced, defaults: defaultSecret, check: checkSecret, update: updateSecret},
			"Service":               rules[corev1.Service]{meta: metaRules{names: serviceName}, defaults: defaultService, check: checkService, update: updateService},
			"ServiceAccount":        rules[corev1.ServiceAccount]{meta: namespaced},
		},
		"admissionregistration.k8s.io/v1": {
			"MutatingAdmissionPolicy":          rules[admissionv1.MutatingAdmissionPolicy]{meta: globalBare},
			"MutatingAdmissionPolicyBinding":   rules[admissionv1.MutatingAdmissionPolicyBinding]{meta: globalBare},
			"MutatingWebhookConfiguration":     rules[admissionv1.MutatingWebhookConfiguration]{meta: globalBare, check: checkMutatingWebhooks},
			"ValidatingAdmissionPolicy":        rules[admissionv1.ValidatingAdmissionPolicy]{meta: globalBare, check: checkAdmissionPolicy},
			"ValidatingAdmissionPolicyBinding": rules[admissionv1.ValidatingAdmissionPolicyBinding]{meta: globalBare, check: checkAdmissionBinding},
			"ValidatingWebhookConfiguration":   rules[admissionv1.ValidatingWebhookConfiguration]{meta: globalBare, check: checkValidatingWebhooks},
		},
		"apiregistration.k8s.io/v1": {"APIService": rules[apiService]{meta: anyGlobal, check: checkAPIService}},
		"apps/v1": {
			"ControllerRevision": rules[appsv1.ControllerRevision]{meta: anyNamespaced},
			"DaemonSet":          rules[appsv1.DaemonSet]{meta: namespaced, check: checkDaemonSet, update: updateDaemonSet},
			"Deployment":         rules[appsv1.Deployment]{meta: namespaced, check: checkDeployment, update: updateDeployment},
			"ReplicaSet":         rules[appsv1.ReplicaSet]{meta: namespaced, check: checkReplicaSet, update: updateReplicaSet},
			"StatefulSet":        rules[appsv1.StatefulSet]{meta: metaRules{names: dnsLabel}, defaults: defaultStatefulSet, check: checkStatefulSet, create: createStatefulSet, update: updateStatefulSet},
		},
		"autoscaling/v1": {"HorizontalPodAutoscaler": rules[autoscalingv1.HorizontalPodAutoscaler]{meta: namespaced, check: checkAutoscalerV1, create: createAutoscalerV1}},
		"autoscaling/v2": {"HorizontalPodAutoscaler": rules[autoscalingv2.HorizontalPodAutoscaler]{meta: namespaced, check: checkAutoscaler, create: createAutoscaler}},
		"batch/v1": {
			"CronJob": rules[batchv1.CronJob]{meta: namespaced, check: checkCronJob, create: createCronJob, update: updateCronJob},
			"Job":     rules[batchv1.Job]{meta: namespaced, defaults: defaultJob, check: checkJob, create: createJob, update: updateJob},
		},
		"certificates.k8s.io/v1": {"CertificateSigningRequest": rules[certificatesv1.CertificateSigningRequest]{meta: anyGlobal}},
		"coordination.k8s.io/v1": {"Lease": rules[coordinationv1.Lease]{meta: metaRules{names: dnsSubdomain, bareFinalizers: true}, check: checkLease}},
		"discovery.k8s.io/v1":    {"EndpointSlice": rules[discoveryv1.EndpointSlice]{meta: namespaced, check: checkEndpointSlice, update: updateEndpointSlice}},
		"events.k8s.io/v1":       {"Event": rules[eventsv1.Event]{meta: anyNamespaced}},
		"flowcontrol.apiserver.k8s.io/v1": {
			"FlowSchema":                 rules[flowcontrolv1.FlowSchema]{meta: global},
			"PriorityLevelConfiguration": rules[flowcontrolv1.PriorityLevelConfiguration]{meta: global},
		},
		"networking.k8s.io/v1": {
			"IPAddress":     rules[networkingv1.IPAddress]{meta: anyGlobal},
			"Ingress":       rules[networkingv1.Ingress]{meta: namespaced, check: checkIngress, create: createIngress},
			"IngressClass":  rules[networkingv1.IngressClass]{meta: global, check: checkIngressClass, update: updateIngressClass},
			"NetworkPolicy": rules[networkingv1.NetworkPolicy]{meta: namespaced, check: checkNetworkPolicy},
			"ServiceCIDR":   rules[networkingv1.ServiceCIDR]{meta: global},
		},
		"node.k8s.io/v1": {"RuntimeClass": rules[nodev1.RuntimeClass]{meta: globalBare, check: checkRuntimeClass, update: updateRuntimeClass}},
		"policy/v1":      {"PodDisruptionBudget": rules[policyv1.PodDisruptionBudget]{meta: anyNamespaced, check: checkDisruptionBudget}},
		"rbac.authorization.k8s.io/v1": {
			"ClusterRole":        rules[rbacv1.ClusterRole]{meta: metaRules{names: pathSegment, clusterScoped: true}, check: checkClusterRole},
			"ClusterRoleBinding": rules[rbacv1.ClusterRoleBinding]{meta: metaRules{names: pathSegment, clusterScoped: true}, check: checkClusterRoleBinding, update: updateClusterRoleBinding},
			"Role":               rules[rbacv1.Role]{meta: metaRules{names: pathSegment}, check: checkRole},
			"RoleBinding":        rules[rbacv1.RoleBinding]{meta: metaRules{names: pathSegment}, check: checkRoleBinding, update: updateRoleBinding},
		},
		"resource.k8s.io/v1": {
			"DeviceClass":           rules[resourcev1.DeviceClass]{meta: global},
			"ResourceClaim":         rules[resourcev1.ResourceClaim]{meta: namespaced},
			"ResourceClaimTemplate": rules[resourcev1.ResourceClaimTemplate]{meta: namespaced},
			"ResourceSlice":         rules[resourcev1.ResourceSlice]{meta: global},
		},
		"scheduling.k8s.io/v1": {"PriorityClass": rules[schedulingv1.PriorityClass]{meta: global, defaults: defaultPriorityClass, check: checkPriorityClass, update: updatePriorityClass}},
		"storage.k8s.io/v1": {
			"CSIDriver":             rules[storagev1.CSIDriver]{meta: anyGlobal},
			"CSINode":               rules[storagev1.CSINode]{meta: anyGlobal},
			"CSIStorageCapacity":    rules[storagev1.CSIStorageCapacity]{meta: anyNamespaced},
			"StorageClass":          rules[storagev1.StorageClass]{meta: global, defaults: defaultStorageClass, check: checkStorageClass, update: updateStorageClass},
			"VolumeAttachment":      rules[storagev1.VolumeAttachment]{meta: anyGlobal},
			"VolumeAttributesClass": rules[storagev1.VolumeAttributesClass]{meta: global},
		},
	}
	all := map[typeName]kind{}
	for apiVersion, group := range groups {
		for name, k := range group {
			all[typeName{apiVersion, name}] = k
		}
	}
	return all
})
