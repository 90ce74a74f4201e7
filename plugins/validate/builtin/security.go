package builtin

import (
	"math"
	"regexp"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

var sysctlName = sync.OnceValue(func() *regexp.Regexp {
	const word = `[a-z0-9]([-_a-z0-9]*[a-z0-9])?`
	return regexp.MustCompile(`^` + word + `([./]` + word + `)*$`)
})

func checkPodSecurity(p place, spec *corev1.PodSpec) {
	p.child("shareProcessNamespace").forbid(spec.HostPID && ptr.Deref(spec.ShareProcessNamespace, false), "together with hostPID")
	if !ptr.Deref(spec.HostUsers, true) {
		const reason = "when hostUsers is false"
		p.child("hostNetwork").forbid(spec.HostNetwork, reason)
		p.child("hostPID").forbid(spec.HostPID, reason)
		p.child("hostIPC").forbid(spec.HostIPC, reason)
	}

	p, context := p.child("securityContext"), spec.SecurityContext
	checkID(p.child("runAsUser"), context.RunAsUser)
	checkID(p.child("runAsGroup"), context.RunAsGroup)
	checkID(p.child("fsGroup"), context.FSGroup)
	for p, group := range each(p.child("supplementalGroups"), context.SupplementalGroups) {
		checkID(p, group)
	}
	oneOfIfSet(p.child("fsGroupChangePolicy"), context.FSGroupChangePolicy, "Always", "OnRootMismatch")
	oneOfIfSet(p.child("supplementalGroupsPolicy"), context.SupplementalGroupsPolicy, "Merge", "Strict")
	oneOfIfSet(p.child("seLinuxChangePolicy"), context.SELinuxChangePolicy, "Recursive", "MountOption")
	names := distinct{}
	for p, sysctl := range each(p.child("sysctls"), context.Sysctls) {
		if p := p.child("name"); p.require(sysctl.Name != "") && !sysctlName().MatchString(sysctl.Name) {
			p.errorf("%s is not a valid sysctl name", quoted(sysctl.Name))
		}
		names.add(p.child("name"), sysctl.Name)
	}
	checkProfiles(p, context.SeccompProfile, context.AppArmorProfile)
	checkOperatingSystem(p, spec.OS, context)
}

func (pod pod) checkContainerSecurity(p place, context *corev1.SecurityContext) {
	if context == nil {
		return
	}
	checkID(p.child("runAsUser"), context.RunAsUser)
	checkID(p.child("runAsGroup"), context.RunAsGroup)
	checkProfiles(p, context.SeccompProfile, context.AppArmorProfile)
	checkOperatingSystem(p, pod.OS, context)
	oneOfIfSet(p.child("procMount"), context.ProcMount, "Default", "Unmasked")
	if ptr.Deref(context.ProcMount, "") == corev1.UnmaskedProcMount && ptr.Deref(pod.HostUsers, true) {
		p.child("procMount").errorf("may be Unmasked only when the pod's hostUsers is false")
	}
	admin := context.Capabilities != nil && slices.Contains(context.Capabilities.Add, "CAP_SYS_ADMIN")
	if !ptr.Deref(context.AllowPrivilegeEscalation, true) && (admin || isPrivileged(context)) {
		p.child("allowPrivilegeEscalation").errorf("cannot be false in a container that is privileged or has CAP_SYS_ADMIN")
	}
}

func isPrivileged(context *corev1.SecurityContext) bool {
	return context != nil && ptr.Deref(context.Privileged, false)
}

func checkID(p place, id *int64) { between(p, id, 0, math.MaxInt32) }

func checkProfiles(p place, seccomp *corev1.SeccompProfile, appArmor *corev1.AppArmorProfile) {
	if seccomp != nil {
		checkProfile(p.child("seccompProfile"), string(seccomp.Type), seccomp.LocalhostProfile)
		descendingPath(p.child("seccompProfile", "localhostProfile"), ptr.Deref(seccomp.LocalhostProfile, ""))
	}
	if appArmor != nil {
		checkProfile(p.child("appArmorProfile"), string(appArmor.Type), appArmor.LocalhostProfile)
	}
}

func checkProfile(p place, kind string, file *string) {
	oneOf(p.child("type"), kind, "RuntimeDefault", "Localhost", "Unconfined")
	if kind == "Localhost" {
		p.child("localhostProfile").require(file != nil)
	} else {
		p.child("localhostProfile").forbid(file != nil, "unless the type is Localhost")
	}
}

// checkOperatingSystem reports the fields of a security context that the pod's system does not have.
func checkOperatingSystem[Context any](p place, system *corev1.PodOS, context *Context) {
	if system == nil {
		return
	}
	for _, name := range changedFields(context, new(Context), equal) {
		windowsOnly, linuxOnly := name == "windowsOptions", name != "windowsOptions" && name != "runAsNonRoot"
		foreign := system.Name == corev1.Linux && windowsOnly || system.Name == corev1.Windows && linuxOnly
		p.child(name).forbid(foreign, "in a pod for "+string(system.Name))
	}
}
