package builtin

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// isExtended reports whether a resource is a third party's, such as a GPU.
func isExtended(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}

func (pod pod) checkResources(p place, c *corev1.Container) {
	checkRequirements(p.child("resources"), &c.Resources)
	for p, claim := range each(p.child("resources", "claims"), c.Resources.Claims) {
		if p := p.child("name"); p.require(claim.Name != "") && !pod.claims[claim.Name] {
			p.errorf("the pod has no resource claim %s", quoted(claim.Name))
		}
	}
	if names := resourceNames(&c.Resources); names.hugePages && !names.cpuOrMemory {
		p.child("resources").errorf("huge pages need an amount of cpu or memory beside them")
	}

	resized := distinct{}
	for p, policy := range each(p.child("resizePolicy"), c.ResizePolicy) {
		oneOf(p.child("resourceName"), policy.ResourceName, "cpu", "memory")
		resized.add(p.child("resourceName"), string(policy.ResourceName))
		oneOf(p.child("restartPolicy"), policy.RestartPolicy, "NotRequired", "RestartContainer")
	}
}

// checkPodResources checks the amounts that the containers of the spec at p share.
func checkPodResources(p place, spec *corev1.PodSpec) {
	shared := spec.Resources
	if shared == nil {
		return
	}
	checkRequirements(p.child("resources"), shared)
	for field, list := range map[string]corev1.ResourceList{"limits": shared.Limits, "requests": shared.Requests} {
		for name := range list {
			allowed := name == corev1.ResourceCPU || name == corev1.ResourceMemory || isHugePages(name)
			p.child("resources", field).key(string(name)).forbid(!allowed, "for a whole pod")
		}
	}
	for p, c := range each(p.child("containers"), spec.Containers) {
		checkNotAbove(p.child("resources", "limits"), c.Resources.Limits, shared.Limits, "pod's limit")
	}
}

func checkNotAbove(p place, amounts, bounds corev1.ResourceList, boundName string) {
	for name, amount := range amounts {
		if bound, ok := bounds[name]; ok && amount.Cmp(bound) > 0 {
			p.key(string(name)).errorf("%s is more than the %s of %s", &amount, boundName, &bound)
		}
	}
}

func resourceNames(r *corev1.ResourceRequirements) (has struct{ hugePages, cpuOrMemory bool }) {
	for _, list := range []corev1.ResourceList{r.Limits, r.Requests} {
		for name := range list {
			has.hugePages = has.hugePages || isHugePages(name)
			has.cpuOrMemory = has.cpuOrMemory || name == corev1.ResourceCPU || name == corev1.ResourceMemory
		}
	}
	return has
}

func checkRequirements(p place, r *corev1.ResourceRequirements) {
	for name, limit := range r.Limits {
		checkContainerAmount(p.child("limits").key(string(name)), name, limit)
	}
	for name, request := range r.Requests {
		at := p.child("requests").key(string(name))
		checkContainerAmount(at, name, request)
		exact := isExtended(name) || isHugePages(name)
		switch limit, limited := r.Limits[name]; {
		case !limited && exact:
			p.child("limits").key(string(name)).missing().WithNote("this resource cannot be overcommitted")
		case limited && exact && request.Cmp(limit) != 0:
			at.errorf("must equal the limit of %s, since this resource cannot be overcommitted", &limit)
		case limited && request.Cmp(limit) > 0:
			at.errorf("%s is more than the limit of %s", &request, &limit)
		}
	}
}

func checkContainerAmount(p place, name corev1.ResourceName, amount resource.Quantity) {
	checkContainerResourceName(p, name)
	notNegative(p, amount)
	if isExtended(name) {
		wholeNumber(p, amount)
	}
	if size, ok := strings.CutPrefix(string(name), corev1.ResourceHugePagesPrefix); ok {
		if page, err := resource.ParseQuantity(size); err != nil || page.Value() <= 0 || amount.Value()%page.Value() != 0 {
			p.errorf("must be a multiple of the size of a page, which the name has to give")
		}
	}
}

func wholeNumber(p place, amount resource.Quantity) {
	if amount.MilliValue()%1000 != 0 {
		p.errorf("must be a whole number")
	}
}

func checkContainerResourceName(p place, name corev1.ResourceName) {
	switch {
	case name == corev1.ResourceCPU, name == corev1.ResourceMemory, name == corev1.ResourceEphemeralStorage:
	case isHugePages(name), strings.Contains(string(name), "/"):
		qualifiedName.check(p, string(name))
	default:
		p.errorf("%s is not a resource of containers", quoted(name)).
			WithHint("use cpu, memory, ephemeral-storage, hugepages-SIZE, or a name with a domain such as nvidia.com/gpu").
			Suggesting(string(name), []string{"cpu", "memory", "ephemeral-storage"})
	}
}
