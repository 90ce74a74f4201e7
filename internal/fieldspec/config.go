package fieldspec

import (
	"slices"

	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// A Use is what a list of fields is for.
type Use int

// The uses of field specs.
const (
	NamePrefix Use = iota
	NameSuffix
	Namespace
	CommonLabels
	Labels
	TemplateLabels
	VolumeClaimTemplateLabels
	CommonAnnotations
	VarReference
	Images
	Replicas
	useCount
)

// A Config is the fields for every use. It never changes, and passes from bases up to their overlays.
type Config struct {
	Specs      [useCount]Specs
	References []Reference
}

// A Reference lists the fields that hold the name of one kind of resource.
type Reference struct {
	Target resource.Gvk
	Fields Specs
}

// Parse reads a file listed under configurations.
func Parse(doc *tree.Node) (*Config, error) {
	type specs = []kustomization.FieldSpec
	var file struct {
		NamePrefix                specs `json:"namePrefix"`
		NameSuffix                specs `json:"nameSuffix"`
		Namespace                 specs `json:"namespace"`
		CommonLabels              specs `json:"commonLabels"`
		Labels                    specs `json:"labels"`
		TemplateLabels            specs `json:"templateLabels"`
		VolumeClaimTemplateLabels specs `json:"volumeClaimTemplateLabels"`
		CommonAnnotations         specs `json:"commonAnnotations"`
		VarReference              specs `json:"varReference"`
		Images                    specs `json:"images"`
		Replicas                  specs `json:"replicas"`
		NameReference             []struct {
			resource.Gvk
			FieldSpecs specs `json:"fieldSpecs"`
		} `json:"nameReference"`
	}
	if err := (kustomization.Decoder{ScalarsAsStrings: true}).Decode(doc, &file); err != nil {
		return nil, err
	}
	c := &Config{}
	for use, written := range [useCount]specs{
		NamePrefix: file.NamePrefix, NameSuffix: file.NameSuffix, Namespace: file.Namespace,
		CommonLabels: file.CommonLabels, Labels: file.Labels, TemplateLabels: file.TemplateLabels,
		VolumeClaimTemplateLabels: file.VolumeClaimTemplateLabels, CommonAnnotations: file.CommonAnnotations,
		VarReference: file.VarReference, Images: file.Images, Replicas: file.Replicas,
	} {
		c.Specs[use] = Compile(written).sorted()
	}
	for _, reference := range file.NameReference {
		c.References = append(c.References, Reference{reference.Gvk, Compile(reference.FieldSpecs)})
	}
	c.References = sortedReferences(c.References)
	return c, nil
}

// Merge returns c with what is new in other. Either may be nil.
func (c *Config) Merge(other *Config) (_ *Config, err error) {
	switch {
	case other == nil || other == c:
		return c, nil
	case c == nil && other == Defaults():
		return other, nil
	case c == nil:
		c = &Config{}
	}
	merged := &Config{}
	for use, specs := range c.Specs {
		more := other.Specs[use]
		if len(specs) == 0 && same(more, Defaults().Specs[use]) {
			specs = more // keeps its identity, which makes the next merge free
		}
		if merged.Specs[use], err = specs.Merge(more); err != nil {
			return nil, err
		}
		if len(merged.Specs[use]) > len(specs) {
			merged.Specs[use] = merged.Specs[use].sorted()
		}
	}
	merged.References, err = mergeReferences(c.References, other.References)
	return merged, err
}

func mergeReferences(known, more []Reference) (_ []Reference, err error) {
	if same(known, more) {
		return known, nil
	}
	known = slices.Clone(known)
	for _, reference := range more {
		i := slices.IndexFunc(known, func(r Reference) bool { return r.Target == reference.Target })
		if i < 0 {
			known = append(known, reference)
		} else if known[i].Fields, err = known[i].Fields.Merge(reference.Fields); err != nil {
			return nil, err
		}
	}
	return sortedReferences(known), nil
}

func sortedReferences(references []Reference) []Reference {
	return sorted(references, func(r Reference) resource.Gvk { return r.Target })
}
