package krm

import (
	"cmp"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// A Result is one finding of a function.
type Result struct {
	Message     string            `json:"message"`
	Severity    diag.Severity     `json:"severity,omitempty"` // an error if empty
	ResourceRef ResourceRef       `json:"resourceRef,omitzero"`
	Field       Field             `json:"field,omitzero"`
	Tags        map[string]string `json:"tags,omitempty"`
}

// A ResourceRef names the item, or the configuration, that a result is about.
type ResourceRef struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Name       string `json:"name,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
}

// A Field is the part of a resource that a result is about.
type Field struct {
	Path string `json:"path,omitempty"` // such as spec.containers[0].image
}

// The tags through which a result carries the rest of a diagnostic.
const (
	HintTag      = "strake.dev/hint"
	SensitiveTag = "strake.dev/sensitive" // "true" keeps the source line's value from being shown
)

// RefTo returns the reference to r.
func RefTo(r *resource.Resource) ResourceRef {
	return ResourceRef{r.APIVersion(), r.Kind(), r.Name(), r.Namespace()}
}

// NewResult returns d as a result about r, which may be nil.
func NewResult(r *resource.Resource, d *diag.Diagnostic) Result {
	result := Result{Message: d.Message, Severity: d.Severity, Field: Field{d.Field}, Tags: map[string]string{}}
	if r != nil {
		result.ResourceRef = RefTo(r)
	}
	for _, note := range d.Notes {
		result.Message += " (" + note + ")"
	}
	if d.Hint != "" {
		result.Tags[HintTag] = d.Hint
	}
	if d.Sensitive {
		result.Tags[SensitiveTag] = "true"
	}
	return result
}

// Add records findings as results, each about the item that it names, or else the configuration.
func (l *List) Add(findings ...*diag.Diagnostic) {
	if len(findings) == 0 {
		return
	}
	named := make(map[string]*resource.Resource, len(l.Items))
	for _, r := range slices.Backward(l.Items) {
		named[r.String()] = r
	}
	for _, d := range findings {
		l.Results = append(l.Results, NewResult(cmp.Or(named[d.Resource], l.Config), d))
	}
}

// Diagnose returns results as diagnostics, each at the place that set the field
// that it names. A result about no known item points at config, which may be nil.
func Diagnose(results []Result, items []*resource.Resource, config *resource.Resource) diag.List {
	if len(results) == 0 {
		return nil
	}
	known := make(map[ResourceRef]*resource.Resource, len(items))
	for _, r := range items {
		known[RefTo(r)] = r
	}
	if config != nil {
		known[RefTo(config)] = config
	}

	list := make(diag.List, len(results))
	for i, result := range results {
		ref := result.ResourceRef
		d := &diag.Diagnostic{Field: result.Field.Path, Message: result.Message}
		if r := known[ref]; r != nil {
			d = r.Errorf(result.Field.Path, "%s", result.Message)
		} else if ref.Kind != "" {
			d.Resource = resource.ResId{Gvk: resource.Gvk{Kind: ref.Kind}, Name: ref.Name, Namespace: ref.Namespace}.String()
		}
		if !d.Pos.IsValid() && config != nil {
			d.Pos = config.Pos()
		}
		d.Severity, d.Hint = cmp.Or(result.Severity, diag.Error), result.Tags[HintTag]
		d.Sensitive = d.Sensitive || result.Tags[SensitiveTag] == "true"
		list[i] = d
	}
	return list
}

// readResults takes what it can from results, since a function's own mistake there should not hide them.
func readResults(list *resource.Node) []Result {
	if list.IsMap() {
		list = list.Get("items") // the form before version 1
	}
	var results []Result
	for _, n := range list.Entries() {
		ref := n.Get("resourceRef")
		result := Result{
			Message:  cmp.Or(n.Get("message").Text(), n.Text()),
			Severity: diag.Severity(n.Get("severity").Text()),
			ResourceRef: ResourceRef{
				ref.Get("apiVersion").Text(), ref.Get("kind").Text(), ref.Get("name").Text(), ref.Get("namespace").Text(),
			},
			Field: Field{n.At("field", "path").Text()},
			Tags:  n.Get("tags").StringMap(),
		}
		if result.Severity != diag.Warning && result.Severity != diag.Info {
			result.Severity = diag.Error
		}
		results = append(results, result)
	}
	return results
}
