package builtin

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/strake-dev/strake/api/diag"
)

func defaultService(object *corev1.Service) {
	spec := &object.Spec
	setDefault(&spec.Type, corev1.ServiceTypeClusterIP)
	setDefault(&spec.SessionAffinity, corev1.ServiceAffinityNone)
	for i := range spec.Ports {
		setDefault(&spec.Ports[i].Protocol, corev1.ProtocolTCP)
	}
}

func isBalanced(spec *corev1.ServiceSpec) bool { return spec.Type == corev1.ServiceTypeLoadBalancer }

func isAlias(spec *corev1.ServiceSpec) bool { return spec.Type == corev1.ServiceTypeExternalName }

func hasNodePorts(spec *corev1.ServiceSpec) bool {
	return isBalanced(spec) || spec.Type == corev1.ServiceTypeNodePort
}

func isReachedFromOutside(spec *corev1.ServiceSpec) bool {
	return hasNodePorts(spec) || spec.Type == corev1.ServiceTypeClusterIP && len(spec.ExternalIPs) > 0
}

func hasHealthCheck(spec *corev1.ServiceSpec) bool {
	return isBalanced(spec) && spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
}

func checkService(root place, object *corev1.Service) {
	p, spec := root.child("spec"), &object.Spec
	oneOf(p.child("type"), spec.Type, "ClusterIP", "NodePort", "LoadBalancer", "ExternalName")
	checkLabels(p.child("selector"), spec.Selector)
	checkServicePorts(p.child("ports"), spec)
	if spec.Type == corev1.ServiceTypeClusterIP || hasNodePorts(spec) || isAlias(spec) {
		checkServiceAddresses(p, spec)
		checkExposure(p, spec)
	}

	oneOf(p.child("sessionAffinity"), spec.SessionAffinity, "None", "ClientIP")
	if config := spec.SessionAffinityConfig; spec.SessionAffinity == corev1.ServiceAffinityClientIP && config != nil && config.ClientIP != nil {
		between(p.child("sessionAffinityConfig", "clientIP", "timeoutSeconds"), config.ClientIP.TimeoutSeconds, 1, 86400)
	}
	if !isAlias(spec) {
		oneOfIfSet(p.child("internalTrafficPolicy"), spec.InternalTrafficPolicy, "Cluster", "Local")
	}
	oneOfIfSet(p.child("trafficDistribution"), spec.TrafficDistribution, "PreferSameZone", "PreferSameNode", "PreferClose")
}

func checkServicePorts(p place, spec *corev1.ServiceSpec) {
	if len(spec.Ports) == 0 && spec.ClusterIP != corev1.ClusterIPNone && !isAlias(spec) {
		p.missing().WithHint("add a port, or set clusterIP to None")
	}
	names, numbers, nodePorts := distinct{}, distinct{}, distinct{}
	for p, port := range each(p, spec.Ports) {
		if port.Name == "" && len(spec.Ports) > 1 {
			p.child("name").missing().WithNote("a Service with several ports has to name each")
		}
		dnsLabel.optional(p.child("name"), port.Name)
		names.add(p.child("name"), port.Name)
		portNumber(p.child("port"), port.Port)
		if port.Port != 0 {
			numbers.add(p.child("port"), fmt.Sprintf("%d/%s", port.Port, port.Protocol))
		}
		checkProtocol(p.child("protocol"), port.Protocol)
		qualifiedName.ifSet(p.child("appProtocol"), port.AppProtocol)
		if port.TargetPort != intstr.FromInt32(0) && port.TargetPort != intstr.FromString("") {
			portNumberOrName(p.child("targetPort"), port.TargetPort)
		}
		if port.NodePort != 0 {
			checkNodePort(p.child("nodePort"), spec, port.NodePort)
			nodePorts.add(p.child("nodePort"), fmt.Sprintf("%d/%s", port.NodePort, port.Protocol))
		}
	}
}

func checkNodePort(p place, spec *corev1.ServiceSpec, port int32) {
	switch {
	case spec.Type == corev1.ServiceTypeClusterIP:
		p.errorf("may not be set when the type is ClusterIP").WithHint("set the type to NodePort")
	case hasNodePorts(spec) && (port < 30000 || port > 32767):
		p.errorf("%d is outside 30000 to 32767, the range of a cluster that sets no other", port).Severity = diag.Warning
	}
}

func checkServiceAddresses(p place, spec *corev1.ServiceSpec) {
	for p, address := range each(p.child("externalIPs"), spec.ExternalIPs) {
		routableIP(p, *address)
	}
	if isAlias(spec) {
		const reason = "when the type is ExternalName"
		dnsSubdomain.check(p.child("externalName"), strings.TrimSuffix(spec.ExternalName, "."))
		p.child("clusterIP").forbid(spec.ClusterIP != "", reason)
		p.child("ipFamilies").forbid(len(spec.IPFamilies) > 0, reason)
		p.child("ipFamilyPolicy").forbid(spec.IPFamilyPolicy != nil, reason)
		return
	}
	switch at := p.child("clusterIP"); {
	case spec.ClusterIP == corev1.ClusterIPNone && hasNodePorts(spec):
		at.errorf("may not be None when the type is %s", spec.Type)
	case spec.ClusterIP != "" && spec.ClusterIP != corev1.ClusterIPNone && !isIP(spec.ClusterIP):
		at.errorf("must be None or an IP address, not %s", quoted(spec.ClusterIP)).Suggesting(spec.ClusterIP, []string{"None"})
	}
	if len(spec.ClusterIPs) > 0 && spec.ClusterIP == "" {
		p.child("clusterIP").missing().WithNote("clusterIPs is set")
	}
	oneOfIfSet(p.child("ipFamilyPolicy"), spec.IPFamilyPolicy, "SingleStack", "PreferDualStack", "RequireDualStack")
	families := distinct{}
	for p, family := range each(p.child("ipFamilies"), spec.IPFamilies) {
		oneOf(p, *family, "IPv4", "IPv6")
		families.add(p, string(*family))
	}
}

func checkExposure(p place, spec *corev1.ServiceSpec) {
	if at := p.child("externalTrafficPolicy"); spec.ExternalTrafficPolicy != "" {
		oneOf(at, spec.ExternalTrafficPolicy, "Cluster", "Local")
		at.forbid(!isReachedFromOutside(spec), "unless the Service has node ports or externalIPs")
	}
	p.child("healthCheckNodePort").forbid(spec.HealthCheckNodePort != 0 && !hasHealthCheck(spec),
		"unless the type is LoadBalancer and the externalTrafficPolicy is Local")
	qualifiedName.ifSet(p.child("loadBalancerClass"), spec.LoadBalancerClass)
	for p, source := range each(p.child("loadBalancerSourceRanges"), spec.LoadBalancerSourceRanges) {
		addressRange(p, strings.TrimSpace(*source))
	}
	if !isBalanced(spec) {
		const reason = "unless the type is LoadBalancer"
		p.child("loadBalancerSourceRanges").forbid(len(spec.LoadBalancerSourceRanges) > 0, reason)
		p.child("loadBalancerClass").forbid(spec.LoadBalancerClass != nil, reason)
		p.child("allocateLoadBalancerNodePorts").forbid(spec.AllocateLoadBalancerNodePorts != nil, reason)
	}
}

func updateService(root place, object, old *corev1.Service) {
	p, spec, was := root.child("spec"), &object.Spec, &old.Spec
	dropUnneeded(spec, was)
	if !isAlias(spec) && !isAlias(was) {
		setDefault(&spec.ClusterIP, was.ClusterIP)
		// An address that the old manifest left to the server may be any but None.
		if spec.ClusterIP != was.ClusterIP && (was.ClusterIP != "" || spec.ClusterIP == corev1.ClusterIPNone) {
			p.child("clusterIP").changed()
		}
	}
	if isBalanced(spec) && isBalanced(was) && !p.unchanged(spec.LoadBalancerClass, was.LoadBalancerClass) {
		p.child("loadBalancerClass").changed()
	}
	if hasHealthCheck(spec) && hasHealthCheck(was) && spec.HealthCheckNodePort != 0 && was.HealthCheckNodePort != 0 {
		immutable(p.child("healthCheckNodePort"), spec.HealthCheckNodePort, was.HealthCheckNodePort)
	}
}

// dropUnneeded clears what only the old type of a Service needed, as the server does with a value that did not change.
// One that the old manifest left to the server may be the same as the new one.
func dropUnneeded(spec, old *corev1.ServiceSpec) {
	if isAlias(spec) && !isAlias(old) {
		spec.ClusterIP, spec.IPFamilies, spec.IPFamilyPolicy = "", nil, nil
	}
	if hasNodePorts(old) && !hasNodePorts(spec) {
		for i := range spec.Ports {
			spec.Ports[i].NodePort = 0
		}
	}
	if hasHealthCheck(old) && !hasHealthCheck(spec) {
		spec.HealthCheckNodePort = 0
	}
	if isReachedFromOutside(old) && !isReachedFromOutside(spec) &&
		spec.ExternalTrafficPolicy == cmp.Or(old.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyCluster) {
		spec.ExternalTrafficPolicy = ""
	}
	if isBalanced(old) && !isBalanced(spec) {
		if ptr.Deref(spec.AllocateLoadBalancerNodePorts, true) == ptr.Deref(old.AllocateLoadBalancerNodePorts, true) {
			spec.AllocateLoadBalancerNodePorts = nil
		}
		if equal(spec.LoadBalancerClass, old.LoadBalancerClass) {
			spec.LoadBalancerClass = nil
		}
	}
}
