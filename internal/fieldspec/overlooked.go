package fieldspec

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/resource"
)

// Overlooked returns the references in a built-in kind that kustomize may not
// follow, and so leaves naming something that is not there, to the kinds that
// wanted accepts. A test holds the list to the types in k8s.io/api.
func Overlooked(gvk resource.Gvk, wanted func(kind string) bool) []Reference {
	var references []Reference
	add := func(target resource.Gvk, paths ...string) {
		if wanted(target.Kind) {
			references = append(references, Reference{target, existing(gvk, paths...)})
		}
	}
	claims := func(prefix string) {
		add(inGroup(storage, "StorageClass"), prefix+"/storageClassName")
		add(inGroup(storage, "VolumeAttributesClass"), prefix+"/volumeAttributesClassName")
		add(v1("PersistentVolume"), prefix+"/volumeName")
		add(v1("PersistentVolumeClaim"), prefix+"/dataSource", prefix+"/dataSourceRef")
	}
	secretRefs := under([]string{"cephfs", "cinder", "flexVolume", "iscsi", "rbd", "scaleIO", "storageos"}, "secretRef")

	switch gvk.Group + "/" + gvk.Kind {
	case "apps/StatefulSet":
		claims("spec/volumeClaimTemplates/spec")
		fallthrough
	case "/Pod", "/PodTemplate", "/ReplicationController", "apps/Deployment", "apps/ReplicaSet", "apps/DaemonSet", "batch/Job", "batch/CronJob":
		pod := []string{podSpecPath(gvk.Kind)}
		add(v1("ConfigMap"), under(pod, append(configMapsInPods(),
			"ephemeralContainers/env/valueFrom/configMapKeyRef/name", "ephemeralContainers/envFrom/configMapRef/name")...)...)
		add(v1("Secret"), under(pod, slices.Concat(secretsInPods(), under(under([]string{"volumes"}, secretRefs...), "name"), []string{
			"ephemeralContainers/env/valueFrom/secretKeyRef/name", "ephemeralContainers/envFrom/secretRef/name",
			"volumes/azureFile/secretName", "volumes/csi/nodePublishSecretRef/name",
		})...)...)
		add(v1("ServiceAccount"), under(pod, "serviceAccountName", "serviceAccount")...)
		add(v1("PersistentVolumeClaim"), under(pod, "volumes/persistentVolumeClaim/claimName")...)
		add(v1("Endpoints"), under(pod, "volumes/glusterfs/endpoints")...)
		add(inGroup("scheduling.k8s.io", "PriorityClass"), under(pod, "priorityClassName")...)
		add(inGroup("node.k8s.io", "RuntimeClass"), under(pod, "runtimeClassName")...)
		add(inGroup(devices, "ResourceClaim"), under(pod, "resourceClaims/resourceClaimName")...)
		add(inGroup(devices, "ResourceClaimTemplate"), under(pod, "resourceClaims/resourceClaimTemplateName")...)
		add(inGroup("certificates.k8s.io", "ClusterTrustBundle"), under(pod, "volumes/projected/sources/clusterTrustBundle/name")...)
		if job, isJob := strings.CutSuffix(pod[0], "/template/spec"); isJob && gvk.Group == "batch" {
			add(inGroup(devices, "ResourceClaim"), job+"/scheduling/resourceClaims/resourceClaimName")
			add(inGroup(devices, "ResourceClaimTemplate"), job+"/scheduling/resourceClaims/resourceClaimTemplateName")
		}
		claims(pod[0] + "/volumes/ephemeral/volumeClaimTemplate/spec")
	case "/PersistentVolumeClaim":
		claims("spec")
	case "/PersistentVolume":
		add(v1("Secret"), under([]string{"spec"}, append(secretRefs, under([]string{"csi"},
			"controllerPublishSecretRef", "controllerExpandSecretRef", "nodeStageSecretRef", "nodePublishSecretRef", "nodeExpandSecretRef")...)...)...)
		add(v1("PersistentVolumeClaim"), "spec/claimRef")
		add(v1("Endpoints"), "spec/glusterfs/endpoints")
		add(inGroup(storage, "VolumeAttributesClass"), "spec/volumeAttributesClassName")
	case "/ServiceAccount":
		add(v1("Secret"), "secrets/name")
	case "networking.k8s.io/Ingress":
		add(inGroup("networking.k8s.io", "IngressClass"), "spec/ingressClassName")
	case "apiextensions.k8s.io/CustomResourceDefinition":
		add(v1("Service"), "spec/conversion/webhook/clientConfig/service")
	case admission + "/MutatingAdmissionPolicyBinding":
		add(inGroup(admission, "MutatingAdmissionPolicy"), "spec/policyName")
	case "flowcontrol.apiserver.k8s.io/FlowSchema":
		add(inGroup(gvk.Group, "PriorityLevelConfiguration"), "spec/priorityLevelConfiguration/name")
		add(v1("ServiceAccount"), "spec/rules/subjects/serviceAccount")
	case "autoscaling/HorizontalPodAutoscaler":
		add(v1("Service"), "spec/metrics/object/describedObject")
		add(inGroup("networking.k8s.io", "Ingress"), "spec/metrics/object/describedObject")
	case storage + "/VolumeAttachment":
		add(v1("PersistentVolume"), "spec/source/persistentVolumeName")
	case storage + "/CSIStorageCapacity":
		add(inGroup(storage, "StorageClass"), "storageClassName")
	case devices + "/ResourceClaim", devices + "/ResourceClaimTemplate":
		add(inGroup(devices, "DeviceClass"), under([]string{"spec/devices/requests", "spec/spec/devices/requests"},
			"deviceClassName", "exactly/deviceClassName", "firstAvailable/deviceClassName")...)
	}
	return references
}

const (
	storage = "storage.k8s.io"
	devices = "resource.k8s.io"
)
