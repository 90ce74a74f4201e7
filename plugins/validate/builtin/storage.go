package builtin

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/ptr"
)

func defaultClaim(object *corev1.PersistentVolumeClaim) { defaultClaimSpec(&object.Spec) }

func defaultClaimSpec(spec *corev1.PersistentVolumeClaimSpec) {
	setDefault(&spec.VolumeMode, new(corev1.PersistentVolumeFilesystem))
	roundUp(spec.Resources.Limits, spec.Resources.Requests)
}

func checkClaim(root place, object *corev1.PersistentVolumeClaim) {
	checkClaimSpec(root.child("spec"), &object.Spec)
}

func checkClaimSpec(p place, spec *corev1.PersistentVolumeClaimSpec) {
	checkAccess(p, spec.AccessModes, spec.VolumeMode)
	checkSelector(p.child("selector"), spec.Selector)
	checkStorageSize(p.child("resources", "requests"), spec.Resources.Requests)
	dnsSubdomain.optional(p.child("storageClassName"), ptr.Deref(spec.StorageClassName, ""))
	if ref := spec.DataSourceRef; ref != nil && ref.Namespace == nil {
		p.child("dataSourceRef", "kind").require(ref.Kind != "")
		p.child("dataSourceRef", "name").require(ref.Name != "")
	}
}

func checkAccess(p place, modes []corev1.PersistentVolumeAccessMode, volumeMode *corev1.PersistentVolumeMode) {
	oneOfIfSet(p.child("volumeMode"), volumeMode, "Filesystem", "Block")
	p = p.child("accessModes")
	p.require(len(modes) > 0)
	exclusive := slices.Contains(modes, corev1.ReadWriteOncePod)
	for p, mode := range each(p, modes) {
		oneOf(p, *mode, "ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")
		p.forbid(exclusive && *mode != corev1.ReadWriteOncePod, "together with ReadWriteOncePod")
	}
}

func checkStorageSize(p place, amounts corev1.ResourceList) {
	size, ok := amounts[corev1.ResourceStorage]
	if p = p.key("storage"); p.require(ok) {
		positive(p, size)
	}
}

func updateClaim(root place, object, old *corev1.PersistentVolumeClaim) {
	p, spec, was := root.child("spec"), &object.Spec, &old.Spec
	// Each of these may be given later, by the cluster or by the author.
	mutable := []string{"resources", "volumeAttributesClassName", "dataSource", "dataSourceRef"}
	if was.VolumeName == "" {
		mutable = append(mutable, "volumeName")
	}
	if was.StorageClassName == nil {
		mutable = append(mutable, "storageClassName")
	}
	immutableFields(p, spec, was, mutable...)

	// A bound claim can grow, and can take back a growth that has not happened yet.
	p, size, oldSize := p.child("resources", "requests").key("storage"), spec.Resources.Requests.Storage(), was.Resources.Requests.Storage()
	switch capacity := old.Status.Capacity.Storage(); {
	case size.IsZero() || size.Cmp(*oldSize) == 0:
	case old.Status.Phase == corev1.ClaimPending && root.found.oldIsStored:
		p.errorf("cannot change until the claim is bound")
	case size.Cmp(*oldSize) < 0 && (capacity.IsZero() || size.Cmp(*capacity) <= 0):
		p.errorf("cannot shrink from %s to %s", oldSize, size)
	}
}

func defaultPersistentVolume(object *corev1.PersistentVolume) {
	setDefault(&object.Spec.VolumeMode, new(corev1.PersistentVolumeFilesystem))
	if object.Spec.HostPath != nil {
		setDefault(&object.Spec.HostPath.Type, new(corev1.HostPathUnset))
	}
}

func checkPersistentVolume(root place, object *corev1.PersistentVolume) {
	p, spec := root.child("spec"), &object.Spec
	checkAccess(p, spec.AccessModes, spec.VolumeMode)
	checkStorageSize(p.child("capacity"), spec.Capacity)
	oneOf(p.child("persistentVolumeReclaimPolicy"), cmp.Or(spec.PersistentVolumeReclaimPolicy, "Retain"), "Retain", "Delete", "Recycle")
	dnsSubdomain.optional(p.child("storageClassName"), spec.StorageClassName)
	exactlyOne(p, &spec.PersistentVolumeSource)
	checkHostPath(p.child("hostPath"), spec.HostPath)
	checkNFS(p.child("nfs"), spec.NFS)
	if spec.CSI != nil {
		checkDriverName(p.child("csi", "driver"), spec.CSI.Driver)
		p.child("csi", "volumeHandle").require(spec.CSI.VolumeHandle != "")
	}
	if spec.Local != nil {
		p.child("local", "path").require(spec.Local.Path != "")
		noParentSteps(p.child("local", "path"), spec.Local.Path)
		p.child("nodeAffinity").require(spec.NodeAffinity != nil)
	}
	if p, affinity := p.child("nodeAffinity", "required"), spec.NodeAffinity; affinity != nil && p.require(affinity.Required != nil) {
		checkNodeSelector(p, affinity.Required)
	}
}

func updatePersistentVolume(root place, object, old *corev1.PersistentVolume) {
	p, spec, was := root.child("spec"), &object.Spec, &old.Spec
	immutable(p.child("volumeMode"), spec.VolumeMode, was.VolumeMode)
	immutable(p.child("hostPath"), spec.HostPath, was.HostPath)
	immutable(p.child("nfs"), spec.NFS, was.NFS)
	immutable(p.child("local"), spec.Local, was.Local)
	// An affinity may be added, and may move from the beta labels of zones to the stable ones.
	if was.NodeAffinity != nil && !strings.Contains(jsonText(was.NodeAffinity), "beta.kubernetes.io/") && !p.unchanged(spec.NodeAffinity, was.NodeAffinity) {
		p.child("nodeAffinity").changed()
	}
	if spec.CSI != nil && was.CSI != nil {
		immutableFields(p.child("csi"), spec.CSI, was.CSI, "controllerExpandSecretRef")
	}
}

func defaultStorageClass(object *storagev1.StorageClass) {
	setDefault(&object.ReclaimPolicy, new(corev1.PersistentVolumeReclaimDelete))
	setDefault(&object.VolumeBindingMode, new(storagev1.VolumeBindingImmediate))
}

func checkStorageClass(root place, object *storagev1.StorageClass) {
	qualifiedName.check(root.child("provisioner"), strings.ToLower(object.Provisioner))
	oneOf(root.child("reclaimPolicy"), cmp.Or(*object.ReclaimPolicy, "Delete"), "Delete", "Retain")
	oneOfIfSet(root.child("volumeBindingMode"), object.VolumeBindingMode, "Immediate", "WaitForFirstConsumer")
}

func updateStorageClass(root place, object, old *storagev1.StorageClass) {
	immutable(root.child("provisioner"), object.Provisioner, old.Provisioner)
	immutable(root.child("parameters"), object.Parameters, old.Parameters)
	immutable(root.child("reclaimPolicy"), object.ReclaimPolicy, old.ReclaimPolicy)
	immutable(root.child("volumeBindingMode"), object.VolumeBindingMode, old.VolumeBindingMode)
}
