// Package report prints diagnostics for people and for programs.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resource"
)

// A Format is a way to print a report. A pointer to one is a flag's value.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	SARIF  Format = "sarif"
	GitHub Format = "github"
)

// Formats returns the names of the formats.
func Formats() []string { return []string{string(Text), string(JSON), string(SARIF), string(GitHub)} }

func (f *Format) String() string { return string(*f) }

// Type names the value in a command's help.
func (*Format) Type() string { return "format" }

// Set takes the name of a format.
func (f *Format) Set(name string) error {
	if !slices.Contains(Formats(), name) {
		return fmt.Errorf("use one of %s", strings.Join(Formats(), ", "))
	}
	*f = Format(name)
	return nil
}

// A Report is the outcome of validating some objects.
type Report struct {
	Diagnostics     diag.List
	Checked, Exempt int
	NoSchema        map[resource.Gvk]int
}

// Write prints the report. Text goes to stderr, like all that is for people, and
// every other format to stdout.
func (r Report) Write(format Format, stdout, stderr io.Writer, printer diag.Printer) error {
	switch format {
	case JSON:
		return writeJSON(stdout, r.asJSON())
	case SARIF:
		return writeJSON(stdout, asSARIF(r.Diagnostics))
	case GitHub:
		if err := writeAnnotations(stdout, r.Diagnostics); err != nil {
			return err
		}
	default:
		if err := printer.Print(stderr, r.Diagnostics); err != nil {
			return err
		}
	}
	_, err := io.WriteString(stderr, r.summary())
	return err
}

type unknownKind struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Count      int    `json:"count"`
}

// unknownKinds returns the kinds that had no schema, the commonest first.
func (r Report) unknownKinds() (kinds []unknownKind, objects int) {
	for _, gvk := range slices.SortedFunc(maps.Keys(r.NoSchema), func(a, b resource.Gvk) int {
		if more := r.NoSchema[b] - r.NoSchema[a]; more != 0 {
			return more
		}
		return resource.ResId{Gvk: a}.Compare(resource.ResId{Gvk: b})
	}) {
		kinds = append(kinds, unknownKind{gvk.APIVersion(), gvk.Kind, r.NoSchema[gvk]})
		objects += r.NoSchema[gvk]
	}
	return kinds, objects
}

func (r Report) summary() string {
	const maxKinds = 10
	var text strings.Builder
	fmt.Fprintf(&text, "%s checked: %s, %s", count(r.Checked, "object"),
		count(r.Diagnostics.Count(diag.Error), "error"), count(r.Diagnostics.Count(diag.Warning), "warning"))
	if r.Exempt > 0 {
		fmt.Fprintf(&text, "; %d exempt", r.Exempt)
	}
	text.WriteByte('\n')
	kinds, objects := r.unknownKinds()
	if objects > 0 {
		fmt.Fprintf(&text, "%s had no schema (see --crds, --cluster and --schemas):\n", count(objects, "object"))
	}
	for _, kind := range kinds[:min(len(kinds), maxKinds)] {
		fmt.Fprintf(&text, "%6d  %s\n", kind.Count, diag.Printable(kind.APIVersion+" "+kind.Kind))
	}
	if len(kinds) > maxKinds {
		fmt.Fprintf(&text, "        and %s\n", count(len(kinds)-maxKinds, "more kind"))
	}
	return text.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

type jsonReport struct {
	Diagnostics []*diag.Diagnostic `json:"diagnostics"`
	Summary     jsonSummary        `json:"summary"`
}

type jsonSummary struct {
	Checked       int           `json:"checked"`
	Errors        int           `json:"errors"`
	Warnings      int           `json:"warnings"`
	Exempt        int           `json:"exempt"`
	NoSchema      int           `json:"noSchema"`
	NoSchemaKinds []unknownKind `json:"noSchemaKinds,omitempty"`
}

func (r Report) asJSON() jsonReport {
	kinds, objects := r.unknownKinds()
	return jsonReport{
		Diagnostics: append([]*diag.Diagnostic{}, r.Diagnostics...), // never null
		Summary:     jsonSummary{r.Checked, r.Diagnostics.Count(diag.Error), r.Diagnostics.Count(diag.Warning), r.Exempt, objects, kinds},
	}
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// fullText is a diagnostic for a format that has one field for all of its words.
func fullText(d *diag.Diagnostic) string {
	lines := []string{d.Summary()}
	for _, note := range d.Notes {
		lines = append(lines, "note: "+note)
	}
	if d.Hint != "" {
		lines = append(lines, "hint: "+d.Hint)
	}
	return strings.Join(lines, "\n")
}
