package compose

import (
	"fmt"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/compose/xrd"
	"github.com/strake-dev/strake/resource"
)

// writtenStep is an entry of a Composition's pipeline.
type writtenStep struct {
	Step        string `json:"step"`
	FunctionRef struct {
		Name string `json:"name"`
	} `json:"functionRef"`
	Input        *resource.Node      `json:"input"`
	Credentials  []writtenCredential `json:"credentials"`
	Requirements struct {
		RequiredResources []writtenSelector `json:"requiredResources"`
		RequiredSchemas   []writtenSelector `json:"requiredSchemas"`
	} `json:"requirements"`
}

type writtenCredential struct {
	Name      string `json:"name"`
	Source    string `json:"source"`
	SecretRef struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"secretRef"`
}

type writtenSelector struct {
	RequirementName string            `json:"requirementName"`
	APIVersion      string            `json:"apiVersion"`
	Kind            string            `json:"kind"`
	Namespace       *string           `json:"namespace"`
	Name            *string           `json:"name"`
	MatchLabels     map[string]string `json:"matchLabels"`
}

// A step is a step with all that does not depend on the composite. Composites share it.
type step struct {
	name        string
	function    *function
	input       *structpb.Struct
	credentials map[string]*fnv1.Credentials
	supplies    supplies // what the Composition says that the step requires
}

// prepare reads a Composition's pipeline, and has its functions start.
func (c *composer) prepare(composition *resource.Resource) ([]*step, error) {
	if !xrd.UsesPipeline(composition) {
		return nil, composition.Errorf("spec.mode", "only a Composition in Pipeline mode can be run")
	}
	if err := xrd.CheckPipeline(composition).Err(); err != nil {
		return nil, err
	}
	var written []writtenStep
	if err := (kustomization.Decoder{}).Decode(composition.Root().At("spec", "pipeline"), &written); err != nil {
		return nil, composition.Explain(tree.InField("spec", tree.InField("pipeline", err)))
	}
	steps := make([]*step, len(written))
	for i, w := range written {
		var err error
		if steps[i], err = c.prepareStep(composition, fmt.Sprintf("spec.pipeline[%d]", i), w); err != nil {
			return nil, err
		}
	}
	for _, s := range steps {
		s.function.startSoon()
	}
	return steps, nil
}

func (c *composer) prepareStep(composition *resource.Resource, field string, w writtenStep) (s *step, err error) {
	s = &step{name: w.Step, credentials: map[string]*fnv1.Credentials{}}
	if s.function, err = c.functions.get(w.FunctionRef.Name); err != nil {
		return nil, err
	}
	if s.function == nil {
		known := slices.Concat(slices.Sorted(maps.Keys(c.catalog.functions)), slices.Sorted(maps.Keys(c.overrides)))
		return nil, composition.Errorf(field+".functionRef.name", "the build has no Function named %q", w.FunctionRef.Name).
			WithHint("add it to the build, or to spec.functions of %s", c.config).Suggesting(w.FunctionRef.Name, known)
	}
	if w.Input != nil {
		if !w.Input.IsMap() {
			return nil, composition.Errorf(field+".input", "expected an object, found %s", w.Input.Kind)
		}
		s.input = toStruct(w.Input)
	}
	for i, credential := range w.Credentials {
		if credential.Source == "None" {
			continue
		}
		data, err := c.catalog.credential(composition, fmt.Sprintf("%s.credentials[%d]", field, i), credential)
		if err != nil {
			return nil, err
		}
		source := &fnv1.Credentials_CredentialData{CredentialData: &fnv1.CredentialData{Data: data}}
		s.credentials[credential.Name] = &fnv1.Credentials{Source: source}
	}
	s.supplies, err = c.catalog.supply(supplies{}, w.requirements())
	return s, err
}

func (w writtenStep) requirements() *fnv1.Requirements {
	wanted := &fnv1.Requirements{Resources: map[string]*fnv1.ResourceSelector{}, Schemas: map[string]*fnv1.SchemaSelector{}}
	for _, r := range w.Requirements.RequiredResources {
		selector := &fnv1.ResourceSelector{ApiVersion: r.APIVersion, Kind: r.Kind, Namespace: r.Namespace}
		if r.Name != nil {
			selector.Match = &fnv1.ResourceSelector_MatchName{MatchName: *r.Name}
		} else {
			selector.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: r.MatchLabels}}
		}
		wanted.Resources[r.RequirementName] = selector
	}
	for _, r := range w.Requirements.RequiredSchemas {
		wanted.Schemas[r.RequirementName] = &fnv1.SchemaSelector{ApiVersion: r.APIVersion, Kind: r.Kind}
	}
	return wanted
}

func (c *catalog) credential(composition *resource.Resource, field string, w writtenCredential) (map[string][]byte, error) {
	if w.Source != "Secret" {
		return nil, composition.Errorf(field+".source", "unknown source %q", w.Source).WithHint("use Secret or None")
	}
	id := resource.ResId{Gvk: resource.NewGvk("v1", "Secret"), Name: w.SecretRef.Name, Namespace: w.SecretRef.Namespace}
	found := c.objects[c.keyOf(id)]
	if found == nil {
		return nil, composition.Errorf(field+".secretRef", "the build has no %s", id).
			WithHint("add it with the annotation %s, which keeps it out of the output", resource.LocalConfigAnnotation)
	}
	secret := foldStringData(found.Resource)
	c.secrets.note(secret)
	return secretData(secret)
}
