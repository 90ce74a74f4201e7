// Package kustomization holds the fields of a kustomization file as plain structs.
//
// They match kustomize's own types, which a test checks, but each remembers
// through its [Source] where it was written. A struct made in Go has no
// positions, and works all the same.
package kustomization

import (
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// The two kinds of kustomization, and the apiVersion of each.
const (
	Kind             = "Kustomization"
	APIVersion       = "kustomize.config.k8s.io/v1beta1"
	ComponentKind    = "Component"
	ComponentVersion = "kustomize.config.k8s.io/v1alpha1"
)

// FileNames returns the names that a kustomization file may have.
func FileNames() []string {
	return []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
}

// A Kustomization is one kustomization file, a Component's included.
type Kustomization struct {
	Source
	APIVersion string      `json:"apiVersion"`
	Kind       string      `json:"kind"`
	Metadata   *ObjectMeta `json:"metadata"`

	Resources  []string `json:"resources"`
	Bases      []string `json:"bases"`
	Components []string `json:"components"`

	OpenAPI        map[string]string `json:"openapi"`
	Crds           []string          `json:"crds"`
	Configurations []string          `json:"configurations"`

	ConfigMapGenerator          []ConfigMapArgs   `json:"configMapGenerator"`
	SecretGenerator             []SecretArgs      `json:"secretGenerator"`
	GeneratorOptions            *GeneratorOptions `json:"generatorOptions"`
	HelmGlobals                 *HelmGlobals      `json:"helmGlobals"`
	HelmCharts                  []HelmChart       `json:"helmCharts"`
	HelmChartInflationGenerator []HelmChartArgs   `json:"helmChartInflationGenerator"`
	Generators                  []string          `json:"generators"`

	PatchesStrategicMerge []string           `json:"patchesStrategicMerge"`
	Patches               []Patch            `json:"patches"`
	Namespace             string             `json:"namespace"`
	NamePrefix            string             `json:"namePrefix"`
	NameSuffix            string             `json:"nameSuffix"`
	Labels                []Label            `json:"labels"`
	CommonLabels          map[string]string  `json:"commonLabels"`
	CommonAnnotations     map[string]string  `json:"commonAnnotations"`
	PatchesJson6902       []Patch            `json:"patchesJson6902"`
	Replicas              []Replica          `json:"replicas"`
	Images                []Image            `json:"images"`
	ImageTags             []Image            `json:"imageTags"`
	Replacements          []ReplacementField `json:"replacements"`
	Transformers          []string           `json:"transformers"`
	Validators            []string           `json:"validators"`

	Vars          []Var        `json:"vars"`
	SortOptions   *SortOptions `json:"sortOptions"`
	BuildMetadata []string     `json:"buildMetadata"`
}

// The options under buildMetadata.
const (
	OriginAnnotations      = "originAnnotations"
	TransformerAnnotations = "transformerAnnotations"
	ManagedByLabel         = "managedByLabel"
)

// ObjectMeta is the metadata of a kustomization or of a plugin's configuration.
type ObjectMeta struct {
	Source
	Name        string            `json:"name"`
	Namespace   string            `json:"namespace"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// FromDocuments reads the documents of a kustomization file that starts at pos.
func FromDocuments(docs []*resource.Node, pos diag.Pos, log *diag.Log) (*Kustomization, error) {
	if len(docs) == 0 {
		return nil, errEmpty(pos)
	}
	if len(docs) > 1 {
		log.Add(diag.Warnf(docs[1].Pos, "only the first document of a kustomization file is read; this one is ignored"))
	}
	k := &Kustomization{}
	if kind := docs[0].Get("kind"); kind.Text() != "" && kind.Text() != Kind && kind.Text() != ComponentKind {
		return nil, diag.Errorf(kind.Pos, "the kind must be %s or %s", Kind, ComponentKind)
	}
	if err := (Decoder{}).Decode(docs[0], k); err != nil {
		return nil, err
	}
	version := APIVersion
	if k.IsComponent() {
		version = ComponentVersion
	}
	if k.APIVersion != "" && k.APIVersion != version {
		return nil, diag.Errorf(k.At("apiVersion").Pos(), "the apiVersion must be %s", version)
	}
	if !slices.ContainsFunc(docs[0].Fields, saysSomething) {
		return nil, errEmpty(pos)
	}
	return k, nil
}

func saysSomething(field tree.Field) bool {
	value := field.Value
	return field.Key != "apiVersion" && field.Key != "kind" && !value.IsNull() && (!value.IsScalar() || value.Value != "") &&
		(!value.IsEmpty() || field.Key != "bases" && field.Key != "imageTags")
}

func errEmpty(pos diag.Pos) error {
	return diag.Errorf(pos, "this kustomization is empty").WithHint("write `resources: []` if it is meant to build nothing")
}

// IsComponent reports whether k acts on the resources of whoever includes it.
func (k *Kustomization) IsComponent() bool { return k.Kind == ComponentKind }
