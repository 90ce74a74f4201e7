// Package helm renders the charts of a kustomization with the user's own helm.
package helm

import (
	"time"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/resmap"
)

// Options say whether and how helm runs. The zero value refuses every chart.
type Options struct {
	Enabled     bool     // --enable-helm
	Command     string   // --helm-command; "helm" if empty
	KubeVersion string   // --helm-kube-version
	APIVersions []string // --helm-api-versions
	Debug       bool     // --helm-debug

	// Timeout limits each run of helm. Zero means five minutes.
	Timeout time.Duration
}

// Charts returns the charts of k, with those of helmChartInflationGenerator in today's form.
func Charts(k *kustomization.Kustomization) ([]kustomization.HelmChart, kustomization.HelmGlobals) {
	var globals kustomization.HelmGlobals
	if k.HelmGlobals != nil {
		globals = *k.HelmGlobals
	}
	return k.HelmCharts, globals
}

// Generator returns the generator for one chart of the kustomization in the absolute folder dir.
// inheritedNamespace is that of the nearest kustomization, this one included, that sets one.
func (o Options) Generator(chart kustomization.HelmChart, globals kustomization.HelmGlobals, dir string, load resmap.Loader, inheritedNamespace string) (resmap.Generator, error) {
	return nil, diag.Errorf(chart.Pos(), "Helm charts are disabled").WithHint("pass --enable-helm")
}
