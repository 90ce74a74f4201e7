package builtin

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"
)

func checkEndpoints(root place, object *corev1.Endpoints) { //nolint:staticcheck // deprecated, but served
	for p, subset := range each(root.child("subsets"), object.Subsets) {
		p.child("addresses").require(len(subset.Addresses)+len(subset.NotReadyAddresses) > 0)
		for p, address := range each(p.child("addresses"), subset.Addresses) {
			routableIP(p.child("ip"), address.IP)
			dnsLabel.optional(p.child("hostname"), address.Hostname)
		}
		for p, port := range each(p.child("ports"), subset.Ports) {
			p.child("name").require(port.Name != "" || len(subset.Ports) == 1)
			dnsLabel.optional(p.child("name"), port.Name)
			portNumber(p.child("port"), port.Port)
			qualifiedName.ifSet(p.child("appProtocol"), port.AppProtocol)
			checkProtocol(p.child("protocol"), cmp.Or(port.Protocol, corev1.ProtocolTCP))
		}
	}
}

func checkEndpointSlice(root place, object *discoveryv1.EndpointSlice) {
	oneOf(root.child("addressType"), object.AddressType, "IPv4", "IPv6", "FQDN")
	for p, endpoint := range each(root.child("endpoints"), object.Endpoints) {
		p.child("addresses").require(len(endpoint.Addresses) > 0)
		for p, address := range each(p.child("addresses"), endpoint.Addresses) {
			if object.AddressType != discoveryv1.AddressTypeFQDN {
				routableIP(p, *address)
			}
		}
	}
	names := distinct{}
	for p, port := range each(root.child("ports"), object.Ports) {
		dnsLabel.optional(p.child("name"), ptr.Deref(port.Name, ""))
		qualifiedName.ifSet(p.child("appProtocol"), port.AppProtocol)
		names.add(p.child("name"), ptr.Deref(port.Name, ""))
		checkProtocol(p.child("protocol"), ptr.Deref(port.Protocol, corev1.ProtocolTCP))
	}
}

func updateEndpointSlice(root place, object, old *discoveryv1.EndpointSlice) {
	immutable(root.child("addressType"), object.AddressType, old.AddressType)
}
