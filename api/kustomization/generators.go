package kustomization

import "github.com/strake-dev/strake/resource"

// ConfigMapArgs is one entry of configMapGenerator.
type ConfigMapArgs struct {
	Source
	Name      string            `json:"name"`
	Namespace string            `json:"namespace"`
	Behavior  resource.Behavior `json:"behavior"`
	Literals  []string          `json:"literals"` // KEY=VALUE
	Files     []string          `json:"files"`    // PATH or KEY=PATH
	Envs      []string          `json:"envs"`
	Env       string            `json:"env"`
	Options   *GeneratorOptions `json:"options"`
}

// SecretArgs is one entry of secretGenerator.
type SecretArgs struct {
	ConfigMapArgs
	Type string `json:"type"`
}

// GeneratorOptions shape generated ConfigMaps and Secrets.
type GeneratorOptions struct {
	Source
	Labels                map[string]string `json:"labels"`
	Annotations           map[string]string `json:"annotations"`
	DisableNameSuffixHash bool              `json:"disableNameSuffixHash"`
	Immutable             bool              `json:"immutable"`
}

// HelmGlobals says where charts and Helm's own files are kept.
type HelmGlobals struct {
	ChartHome  string `json:"chartHome"`
	ConfigHome string `json:"configHome"`
}

// HelmChart is one entry of helmCharts.
type HelmChart struct {
	Source
	Name                  string         `json:"name"`
	Version               string         `json:"version"`
	Repo                  string         `json:"repo"`
	ReleaseName           string         `json:"releaseName"`
	Namespace             string         `json:"namespace"`
	AdditionalValuesFiles []string       `json:"additionalValuesFiles"`
	ValuesFile            string         `json:"valuesFile"`
	ValuesInline          *resource.Node `json:"valuesInline"`
	ValuesMerge           string         `json:"valuesMerge"`
	IncludeCRDs           bool           `json:"includeCRDs"`
	SkipHooks             bool           `json:"skipHooks"`
	APIVersions           []string       `json:"apiVersions"`
	KubeVersion           string         `json:"kubeVersion"`
	NameTemplate          string         `json:"nameTemplate"`
	SkipTests             bool           `json:"skipTests"`
	Debug                 bool           `json:"debug"`
	Devel                 bool           `json:"devel"`
}

// HelmChartArgs is one entry of helmChartInflationGenerator, the older form of [HelmChart].
type HelmChartArgs struct {
	Source
	ChartName        string         `json:"chartName"`
	ChartVersion     string         `json:"chartVersion"`
	ChartRepoURL     string         `json:"chartRepoUrl"`
	ChartHome        string         `json:"chartHome"`
	ChartRepoName    string         `json:"chartRepoName"`
	HelmBin          string         `json:"helmBin"`
	HelmHome         string         `json:"helmHome"`
	Values           string         `json:"values"`
	ValuesLocal      *resource.Node `json:"valuesLocal"`
	ValuesMerge      string         `json:"valuesMerge"`
	ReleaseName      string         `json:"releaseName"`
	ReleaseNamespace string         `json:"releaseNamespace"`
	ExtraArgs        []string       `json:"extraArgs"`
}
