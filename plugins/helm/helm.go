// Package helm renders the charts of a kustomization with the user's own helm.
//
// Start with [Charts] and [Options.Generator]. Any number of generators may run
// at once, in one process or in several, even if they pull the same chart.
package helm

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/process"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// DefaultTimeout is how long one run of helm may take, unless [Options.Timeout] says otherwise.
const DefaultTimeout = 5 * time.Minute

// Options say whether and how helm runs. The zero value refuses every chart.
// A chart's own kubeVersion and apiVersions win over these.
type Options struct {
	Enabled     bool     // --enable-helm
	Command     string   // --helm-command; "helm" if empty
	KubeVersion string   // --helm-kube-version
	APIVersions []string // --helm-api-versions
	Debug       bool     // --helm-debug

	// ReadOnly pulls a missing chart for one build, and leaves chartHome as it is.
	// It is for a kustomization that is not the user's own folder, such as a remote base.
	ReadOnly bool

	// Timeout limits each run of helm. Zero means [DefaultTimeout].
	Timeout time.Duration
}

// Charts returns the charts of k, with those of helmChartInflationGenerator in today's form.
func Charts(k *kustomization.Kustomization) ([]kustomization.HelmChart, kustomization.HelmGlobals) {
	var globals kustomization.HelmGlobals
	charts := slices.Clip(k.HelmCharts)
	for _, old := range k.HelmChartInflationGenerator {
		globals.ChartHome, globals.ConfigHome = cmp.Or(old.ChartHome, globals.ChartHome), cmp.Or(old.HelmHome, globals.ConfigHome)
		charts = append(charts, kustomization.HelmChart{
			Source: old.Source, Name: old.ChartName, Version: old.ChartVersion, Repo: old.ChartRepoURL, ReleaseName: old.ReleaseName,
			ValuesFile: old.Values, ValuesInline: old.ValuesLocal, ValuesMerge: old.ValuesMerge,
		})
	}
	if k.HelmGlobals != nil {
		globals = *k.HelmGlobals
	}
	return charts, globals
}

// Generator returns the generator for one chart of the kustomization in the absolute folder dir.
// inheritedNamespace is that of the nearest kustomization, this one included, that sets one.
func (o Options) Generator(chart kustomization.HelmChart, globals kustomization.HelmGlobals, dir string, files resmap.Loader, inheritedNamespace string) (resmap.Generator, error) {
	if !o.Enabled {
		return nil, concealed(chart, diag.Errorf(chart.Pos(), "Helm charts are disabled").WithHint("pass --enable-helm"))
	}
	if err := check(chart); err != nil {
		return nil, concealed(chart, err)
	}
	chart.KubeVersion, chart.Debug = cmp.Or(chart.KubeVersion, o.KubeVersion), chart.Debug || o.Debug
	if len(chart.APIVersions) == 0 {
		chart.APIVersions = o.APIVersions
	}
	path := cmp.Or(globals.ChartHome, "charts")
	if chart.Repo != "" && chart.Version != "" {
		path = filepath.Join(path, chart.Name+"-"+chart.Version)
	}
	path = filepath.Join(path, chart.Name)
	return &generator{
		chart: chart, name: path, path: load.Join(dir, path), files: files, inheritedNamespace: inheritedNamespace, readOnly: o.ReadOnly,
		client: client{cmp.Or(o.Command, "helm"), globals.ConfigHome, cmp.Or(o.Timeout, DefaultTimeout)},
	}, nil
}

func check(chart kustomization.HelmChart) error {
	switch {
	case chart.Name == "":
		return diag.Errorf(chart.Pos(), "a chart needs a name")
	case strings.HasPrefix(chart.Name, "-"): // helm would take it for an option
		return diag.Errorf(chart.At("name").Pos(), "a chart's name cannot start with -")
	case strings.HasPrefix(chart.ReleaseName, "-"):
		return diag.Errorf(chart.At("releaseName").Pos(), "a release's name cannot start with -")
	case !chart.ValuesInline.IsNull() && !chart.ValuesInline.IsMap():
		return chart.ValuesInline.Expected("a map of values")
	case !slices.Contains([]string{"", overrideValues, mergeValues, replaceValues}, chart.ValuesMerge):
		return diag.Errorf(chart.At("valuesMerge").Pos(), "valuesMerge must be %s, %s or %s", overrideValues, mergeValues, replaceValues)
	}
	return nil
}

type generator struct {
	chart              kustomization.HelmChart
	name, path         string // of the chart's folder: from the kustomization, and absolute
	files              resmap.Loader
	inheritedNamespace string
	readOnly           bool
	client             client
}

func (g *generator) Generate(ctx context.Context, log *diag.Log) ([]*resource.Resource, error) {
	scratch, remove, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	g.warnOfIgnoredFields(log)
	resources, err := g.render(ctx, scratch, log)
	return resources, concealed(g.chart, diag.At(g.chart.Pos(), err))
}

func (g *generator) render(ctx context.Context, scratch string, log *diag.Log) ([]*resource.Resource, error) {
	helm := g.client
	helm.home = cmp.Or(helm.home, filepath.Join(scratch, "helm"))
	folder, err := g.findChart(ctx, helm, scratch)
	if err != nil {
		return nil, err
	}
	values, err := g.writeValues(folder, scratch, log)
	if err != nil {
		return nil, err
	}
	output, err := helm.run(ctx, g.templateArgs(folder, values)...)
	if err != nil {
		return nil, diag.Amend(err, func(d *diag.Diagnostic) {
			d.Message = "cannot render the chart " + g.chart.Name + ": " + values.withOwnNames(d.Message)
		})
	}
	resources, err := parseManifests(output, filepath.Dir(g.name))
	if err != nil {
		return nil, err
	}
	g.markNamespaces(resources, log)
	return resources, nil
}

func (g *generator) templateArgs(folder string, values valuesFiles) []string {
	chart := g.chart
	args := arguments{"template", cmp.Or(chart.ReleaseName, "--generate-name"), folder}
	args.option("--namespace", cmp.Or(chart.Namespace, g.inheritedNamespace))
	args.option("--name-template", chart.NameTemplate)
	for _, file := range values {
		args.option("-f", file.path)
	}
	for _, version := range chart.APIVersions {
		args.option("--api-versions", version)
	}
	args.option("--kube-version", chart.KubeVersion)
	args.flag("--include-crds", chart.IncludeCRDs)
	args.flag("--skip-tests", chart.SkipTests)
	args.flag("--no-hooks", chart.SkipHooks)
	args.flag("--debug", chart.Debug)
	args.flag("--devel", chart.Devel)
	return args
}

// warnOfIgnoredFields speaks up for the fields of the older form that kustomize reads and never uses.
func (g *generator) warnOfIgnoredFields(log *diag.Log) {
	for field, hint := range map[string]string{
		"releaseNamespace": "move the chart to helmCharts, and set namespace",
		"extraArgs":        "move the chart to helmCharts, which has fields for helm's options",
		"helmBin":          "pass --helm-command",
	} {
		if pos := g.chart.At(field).Pos(); pos != g.chart.Pos() {
			log.Add(diag.Warnf(pos, "%s has no effect", field).WithHint("%s", hint))
		}
	}
}
