package testenv

import (
	"net/http"
	"strings"
	"testing"
)

func TestCluster(t *testing.T) {
	server := Cluster(t)
	const path = "/api/v1/namespaces/default/configmaps"
	object := map[string]any{"metadata": map[string]any{"name": "stored"}}
	server.MustDo(t, http.MethodPost, path, object)

	object["datum"] = "misspelt"
	if status, answer := server.Do(t, http.MethodPost, path+DryRun, object); status != http.StatusBadRequest {
		t.Errorf("an unknown field gave status %d: %s", status, answer)
	}

	listed := Run(t, t.TempDir(), Tool(t, "kubectl"),
		"--kubeconfig", server.Kubeconfig, "--cache-dir", ".", "get", "configmaps").MustSucceed(t)
	if !strings.Contains(listed, "stored") {
		t.Errorf("kubectl listed:\n%s", listed)
	}
}
