package builtin

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
)

// A pod is a pod's spec, with the names in it that its containers refer to.
type pod struct {
	*corev1.PodSpec
	volumes map[string]*corev1.VolumeSource
	claims  distinct
}

func checkPod(root place, object *corev1.Pod) {
	checkPodSpec(root.child("spec"), &object.Spec, nil)
	checkPodAnnotations(root.child("metadata", "annotations"), object.Annotations, &object.Spec)
	for p, c := range containersOf(root.child("spec"), &object.Spec) {
		if strings.TrimSpace(c.Image) != c.Image {
			p.child("image").errorf("may not start or end with white space")
		}
	}
}

func createPod(root place, object *corev1.Pod) {
	p := root.child("spec")
	p.child("ephemeralContainers").forbid(len(object.Spec.EphemeralContainers) > 0, "on a new pod")
	p.child("nodeName").forbid(object.Spec.NodeName != "" && len(object.Spec.SchedulingGates) > 0, "while there are scheduling gates")
}

func updatePod(root place, object, old *corev1.Pod) {
	if root.found.oldIsStored {
		return // admission has rewritten that pod, so a difference need not be the author's
	}
	p, spec := root.child("spec"), object.Spec.DeepCopy()
	keepImages(spec.Containers, old.Spec.Containers)
	keepImages(spec.InitContainers, old.Spec.InitContainers)
	// Admission fills in the priority and the account, so a manifest may come to spell them out.
	mutable := []string{"activeDeadlineSeconds", "tolerations", "schedulingGates", "priority", "preemptionPolicy"}
	if old.Spec.ServiceAccountName == "" && spec.ServiceAccountName == "default" {
		mutable = append(mutable, "serviceAccountName", "serviceAccount")
	}
	if len(old.Spec.SchedulingGates) > 0 {
		mutable = append(mutable, "nodeSelector", "affinity")
	}
	immutableFields(p, spec, &old.Spec, mutable...)
	if was := old.Spec.ActiveDeadlineSeconds; was != nil && ptr.Deref(spec.ActiveDeadlineSeconds, math.MaxInt64) > *was {
		p.child("activeDeadlineSeconds").errorf("can only be lowered once it is set")
	}
}

func keepImages(containers, old []corev1.Container) {
	for i := range min(len(containers), len(old)) {
		if c := &containers[i]; c.Image != old[i].Image {
			c.Image, c.ImagePullPolicy = old[i].Image, old[i].ImagePullPolicy // whose default follows the image
		}
	}
}

func checkPodTemplate(root place, object *corev1.PodTemplate) {
	checkTemplate(root.child("template"), &object.Template, nil)
}

// checkTemplate checks a pod template, to which its owner adds volumes for claims.
func checkTemplate(p place, template *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim) {
	defaultPodSpec(&template.Spec)
	checkLabelsAndAnnotations(p.child("metadata"), &template.ObjectMeta)
	checkPodAnnotations(p.child("metadata", "annotations"), template.Annotations, &template.Spec)
	checkPodSpec(p.child("spec"), &template.Spec, claims)
	p.child("spec", "ephemeralContainers").forbid(len(template.Spec.EphemeralContainers) > 0, "in a template")
}

func checkPodSpec(p place, spec *corev1.PodSpec, claims []corev1.PersistentVolumeClaim) {
	pod := pod{
		PodSpec: spec,
		volumes: checkVolumes(p.child("volumes"), spec.Volumes, claims),
		claims:  checkResourceClaims(p.child("resourceClaims"), spec.ResourceClaims),
	}
	pod.checkContainers(p)
	checkPodResources(p, spec)
	checkPodSecurity(p, spec)
	checkScheduling(p, spec)
	checkDNS(p, spec)

	oneOf(p.child("restartPolicy"), spec.RestartPolicy, "Always", "OnFailure", "Never")
	oneOfIfSet(p.child("preemptionPolicy"), spec.PreemptionPolicy, "PreemptLowerPriority", "Never")
	between(p.child("activeDeadlineSeconds"), spec.ActiveDeadlineSeconds, 1, math.MaxInt32)
	dnsSubdomain.optional(p.child("serviceAccountName"), spec.ServiceAccountName)
	dnsSubdomain.optional(p.child("nodeName"), spec.NodeName)
	dnsSubdomain.optional(p.child("priorityClassName"), spec.PriorityClassName)
	dnsSubdomain.ifSet(p.child("runtimeClassName"), spec.RuntimeClassName)
	for p, gate := range each(p.child("readinessGates"), spec.ReadinessGates) {
		qualifiedName.check(p.child("conditionType"), string(gate.ConditionType))
	}
	if spec.OS != nil {
		oneOf(p.child("os", "name"), spec.OS.Name, "linux", "windows")
	}
}

func checkResourceClaims(p place, claims []corev1.PodResourceClaim) distinct {
	names := distinct{}
	for p, claim := range each(p, claims) {
		dnsLabel.check(p.child("name"), claim.Name)
		names.add(p.child("name"), claim.Name)
		exactlyOne(p, claim)
		dnsSubdomain.ifSet(p.child("resourceClaimName"), claim.ResourceClaimName)
		dnsSubdomain.ifSet(p.child("resourceClaimTemplateName"), claim.ResourceClaimTemplateName)
	}
	return names
}

func checkDNS(p place, spec *corev1.PodSpec) {
	dnsLabel.optional(p.child("hostname"), spec.Hostname)
	dnsLabel.optional(p.child("subdomain"), spec.Subdomain)
	for p, alias := range each(p.child("hostAliases"), spec.HostAliases) {
		ipAddress(p.child("ip"), alias.IP)
		for p, name := range each(p.child("hostnames"), alias.Hostnames) {
			dnsSubdomain.check(p, *name)
		}
	}

	oneOf(p.child("dnsPolicy"), spec.DNSPolicy, "ClusterFirst", "ClusterFirstWithHostNet", "Default", "None")
	p, config := p.child("dnsConfig"), cmp.Or(spec.DNSConfig, &corev1.PodDNSConfig{})
	if spec.DNSPolicy == corev1.DNSNone && len(config.Nameservers) == 0 {
		p.child("nameservers").missing().WithNote("the dnsPolicy is None")
	}
	atMostEntries(p.child("nameservers"), config.Nameservers, 3)
	for p, server := range each(p.child("nameservers"), config.Nameservers) {
		ipAddress(p, *server)
	}
	atMostEntries(p.child("searches"), config.Searches, 32)
	for p, domain := range each(p.child("searches"), config.Searches) {
		if *domain != "." && len(validation.IsDNS1123SubdomainWithUnderscore(strings.TrimSuffix(*domain, "."))) > 0 {
			dnsSubdomain.report(p, *domain)
		}
	}
	for p, option := range each(p.child("options"), config.Options) {
		p.child("name").require(option.Name != "")
	}
}

func atMostEntries[T any](p place, list []T, limit int) {
	if len(list) > limit {
		p.errorf("may have at most %d entries, not %d", limit, len(list))
	}
}

func containerNames(spec *corev1.PodSpec) distinct {
	names := distinct{}
	for _, c := range containersOf(place{}, spec) {
		names[c.Name] = true
	}
	for _, c := range spec.EphemeralContainers {
		names[c.Name] = true
	}
	return names
}

// checkPodAnnotations checks the annotations that mean something to the server.
func checkPodAnnotations(p place, annotations map[string]string, spec *corev1.PodSpec) {
	containers := sync.OnceValue(func() distinct { return containerNames(spec) })
	for key, value := range annotations {
		local := strings.HasPrefix(value, "localhost/")
		switch container, isAppArmor := strings.CutPrefix(key, "container.apparmor.security.beta.kubernetes.io/"); {
		case isAppArmor && !containers()[container]:
			p.key(key).errorf("the pod has no container %s", quoted(container))
		case isAppArmor && value != "" && !local:
			oneOf(p.key(key), value, "runtime/default", "unconfined", "localhost/PROFILE")
		case key == "seccomp.security.alpha.kubernetes.io/pod" && !local:
			oneOf(p.key(key), value, "runtime/default", "docker/default", "unconfined", "localhost/PROFILE")
		case key == corev1.PodDeletionCost:
			if _, err := strconv.ParseInt(value, 10, 32); err != nil {
				p.key(key).errorf("must be a 32-bit integer in quotes, not %s", quoted(value))
			}
		}
	}
}
