package builtin

import (
	"net"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

func checkNetworkPolicy(root place, object *networkingv1.NetworkPolicy) {
	p, spec := root.child("spec"), &object.Spec
	checkSelector(p.child("podSelector"), &spec.PodSelector)
	atMostEntries(p.child("policyTypes"), spec.PolicyTypes, 2)
	for p, direction := range each(p.child("policyTypes"), spec.PolicyTypes) {
		oneOf(p, *direction, "Ingress", "Egress")
	}
	for p, rule := range each(p.child("ingress"), spec.Ingress) {
		checkPolicyPorts(p.child("ports"), rule.Ports)
		checkPeers(p.child("from"), rule.From)
	}
	for p, rule := range each(p.child("egress"), spec.Egress) {
		checkPolicyPorts(p.child("ports"), rule.Ports)
		checkPeers(p.child("to"), rule.To)
	}
}

func checkPolicyPorts(p place, ports []networkingv1.NetworkPolicyPort) {
	for p, port := range each(p, ports) {
		checkProtocol(p.child("protocol"), ptr.Deref(port.Protocol, corev1.ProtocolTCP))
		if port.Port != nil {
			portNumberOrName(p.child("port"), *port.Port)
		}
		if port.Port != nil && port.Port.Type == intstr.Int {
			between(p.child("endPort"), port.EndPort, port.Port.IntVal, 65535)
		} else {
			p.child("endPort").forbid(port.EndPort != nil, "unless the port is a number")
		}
	}
}

func checkPeers(p place, peers []networkingv1.NetworkPolicyPeer) {
	for p, peer := range each(p, peers) {
		checkSelector(p.child("podSelector"), peer.PodSelector)
		checkSelector(p.child("namespaceSelector"), peer.NamespaceSelector)
		selects := peer.PodSelector != nil || peer.NamespaceSelector != nil
		if peer.IPBlock != nil {
			p.child("ipBlock").forbid(selects, "together with a selector")
			checkIPBlock(p.child("ipBlock"), peer.IPBlock)
		} else if !selects {
			p.errorf("needs a podSelector, a namespaceSelector or an ipBlock").WithHint("an empty selector is written {}")
		}
	}
}

func checkIPBlock(p place, block *networkingv1.IPBlock) {
	whole := addressRange(p.child("cidr"), block.CIDR)
	for p, except := range each(p.child("except"), block.Except) {
		part := addressRange(p, *except)
		if whole != nil && part != nil && (!whole.Contains(part.IP) || prefixLength(part) <= prefixLength(whole)) {
			p.errorf("must be a smaller range inside %s", block.CIDR)
		}
	}
}

func prefixLength(network *net.IPNet) int {
	length, _ := network.Mask.Size()
	return length
}
