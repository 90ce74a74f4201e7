package builtin

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// A removal is the release from which no server has some kinds in an API version.
type removal struct {
	apiVersion, release string
	kinds               []string
}

var removals = []removal{
	{"admissionregistration.k8s.io/v1beta1", "1.22", []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}},
	{"apiregistration.k8s.io/v1beta1", "1.22", []string{"APIService"}},
	{"apps/v1beta1", "1.16", []string{"ControllerRevision", "Deployment", "StatefulSet"}},
	{"apps/v1beta2", "1.16", []string{"ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"}},
	{"autoscaling/v2beta1", "1.25", []string{"HorizontalPodAutoscaler"}},
	{"autoscaling/v2beta2", "1.26", []string{"HorizontalPodAutoscaler"}},
	{"batch/v1beta1", "1.25", []string{"CronJob"}},
	{"certificates.k8s.io/v1beta1", "1.22", []string{"CertificateSigningRequest"}},
	{"coordination.k8s.io/v1beta1", "1.22", []string{"Lease"}},
	{"discovery.k8s.io/v1beta1", "1.25", []string{"EndpointSlice"}},
	{"events.k8s.io/v1beta1", "1.25", []string{"Event"}},
	{"extensions/v1beta1", "1.16", []string{"DaemonSet", "Deployment", "NetworkPolicy", "PodSecurityPolicy", "ReplicaSet"}},
	{"extensions/v1beta1", "1.22", []string{"Ingress"}},
	{"flowcontrol.apiserver.k8s.io/v1beta1", "1.26", []string{"FlowSchema", "PriorityLevelConfiguration"}},
	{"flowcontrol.apiserver.k8s.io/v1beta2", "1.29", []string{"FlowSchema", "PriorityLevelConfiguration"}},
	{"flowcontrol.apiserver.k8s.io/v1beta3", "1.32", []string{"FlowSchema", "PriorityLevelConfiguration"}},
	{"networking.k8s.io/v1beta1", "1.22", []string{"Ingress", "IngressClass"}},
	{"node.k8s.io/v1beta1", "1.25", []string{"RuntimeClass"}},
	{"policy/v1beta1", "1.25", []string{"PodDisruptionBudget", "PodSecurityPolicy"}},
	{"rbac.authorization.k8s.io/v1beta1", "1.22", []string{"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"}},
	{"scheduling.k8s.io/v1beta1", "1.22", []string{"PriorityClass"}},
	{"storage.k8s.io/v1beta1", "1.22", []string{"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"}},
	{"storage.k8s.io/v1beta1", "1.27", []string{"CSIStorageCapacity"}},
}

// A catalogue indexes the stable kinds by each part of their names.
type catalogue struct {
	versionOf map[string]string   // the best apiVersion for a kind
	kindsIn   map[string][]string // by apiVersion
	groups    map[string]bool
	// settled marks the kinds whose beta has ended, so that no server can have switched it on.
	settled map[string]bool
}

var catalogued = sync.OnceValue(func() catalogue {
	c := catalogue{map[string]string{}, map[string][]string{}, map[string]bool{}, map[string]bool{}}
	for name := range kinds() {
		c.versionOf[name.kind] = max(c.versionOf[name.kind], name.apiVersion)
		c.kindsIn[name.apiVersion] = append(c.kindsIn[name.apiVersion], name.kind)
		c.groups[resource.NewGvk(name.apiVersion, "").Group] = true
	}
	for names := range maps.Values(c.kindsIn) {
		slices.Sort(names)
	}
	for _, r := range removals {
		for _, kind := range r.kinds {
			c.settled[kind] = true
		}
	}
	return c
})

// unserved returns an error for a type outside [kinds] that no server has, or nil if one may.
func unserved(name typeName) *diag.Diagnostic {
	c, gvk := catalogued(), resource.NewGvk(name.apiVersion, name.kind)
	// The group of a custom resource needs a dot.
	reserved := !strings.Contains(gvk.Group, ".")
	if !reserved && !c.groups[gvk.Group] || name.apiVersion == "" || name.kind == "" {
		return nil
	}
	report := func(field, format string, args ...any) *diag.Diagnostic {
		d := diag.Errorf(diag.Pos{}, format, args...)
		d.Field = field
		return d
	}

	current := c.versionOf[name.kind]
	for _, r := range removals {
		if r.apiVersion == name.apiVersion && slices.Contains(r.kinds, name.kind) {
			d := report("apiVersion", "%s %s was removed in Kubernetes %s", name.apiVersion, name.kind, r.release)
			if current == "" {
				return d.WithHint("label the namespace for Pod Security Admission instead")
			}
			return d.WithHint("use %s", current)
		}
	}
	prerelease := strings.Contains(gvk.Version, "alpha") || strings.Contains(gvk.Version, "beta")
	if current != "" && (reserved || !prerelease || c.settled[name.kind]) {
		return report("apiVersion", "%s has no kind %s", quoted(name.apiVersion), name.kind).WithHint("use %s", current)
	}
	if siblings := c.kindsIn[name.apiVersion]; siblings != nil && !strings.HasSuffix(name.kind, "List") {
		// A newer server may have added a kind, so only a likely slip counts in the groups that still grow.
		d := report("kind", "%s has no kind %s", name.apiVersion, quoted(name.kind)).Suggesting(name.kind, siblings)
		if reserved || d.Hint != "" {
			return d
		}
	}
	return nil
}
