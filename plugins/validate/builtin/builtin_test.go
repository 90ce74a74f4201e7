package builtin

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/strake-dev/strake/api/diag"
)

func sampleNamed(t testing.TB, name string) object {
	t.Helper()
	for _, sample := range samples(t) {
		if sample.name == name {
			return sample.object
		}
	}
	t.Fatalf("no sample %s", name)
	return nil
}

func TestKnown(t *testing.T) {
	for name, want := range map[typeName]bool{
		{"apps/v1", "Deployment"}:                               true,
		{"policy/v1beta1", "PodSecurityPolicy"}:                 true,
		{"apiextensions.k8s.io/v1", "CustomResourceDefinition"}: false,
		{"serving.knative.dev/v1", "Service"}:                   false,
		{"resource.k8s.io/v1beta2", "DeviceClass"}:              false, // a server can switch it on
		{"storage.k8s.io/v1", "SomethingNewer"}:                 false,
		{"v1", "ConfigMapList"}:                                 false,
		{"builtin", "PatchTransformer"}:                         false,
	} {
		if got := Known(name.apiVersion, name.kind); got != want {
			t.Errorf("Known(%v) = %t", name, got)
		}
	}
}

// Each case lists all findings, so it also shows that one mistake does not bring others with it.
func TestMessages(t *testing.T) {
	const container = "spec.template.spec.containers[0]"
	for _, c := range []struct{ sample, edits, want string }{
		{"Deployment/web", "spec.replica = 1 & spec.paused = 'true' & spec.replicas = -1", "" +
			"spec.paused: expected true or false, found a string (remove the quotes)\n" +
			"spec.replica: unknown field (did you mean `replicas`?)\n" +
			"spec.replicas: must be at least 0, not -1"},
		{"Deployment/web", container + ".ports[0].containerPort = '80'",
			container + ".ports[0].containerPort: expected an integer, found a string (remove the quotes)"},
		{"Deployment/web", container + ".env[0].value = 80",
			container + ".env[0].value: expected a string, found a number (put the value in quotes)"},
		{"Deployment/web", container + ".volumeMounts[0].name = scrach",
			container + ".volumeMounts[0].name: the pod has no volume \"scrach\" (did you mean `scratch`?)"},
		{"Deployment/web", container + ".resources.limits[cpu] = ${CPU}", container + ".resources.limits[cpu]: expected a quantity " +
			"(write a number with an optional suffix: m, k, M, G, T, Ki, Mi, Gi or Ti, as in 500m or 128Mi)"},
		{"Deployment/web", "spec.template.spec.volumes = {name: scratch}", "spec.template.spec.volumes: expected a list, found a map"},
		{"Service/public", "spec.type = ${TYPE}", `spec.type: must be ClusterIP, NodePort, LoadBalancer or ExternalName, not "${TYPE}"`},
		{"CronJob/nightly", "apiVersion = batch/v1beta1", "apiVersion: batch/v1beta1 CronJob was removed in Kubernetes 1.25 (use batch/v1)"},
		{"CronJob/nightly", "spec.schedule = TZ=UTC", "spec.schedule: may not name a time zone (set spec.timeZone instead)"},
		{"HorizontalPodAutoscaler/web", "apiVersion = autoscaling/v3", `apiVersion: "autoscaling/v3" has no kind HorizontalPodAutoscaler (use autoscaling/v2)`},
	} {
		o := parseCase(t, "bad", c.edits, "", sampleNamed(t, c.sample)).object
		if got := Validate(o, nil).Error(); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.edits, got, c.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	service := sampleNamed(t, "Service/public")
	stored := parseCase(t, "ok", "metadata.name = 1st & metadata.uid = abc", "", service).object
	for name, found := range map[string]diag.List{
		"a node port that a cluster may allow": Validate(parseCase(t, "ok", "spec.ports[0].nodePort = 443", "", service).object, nil),
		"a name that a newer server stored":    Validate(stored, stored),
	} {
		if len(found) != 1 || found[0].Severity != diag.Warning {
			t.Errorf("%s: want one warning, got %v", name, found)
		}
	}
}

func TestClaimGrowsOnlyOnceBound(t *testing.T) {
	claim := sampleNamed(t, "PersistentVolumeClaim/data")
	larger := parseCase(t, "ok", "spec.resources.requests[storage] = 4Gi", "", claim).object
	for edits, rejected := range map[string]bool{
		"metadata.labels = {}":                        false, // a manifest does not say
		"metadata.uid = abc & status.phase = Bound":   false,
		"metadata.uid = abc & status.phase = Pending": true,
	} {
		if found := Validate(larger, parseCase(t, "ok", edits, "", claim).object); (found.Err() != nil) != rejected {
			t.Errorf("%s: got %v", edits, found)
		}
	}
}

func TestSecretValuesStayHidden(t *testing.T) {
	old := sampleNamed(t, "Secret/token")
	for _, edits := range []string{
		"data[token] = hunter2", "data[token] = [hunter2]", "data = hunter2", "stringData[user] = {a: hunter2}",
		"stringData[a b] = hunter2", "stringData[token] = hunter2x", "datum = {a: hunter2}",
		"type = kubernetes.io/dockerconfigjson & stringData[.dockerconfigjson] = hunter2",
	} {
		text := Validate(parseCase(t, "bad", edits, "", old).object, old).Error()
		if text == "" || strings.Contains(text, "hunter") || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte("hunter"))) {
			t.Errorf("%s: got %q", edits, text)
		}
	}
}

func BenchmarkValidate(b *testing.B) {
	for _, name := range []string{"Deployment/web", "StatefulSet/db", "Service/web", "ConfigMap/settings"} {
		o := sampleNamed(b, name)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if found := Validate(o, nil); len(found) > 0 {
					b.Fatal(found)
				}
			}
		})
	}
}
