package fieldspec

import (
	"slices"
	"sync"

	"github.com/strake-dev/strake/internal/fieldpath"
	"github.com/strake-dev/strake/resource"
)

// Defaults returns the fields that kustomize knows, quirks included, since they
// decide the output. A test compares the two.
func Defaults() *Config { return defaults() }

var defaults = sync.OnceValue(func() *Config {
	claimLabels := created(apps("StatefulSet"), "spec/volumeClaimTemplates[]/metadata/labels")
	name := existing(anyKind, "metadata/name")

	return &Config{Specs: [useCount]Specs{
		NamePrefix: name,
		NameSuffix: name,
		Namespace: slices.Concat(
			created(kind("Namespace"), "metadata/name"),
			existing(inGroup("apiextensions.k8s.io", "CustomResourceDefinition"), "spec/conversion/webhook/clientConfig/service/namespace"),
			created(inGroup("apiregistration.k8s.io", "APIService"), "spec/service/namespace")),
		CommonLabels:              slices.Concat(selectors(), claimLabels, templates("labels", apps("StatefulSet")), OwnLabels()),
		TemplateLabels:            slices.Concat(templates("labels", apps("StatefulSet")), OwnLabels()),
		VolumeClaimTemplateLabels: claimLabels,
		CommonAnnotations:         slices.Concat(templates("annotations", kind("StatefulSet")), created(anyKind, "metadata/annotations")),
		VarReference:              varFields(),
		Images: created(anyKind,
			"spec/containers[]/image", "spec/initContainers[]/image", "spec/volumes[]/image/reference",
			"spec/template/spec/containers[]/image", "spec/template/spec/initContainers[]/image", "spec/template/spec/volumes[]/image/reference",
			"spec/jobTemplate/spec/template/spec/volumes[]/image/reference"),
		Replicas: inKinds(created(anyKind, "spec/replicas"), kind("Deployment"), kind("StatefulSet"), kind("ReplicaSet"), kind("ReplicationController")),
	}, References: defaultReferences()}
})

// OwnLabels returns the field of every object's own labels.
func OwnLabels() Specs { return created(anyKind, "metadata/labels") }

var anyKind resource.Gvk

func kind(name string) resource.Gvk           { return resource.Gvk{Kind: name} }
func v1(name string) resource.Gvk             { return resource.Gvk{Version: "v1", Kind: name} }
func apps(name string) resource.Gvk           { return inGroup("apps", name) }
func batch(name string) resource.Gvk          { return inGroup("batch", name) }
func inGroup(group, name string) resource.Gvk { return resource.Gvk{Group: group, Kind: name} }

// existing returns specs for fields that are left alone where they are missing.
func existing(gvk resource.Gvk, paths ...string) Specs {
	specs := make(Specs, len(paths))
	for i, path := range paths {
		specs[i] = Spec{Gvk: gvk, Path: path, Steps: fieldpath.ParseSlashed(path)}
	}
	return specs
}

func created(gvk resource.Gvk, paths ...string) Specs {
	specs := existing(gvk, paths...)
	for i := range specs {
		specs[i].Create = true
	}
	return specs
}

// inKinds repeats specs for each kind.
func inKinds(specs Specs, gvks ...resource.Gvk) Specs {
	repeated := slices.Repeat(specs, len(gvks))
	for i := range repeated {
		repeated[i].Gvk = gvks[i/len(specs)]
	}
	return repeated
}

// under returns paths with each of the prefixes before each of the rests.
func under(prefixes []string, rests ...string) []string {
	paths := make([]string, 0, len(prefixes)*len(rests))
	for _, prefix := range prefixes {
		for _, rest := range rests {
			paths = append(paths, prefix+"/"+rest)
		}
	}
	return paths
}

// inPods returns specs for paths inside the pod spec of each kind.
func inPods(paths []string, gvks ...resource.Gvk) Specs {
	specs := make(Specs, 0, len(paths)*len(gvks))
	byPrefix := map[string]Specs{}
	for _, gvk := range gvks {
		prefix := podSpecPath(gvk.Kind)
		if byPrefix[prefix] == nil {
			byPrefix[prefix] = existing(anyKind, under([]string{prefix}, paths...)...)
		}
		for _, spec := range byPrefix[prefix] {
			spec.Gvk = gvk
			specs = append(specs, spec)
		}
	}
	return specs
}

func podSpecPath(kind string) string {
	switch kind {
	case "Pod":
		return "spec"
	case "PodTemplate":
		return "template/spec"
	case "CronJob":
		return "spec/jobTemplate/spec/template/spec"
	}
	return "spec/template/spec"
}

func inContainers(paths ...string) []string {
	return under([]string{"containers", "initContainers"}, paths...)
}

func templates(field string, statefulSet resource.Gvk) Specs {
	return slices.Concat(
		inKinds(created(anyKind, "spec/template/metadata/"+field),
			kind("Deployment"), statefulSet, batch("Job"), v1("ReplicationController"), kind("DaemonSet"), kind("ReplicaSet")),
		created(batch("CronJob"), "spec/jobTemplate/metadata/"+field, "spec/jobTemplate/spec/template/metadata/"+field))
}

func selectors() Specs {
	peers := append(
		under([]string{"affinity/podAffinity", "affinity/podAntiAffinity"},
			"preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm", "requiredDuringSchedulingIgnoredDuringExecution"),
		"topologySpreadConstraints")
	return slices.Concat(
		inKinds(created(anyKind, "spec/selector"), v1("Service"), v1("ReplicationController")),
		inKinds(created(anyKind, "spec/selector/matchLabels"), kind("Deployment"), apps("StatefulSet"), kind("DaemonSet"), kind("ReplicaSet")),
		inKinds(existing(anyKind, "spec/selector/matchLabels"), batch("Job"), inGroup("policy", "PodDisruptionBudget")),
		existing(batch("CronJob"), "spec/jobTemplate/spec/selector/matchLabels"),
		existing(inGroup("networking.k8s.io", "NetworkPolicy"),
			under([]string{"spec", "spec/ingress/from", "spec/egress/to"}, "podSelector/matchLabels")...),
		inPods(under(peers, "labelSelector/matchLabels"), apps("Deployment"), apps("StatefulSet")))
}

func varFields() Specs {
	withVolumes := []resource.Gvk{kind("Deployment"), kind("DaemonSet"), kind("Job"), kind("Pod"), kind("ReplicaSet")}
	return slices.Concat(
		inPods(inContainers("args", "command", "env/value", "volumeMounts/mountPath"), append(withVolumes, kind("StatefulSet"), kind("CronJob"))...),
		inPods([]string{"volumes/nfs/server"}, withVolumes...),
		existing(kind("CronJob"), "spec/jobTemplate/spec/template/volumes/nfs/server"),
		existing(kind("StatefulSet"), "spec/volumeClaimTemplates/spec/nfs/server"),
		existing(kind("PersistentVolume"), "spec/nfs/server"),
		existing(kind("Deployment"), "spec/template/metadata/annotations"),
		existing(kind("Ingress"), "spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"),
		existing(kind("Service"), "spec/ports/port", "spec/ports/targetPort"),
		existing(anyKind, "metadata/labels", "metadata/annotations"))
}
