package builtin

import (
	"net"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	netutils "k8s.io/utils/net"
)

// A format is a kind of string. The server's own function decides; the words are for people.
type format struct {
	problems   func(string) []string
	name, hint string
}

const alphanumericEnds = ", with a letter or digit at each end"

var (
	dnsLabel = format{content.IsDNS1123Label, "DNS label",
		"use up to 63 lower-case letters, digits and '-'" + alphanumericEnds}
	dnsSubdomain = format{content.IsDNS1123Subdomain, "DNS subdomain",
		"use up to 253 lower-case letters, digits, '-' and '.'" + alphanumericEnds}
	subdomainPrefix = format{isSubdomainPrefix, dnsSubdomain.name, dnsSubdomain.hint}
	wildcardDomain  = format{validation.IsWildcardDNS1123Subdomain, "wildcard host",
		"only the whole first label may be '*', as in *.example.com"}
	serviceName = format{validation.IsDNS1035Label, "Service name",
		"use up to 63 lower-case letters, digits and '-', with a letter first and no '-' last"}
	pathSegment = format{content.IsPathSegmentName, "name",
		"it may not hold '/' or '%', or be '.' or '..'"}
	qualifiedName = format{content.IsLabelKey, "qualified name",
		"after an optional prefix such as example.com/, use up to 63 letters, digits, '-', '_' and '.'" + alphanumericEnds}
	labelValue = format{content.IsLabelValue, "label value",
		"use up to 63 letters, digits, '-', '_' and '.'" + alphanumericEnds}
	portName = format{validation.IsValidPortName, "port name",
		"use up to 15 lower-case letters, digits and single '-', at least one of them a letter" + alphanumericEnds}
	dataKey = format{validation.IsConfigMapKey, "key",
		"use up to 253 letters, digits, '-', '_' and '.', and do not start with '..'"}
	variableName = format{validation.IsRelaxedEnvVarName, "variable name",
		"use printable ASCII characters other than '='"}
	headerName = format{validation.IsHTTPHeaderName, "header name",
		"use letters, digits and '-'"}
)

// check reports a value that is empty or not of the format.
func (f format) check(p place, value string) {
	if p.require(value != "") {
		f.optional(p, value)
	}
}

// optional reports a value that is neither empty nor of the format.
func (f format) optional(p place, value string) {
	if value != "" && len(f.problems(value)) > 0 {
		f.report(p, value)
	}
}

func (f format) ifSet(p place, value *string) {
	if value != nil {
		f.check(p, *value)
	}
}

func (f format) report(p place, value string) {
	p.errorf("%s is not a valid %s", quoted(value), f.name).WithHint("%s", f.hint)
}

func isSubdomainPrefix(value string) []string { return apivalidation.NameIsDNSSubdomain(value, true) }

// isIP allows leading zeros, as the server does in its older fields.
func isIP(value string) bool { return netutils.ParseIPSloppy(value) != nil }

func ipAddress(p place, value string) {
	if p.require(value != "") && !isIP(value) {
		p.errorf("%s is not an IP address", quoted(value))
	}
}

// routableIP checks an address that others are to reach.
func routableIP(p place, value string) {
	ipAddress(p, value)
	ip := netutils.ParseIPSloppy(value)
	if ip.IsUnspecified() || ip.IsLoopback() || ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() {
		p.errorf("may not be an unspecified, loopback or link-local address")
	}
}

// addressRange returns the range that value names, or reports that it names none and returns nil.
func addressRange(p place, value string) *net.IPNet {
	_, network, err := netutils.ParseCIDRSloppy(value)
	if p.require(value != "") && err != nil {
		p.errorf("%s is not a range of addresses", quoted(value)).WithHint("write it in CIDR form, as in 10.0.0.0/8 or 10.1.2.3/32")
	}
	return network
}

func noParentSteps(p place, file string) {
	if slices.Contains(strings.Split(file, "/"), "..") {
		p.errorf("may not contain '..'")
	}
}

// descendingPath checks a path that has to stay inside a folder.
func descendingPath(p place, file string) {
	if path.IsAbs(file) {
		p.errorf("must be a relative path")
	}
	noParentSteps(p, file)
}
