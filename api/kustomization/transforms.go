package kustomization

import "github.com/strake-dev/strake/resource"

// A Selector picks resources. The parts of its identity are regular expressions
// that must match in full, and an empty one matches anything.
type Selector struct {
	Source
	resource.ResId
	LabelSelector      string `json:"labelSelector"`
	AnnotationSelector string `json:"annotationSelector"`
}

// A Patch is a strategic merge patch or a JSON patch, inline or in a file.
type Patch struct {
	Source
	Path    string       `json:"path"`
	Patch   string       `json:"patch"`
	Target  *Selector    `json:"target"`
	Options PatchOptions `json:"options"`
}

// PatchOptions let a strategic merge patch change its target's identity.
type PatchOptions struct {
	AllowNameChange bool `json:"allowNameChange"`
	AllowKindChange bool `json:"allowKindChange"`
}

// A FieldSpec names a field, by a path with slashes, in the kinds that it selects.
type FieldSpec struct {
	Source
	resource.Gvk
	Path   string `json:"path"`
	Create bool   `json:"create"`
}

// A Label is one entry of labels.
type Label struct {
	Source
	Pairs                       map[string]string `json:"pairs"`
	IncludeSelectors            bool              `json:"includeSelectors"`
	IncludeTemplates            bool              `json:"includeTemplates"`
	IncludeVolumeClaimTemplates bool              `json:"includeVolumeClaimTemplates"`
	Fields                      []FieldSpec       `json:"fields"`
}

// An Image changes the images whose name matches a regular expression.
type Image struct {
	Source
	Name      string `json:"name"`
	NewName   string `json:"newName"`
	NewTag    string `json:"newTag"`
	TagSuffix string `json:"tagSuffix"`
	Digest    string `json:"digest"`
}

// A Replica sets the size of the workloads with a name.
type Replica struct {
	Source
	Name  string `json:"name"`
	Count int64  `json:"count"`
}

// A ReplacementField is a [Replacement], or the path of a file of them.
type ReplacementField struct {
	Replacement
	Path string `json:"path"`
}

// A Replacement copies one value into any number of fields.
type Replacement struct {
	Source
	From        *ReplacementSource  `json:"source"`
	SourceValue *string             `json:"sourceValue"`
	Targets     []ReplacementTarget `json:"targets"`
}

// A ReplacementSource is a field of exactly one resource.
type ReplacementSource struct {
	Source
	resource.ResId
	FieldPath string       `json:"fieldPath"`
	Options   FieldOptions `json:"options"`
}

// A ReplacementTarget is fields of the resources that are selected and not rejected.
type ReplacementTarget struct {
	Source
	Select     *Selector    `json:"select"`
	Reject     []Selector   `json:"reject"`
	FieldPaths []string     `json:"fieldPaths"`
	Options    FieldOptions `json:"options"`
}

// FieldOptions aim a replacement at one part of a field, or let it create the field.
type FieldOptions struct {
	Delimiter string `json:"delimiter"`
	Index     int    `json:"index"`
	Encoding  string `json:"encoding"`
	Create    bool   `json:"create"`
}

// A Var gives a name to a field of a resource, for use as $(NAME).
type Var struct {
	Source
	Name     string    `json:"name"`
	ObjRef   VarTarget `json:"objref"`
	FieldRef VarField  `json:"fieldref"`
}

// A VarTarget is the resource that a [Var] reads.
type VarTarget struct {
	resource.ResId
	APIVersion string `json:"apiVersion"`
}

// A VarField is the field that a [Var] reads.
type VarField struct {
	FieldPath string `json:"fieldPath"`
}

// A SortOrder is an order of output.
type SortOrder string

// The orders of output.
const (
	LegacyOrder SortOrder = "legacy" // by kind, so that a resource comes after what it needs
	FIFOOrder   SortOrder = "fifo"   // as loaded
)

// SortOptions choose the order of the output.
type SortOptions struct {
	Source
	Order             SortOrder          `json:"order"`
	LegacySortOptions *LegacySortOptions `json:"legacySortOptions"`
}

// LegacySortOptions list the kinds that go first and last.
type LegacySortOptions struct {
	OrderFirst []string `json:"orderFirst"`
	OrderLast  []string `json:"orderLast"`
}
