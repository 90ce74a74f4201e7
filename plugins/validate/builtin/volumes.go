package builtin

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// checkVolumes returns the volumes that containers can mount. One for a claim takes the place of any with its name.
func checkVolumes(p place, volumes []corev1.Volume, claims []corev1.PersistentVolumeClaim) map[string]*corev1.VolumeSource {
	sources, claimed, names := map[string]*corev1.VolumeSource{}, distinct{}, distinct{}
	for _, claim := range claims {
		sources[claim.Name] = &corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}
		claimed[claim.Name] = true
	}
	for p, volume := range each(p, volumes) {
		if claimed[volume.Name] {
			continue
		}
		dnsLabel.check(p.child("name"), volume.Name)
		names.add(p.child("name"), volume.Name)
		atMostOne(p, &volume.VolumeSource)
		checkVolumeSource(p, &volume.VolumeSource)
		sources[volume.Name] = &volume.VolumeSource
	}
	return sources
}

func checkVolumeSource(p place, v *corev1.VolumeSource) {
	if v.EmptyDir != nil && v.EmptyDir.SizeLimit != nil {
		notNegative(p.child("emptyDir", "sizeLimit"), *v.EmptyDir.SizeLimit)
	}
	checkHostPath(p.child("hostPath"), v.HostPath)
	checkNFS(p.child("nfs"), v.NFS)
	if v.Secret != nil {
		p.child("secret", "secretName").require(v.Secret.SecretName != "")
		checkFileMode(p.child("secret", "defaultMode"), v.Secret.DefaultMode)
		checkKeyFiles(p.child("secret", "items"), v.Secret.Items, nil)
	}
	if v.ConfigMap != nil {
		p.child("configMap", "name").require(v.ConfigMap.Name != "")
		checkFileMode(p.child("configMap", "defaultMode"), v.ConfigMap.DefaultMode)
		checkKeyFiles(p.child("configMap", "items"), v.ConfigMap.Items, nil)
	}
	if v.DownwardAPI != nil {
		checkFileMode(p.child("downwardAPI", "defaultMode"), v.DownwardAPI.DefaultMode)
		checkDownwardFiles(p.child("downwardAPI", "items"), v.DownwardAPI.Items, nil)
	}
	if v.Projected != nil {
		checkProjected(p.child("projected"), v.Projected)
	}
	if v.PersistentVolumeClaim != nil {
		p.child("persistentVolumeClaim", "claimName").require(v.PersistentVolumeClaim.ClaimName != "")
	}
	checkDriverVolume(p, v)
	if v.Ephemeral != nil {
		if p, claim := p.child("ephemeral", "volumeClaimTemplate"), v.Ephemeral.VolumeClaimTemplate; p.require(claim != nil) {
			checkLabelsAndAnnotations(p.child("metadata"), &claim.ObjectMeta)
			p.child("metadata", "name").forbid(claim.Name != "", "here, since the claim is named after the pod")
			checkClaimSpec(p.child("spec"), &claim.Spec)
		}
	}
}

func checkDriverVolume(p place, v *corev1.VolumeSource) {
	switch {
	case v.CSI != nil:
		checkDriverName(p.child("csi", "driver"), v.CSI.Driver)
	case v.AWSElasticBlockStore != nil:
		p.child("awsElasticBlockStore", "volumeID").require(v.AWSElasticBlockStore.VolumeID != "")
	case v.GCEPersistentDisk != nil:
		p.child("gcePersistentDisk", "pdName").require(v.GCEPersistentDisk.PDName != "")
	case v.AzureFile != nil:
		p.child("azureFile", "secretName").require(v.AzureFile.SecretName != "")
		p.child("azureFile", "shareName").require(v.AzureFile.ShareName != "")
	case v.FlexVolume != nil:
		p.child("flexVolume", "driver").require(v.FlexVolume.Driver != "")
	}
}

func checkHostPath(p place, source *corev1.HostPathVolumeSource) {
	if source == nil {
		return
	}
	p.child("path").require(source.Path != "")
	noParentSteps(p.child("path"), source.Path)
	oneOfIfSet(p.child("type"), source.Type, "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice", "")
}

func checkNFS(p place, source *corev1.NFSVolumeSource) {
	if source != nil {
		p.child("server").require(source.Server != "")
		absolutePath(p.child("path"), source.Path)
	}
}

func absolutePath(p place, path string) {
	if p.require(path != "") && path[0] != '/' {
		p.errorf("must start with '/'")
	}
}

func checkDriverName(p place, name string) {
	dnsSubdomain.check(p, strings.ToLower(name))
	atMostLong(p, name, 63)
}

func atMostLong(p place, text string, limit int) {
	if len(text) > limit {
		p.errorf("may be at most %d characters long, not %d", limit, len(text))
	}
}

func checkProjected(p place, volume *corev1.ProjectedVolumeSource) {
	checkFileMode(p.child("defaultMode"), volume.DefaultMode)
	paths := distinct{}
	for p, source := range each(p.child("sources"), volume.Sources) {
		atMostOne(p, source)
		if source.Secret != nil {
			p.child("secret", "name").require(source.Secret.Name != "")
			checkKeyFiles(p.child("secret", "items"), source.Secret.Items, paths)
		}
		if source.ConfigMap != nil {
			p.child("configMap", "name").require(source.ConfigMap.Name != "")
			checkKeyFiles(p.child("configMap", "items"), source.ConfigMap.Items, paths)
		}
		if source.DownwardAPI != nil {
			checkDownwardFiles(p.child("downwardAPI", "items"), source.DownwardAPI.Items, paths)
		}
		if token := source.ServiceAccountToken; token != nil {
			between(p.child("serviceAccountToken", "expirationSeconds"), token.ExpirationSeconds, 600, 1<<32)
			checkFile(p.child("serviceAccountToken"), token.Path, nil, nil)
		}
	}
}

func checkKeyFiles(p place, files []corev1.KeyToPath, paths distinct) {
	for p, file := range each(p, files) {
		p.child("key").require(file.Key != "")
		checkFile(p, file.Path, file.Mode, paths)
	}
}

func checkDownwardFiles(p place, files []corev1.DownwardAPIVolumeFile, paths distinct) {
	for p, file := range each(p, files) {
		checkFile(p, file.Path, file.Mode, paths)
		if (file.FieldRef == nil) == (file.ResourceFieldRef == nil) {
			p.errorf("needs exactly one of fieldRef or resourceFieldRef")
		}
		checkFieldRef(p.child("fieldRef"), file.FieldRef, fileFields)
		checkResourceRef(p.child("resourceFieldRef"), file.ResourceFieldRef)
		if file.ResourceFieldRef != nil {
			p.child("resourceFieldRef", "containerName").require(file.ResourceFieldRef.ContainerName != "")
		}
	}
}

// checkFile checks a file that a volume holds. Its path may be a repeat only if paths is nil.
func checkFile(p place, path string, mode *int32, paths distinct) {
	checkFileMode(p.child("mode"), mode)
	p = p.child("path")
	p.require(path != "")
	descendingPath(p, path)
	if strings.HasPrefix(path, "..") && !strings.HasPrefix(path, "../") {
		p.errorf("may not start with '..'")
	}
	if paths != nil {
		paths.add(p, path)
	}
}

func checkFileMode(p place, mode *int32) {
	if mode != nil && (*mode < 0 || *mode > 0o777) {
		p.errorf("must be from 0 to 0777 in octal, which is 511, not %d", *mode).WithHint("write an octal mode with a leading zero, as in 0644")
	}
}
