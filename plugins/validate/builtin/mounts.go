package builtin

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

func (pod pod) checkMounts(p place, c *corev1.Container) {
	paths, mounted := distinct{}, distinct{}
	for p, mount := range each(p.child("volumeMounts"), c.VolumeMounts) {
		pod.volume(p.child("name"), mount.Name)
		mounted[mount.Name] = true
		p.child("mountPath").require(mount.MountPath != "")
		paths.add(p.child("mountPath"), mount.MountPath)
		descendingPath(p.child("subPath"), mount.SubPath)
		descendingPath(p.child("subPathExpr"), mount.SubPathExpr)
		p.child("subPathExpr").forbid(mount.SubPath != "" && mount.SubPathExpr != "", "together with subPath")

		propagation := ptr.Deref(mount.MountPropagation, corev1.MountPropagationNone)
		oneOf(p.child("mountPropagation"), propagation, "None", "HostToContainer", "Bidirectional")
		if propagation == corev1.MountPropagationBidirectional && !isPrivileged(c.SecurityContext) {
			p.child("mountPropagation").errorf("may be Bidirectional only in a privileged container")
		}
		recursive := ptr.Deref(mount.RecursiveReadOnly, corev1.RecursiveReadOnlyDisabled)
		oneOf(p.child("recursiveReadOnly"), recursive, "Disabled", "IfPossible", "Enabled")
		p.child("recursiveReadOnly").forbid(
			recursive != corev1.RecursiveReadOnlyDisabled && (!mount.ReadOnly || propagation != corev1.MountPropagationNone),
			"unless the mount is readOnly and has no mountPropagation")
	}
	for p, device := range each(p.child("volumeDevices"), c.VolumeDevices) {
		if v := pod.volume(p.child("name"), device.Name); v != nil && v.PersistentVolumeClaim == nil && v.Ephemeral == nil {
			p.child("name").errorf("only a persistentVolumeClaim or an ephemeral volume can be a device")
		}
		mounted.add(p.child("name"), device.Name)
		p.child("devicePath").require(device.DevicePath != "")
		noParentSteps(p.child("devicePath"), device.DevicePath)
		paths.add(p.child("devicePath"), device.DevicePath)
	}
}

// volume returns the volume with a name, or reports that there is none.
func (pod pod) volume(p place, name string) *corev1.VolumeSource {
	source := pod.volumes[name]
	if p.require(name != "") && source == nil {
		p.errorf("the pod has no volume %s", quoted(name)).Suggesting(name, slices.Sorted(maps.Keys(pod.volumes)))
	}
	return source
}
