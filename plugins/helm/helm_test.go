package helm_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/internal/testenv"
	"github.com/strake-dev/strake/plugins/helm"
)

const chart = `-- charts/demo/Chart.yaml --
apiVersion: v2
name: demo
version: 1.0.0
-- charts/demo/values.yaml --
count: 20
colour: red
-- charts/demo/templates/all.yaml --
{{- range until (int .Values.count) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}-{{ . }}
data: {colour: {{ $.Values.colour }}}
{{- end }}
`

func TestReadOnlyLeavesChartHomeAlone(t *testing.T) {
	command, repo := testenv.Tool(t, "helm"), testenv.Tree(t, chart)
	testenv.Run(t, repo, command, "package", "charts/demo").MustSucceed(t)
	testenv.Run(t, repo, command, "repo", "index", ".").MustSucceed(t)
	server := httptest.NewServer(http.FileServer(http.Dir(repo)))
	defer server.Close()

	dir := testenv.Tree(t, "-- kustomization.yaml --\nhelmCharts: [{name: demo, repo: '"+server.URL+"', valuesInline: {count: 2}}]\n")
	result, err := api.Build(t.Context(), dir, api.Options{Helm: helm.Options{Enabled: true, ReadOnly: true}})
	if err != nil {
		t.Fatal(err)
	}
	if got := string(result.YAML()); strings.Count(got, "colour: red") != 2 {
		t.Errorf("got\n%s", got)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func BenchmarkCharts(b *testing.B) {
	testenv.Tool(b, "helm")
	for _, count := range []int{1, 8} {
		var charts strings.Builder
		for i := range count {
			fmt.Fprintf(&charts, "- {name: demo, releaseName: r%d, valuesInline: {colour: blue}}\n", i)
		}
		dir := testenv.Tree(b, chart+"-- kustomization.yaml --\nhelmCharts:\n"+charts.String())
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := api.Build(b.Context(), dir, api.Options{Helm: helm.Options{Enabled: true}}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
