package function

import (
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// A spec says what runs a configuration. It matches kyaml's FunctionSpec, which a test checks.
type spec struct {
	DeferFailure bool          `json:"deferFailure"` // no effect: a build has nothing to defer to
	Container    containerSpec `json:"container"`
	Exec         execSpec      `json:"exec"`
}

type containerSpec struct {
	kustomization.Source
	Image   string   `json:"image"`
	Network bool     `json:"network"`
	Mounts  []mount  `json:"mounts"`
	Envs    []string `json:"envs"`
}

type execSpec struct {
	kustomization.Source
	Path string   `json:"path"`
	Args []string `json:"args"`
	Envs []string `json:"envs"`
}

// readSpec returns nil for a configuration that has none.
func readSpec(config *resource.Resource) (*spec, error) {
	for _, key := range []string{"config.kubernetes.io/function", "config.k8s.io/function"} {
		if value := config.Annotations().Get(key); !value.IsEmpty() && (value.Value != "" || !value.IsScalar()) {
			s, err := parseSpec(value)
			return s, tree.InField("metadata", tree.InField("annotations", tree.InField(key, err)))
		}
	}
	if value := config.Root().At("metadata", "configFn"); !value.IsNull() {
		s, err := decodeSpec(value)
		return s, tree.InField("metadata", tree.InField("configFn", err))
	}
	if image := config.Annotations().Get("config.kubernetes.io/container"); image.Text() != "" {
		return &spec{Container: containerSpec{Source: kustomization.SourceOf(image), Image: image.Text()}}, nil
	}
	return nil, nil
}

func parseSpec(annotation *tree.Node) (*spec, error) {
	if !annotation.IsScalar() {
		return nil, annotation.Expected("a string").WithHint("put | after the annotation's name")
	}
	docs, err := yamlio.ParseInline(annotation)
	if err != nil {
		return nil, err
	}
	if len(docs) == 0 {
		return nil, errNothingToRun(annotation.Pos)
	}
	return decodeSpec(docs[0])
}

func decodeSpec(n *tree.Node) (*spec, error) {
	s := &spec{}
	if err := (kustomization.Decoder{ScalarsAsStrings: true}).Decode(n, s); err != nil {
		return nil, err
	}
	if s.Container.Image == "" && s.Exec.Path == "" {
		return nil, errNothingToRun(n.Pos)
	}
	return s, nil
}

func errNothingToRun(pos diag.Pos) error {
	return diag.Errorf(pos, "this names no function to run").WithHint("set container.image or exec.path")
}

// onlyStarts reports whether s runs program as it is. Arguments or variables could make it do anything.
func (s *spec) onlyStarts(program string) bool {
	return s.Container.Image == "" && s.Exec.Path == program && len(s.Exec.Args)+len(s.Exec.Envs) == 0
}
