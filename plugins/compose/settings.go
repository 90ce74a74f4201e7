package compose

import (
	"cmp"
	"fmt"
	"time"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/resource"
)

const (
	defaultTimeout      = time.Minute
	defaultStartTimeout = 4 * time.Minute // long enough to pull an image or compile a program
)

// config is a Compose object.
type config struct {
	APIVersion string         `json:"apiVersion"`
	Kind       string         `json:"kind"`
	Metadata   *resource.Node `json:"metadata"`
	Spec       spec           `json:"spec"`
}

type spec struct {
	Functions       []override                `json:"functions"`
	Context         map[string]*resource.Node `json:"context"`
	KeepComposites  bool                      `json:"keepComposites"`
	OwnerReferences bool                      `json:"ownerReferences"`
	Validate        validationMode            `json:"validate"`
	Timeout         string                    `json:"timeout"`
	StartTimeout    string                    `json:"startTimeout"`
}

// An override says how to run a function, whatever its Function object says.
type override struct {
	Name     string            `json:"name"`
	Endpoint string            `json:"endpoint"`
	Image    string            `json:"image"`
	Command  []string          `json:"command"`
	Env      map[string]string `json:"env"`
}

// A validationMode says what an invalid composite or composed resource does to the build.
type validationMode string

const (
	validateAuto   validationMode = "auto"
	validateWarn   validationMode = "warn"
	validateIgnore validationMode = "ignore"
)

// settings are a checked configuration.
type settings struct {
	spec
	config                    *resource.Resource
	overrides                 map[string]int // indexes into Functions, by name
	callTimeout, startTimeout time.Duration
}

func readSettings(object *resource.Resource) (s settings, err error) {
	if object == nil {
		return s, diag.Errorf(diag.Pos{}, "the Compose function needs a functionConfig")
	}
	var decoded config
	if err := (kustomization.Decoder{}).Decode(object.Root(), &decoded); err != nil {
		return s, object.Explain(err)
	}
	s = settings{spec: decoded.Spec, config: object, overrides: map[string]int{}}
	switch s.Validate = cmp.Or(s.Validate, validateAuto); s.Validate {
	case validateAuto, validateWarn, validateIgnore:
	default:
		return s, object.Errorf("spec.validate", "unknown value %q", s.Validate).
			WithHint("use %s, %s or %s", validateAuto, validateWarn, validateIgnore)
	}
	if s.callTimeout, err = s.duration("spec.timeout", s.Timeout, defaultTimeout); err != nil {
		return s, err
	}
	if s.startTimeout, err = s.duration("spec.startTimeout", s.StartTimeout, defaultStartTimeout); err != nil {
		return s, err
	}
	for i, o := range s.Functions {
		if err := s.checkOverride(overrideField(i), o); err != nil {
			return s, err
		}
		s.overrides[o.Name] = i
	}
	return s, nil
}

func overrideField(i int) string { return fmt.Sprintf("spec.functions[%d]", i) }

func (s settings) duration(field, text string, byDefault time.Duration) (time.Duration, error) {
	if text == "" {
		return byDefault, nil
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, s.config.Errorf(field, "%q is not a length of time", text).WithHint("write one such as 30s or 2m")
	}
	return d, nil
}

func (s settings) checkOverride(field string, o override) error {
	ways := 0
	for _, given := range []bool{o.Endpoint != "", len(o.Command) > 0, o.Image != ""} {
		if given {
			ways++
		}
	}
	_, repeated := s.overrides[o.Name]
	switch {
	case o.Name == "":
		return s.config.Errorf(field+".name", "this field is required")
	case repeated:
		return s.config.Errorf(field+".name", "function %q is listed twice", o.Name)
	case ways != 1:
		return s.config.Errorf(field, "give exactly one of command, image and endpoint")
	case len(o.Env) > 0 && len(o.Command) == 0:
		return s.config.Errorf(field+".env", "only a command takes variables here")
	}
	return nil
}
