// Package scaffold writes starting points for objects that people then edit.
package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/resource"
)

// CompositionOptions shape a starting Composition. Each may be empty.
type CompositionOptions struct {
	Kind                      string // of the composite, if the file defines several
	Name                      string // the XRD's name by default
	XRDVersion                string // the referenceable version by default
	Provider                  string // the value of the label provider
	ConnectionSecretNamespace string
}

// Composition returns, as YAML, a Composition for the XRD in file. Its pipeline
// composes one ConfigMap, to show where resources and patches go.
func Composition(file *diag.File, options CompositionOptions, log *diag.Log) ([]byte, error) {
	xrd, err := findXRD(file, options.Kind)
	if err != nil {
		return nil, err
	}
	defined := crossplane.Defines(xrd)
	if defined.Group == "" || defined.Kind == "" {
		return nil, xrd.Errorf("spec", "a group and names.kind are required")
	}
	version, err := chooseVersion(xrd, options.XRDVersion, log)
	if err != nil {
		return nil, err
	}
	options.Name = cmp.Or(options.Name, xrd.Name())
	if err := options.check(); err != nil {
		return nil, err
	}

	var text strings.Builder
	line := func(format, value string) { fmt.Fprintf(&text, format+"\n", scalar(value)) }
	text.WriteString("apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nmetadata:\n")
	line("  name: %s", options.Name)
	labelled := len(xrd.Name()) <= maxLabelLength
	if labelled || options.Provider != "" {
		text.WriteString("  labels:\n")
	}
	if labelled {
		line("    crossplane.io/xrd: %s", xrd.Name())
	}
	if options.Provider != "" {
		line("    provider: %s", options.Provider)
	}
	line("spec:\n  compositeTypeRef:\n    apiVersion: %s", defined.Group+"/"+version)
	line("    kind: %s", defined.Kind)
	scope := crossplane.ScopeOf(xrd)
	if options.ConnectionSecretNamespace != "" {
		line("  writeConnectionSecretsToNamespace: %s", options.ConnectionSecretNamespace)
		if scope != crossplane.LegacyCluster {
			log.Add(diag.Warnf(xrd.Pos(), "Crossplane writes connection secrets only where the scope is %s, and this XRD's is %s",
				crossplane.LegacyCluster, scope))
		}
	}
	text.WriteString(pipelineStart)
	if scope != crossplane.Namespaced {
		text.WriteString("          metadata:\n            namespace: default\n")
	}
	text.WriteString(pipelineEnd)
	return []byte(text.String()), nil
}

const pipelineStart = `  mode: Pipeline
  pipeline:
  - step: patch-and-transform
    functionRef:
      name: function-patch-and-transform
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      # Replace this with the resources that each composite should have.
      - name: example
        base:
          apiVersion: v1
          kind: ConfigMap
`

const pipelineEnd = `        patches:
        - type: FromCompositeFieldPath
          fromFieldPath: metadata.name
          toFieldPath: data.composite
        readinessChecks:
        - type: None
`

// scalar returns text as YAML that reads back as the same string.
func scalar(text string) string {
	if yamlio.NeedsQuotes(text) {
		return string(yamlio.AppendJSONString(nil, text))
	}
	return text
}

func findXRD(file *diag.File, kind string) (*resource.Resource, error) {
	objects, err := resource.Parse(file)
	if err != nil {
		return nil, err
	}
	var fitting []*resource.Resource
	var kinds []string
	for _, r := range objects {
		if crossplane.IsXRD(r.APIVersion(), r.Kind()) {
			defined := crossplane.Defines(r).Kind
			if kinds = append(kinds, defined); kind == "" || kind == defined {
				fitting = append(fitting, r)
			}
		}
	}
	switch whole := (diag.Pos{File: file}); {
	case len(fitting) == 1:
		return fitting[0], nil
	case len(kinds) == 0:
		return nil, diag.Errorf(whole, "the file holds no CompositeResourceDefinition")
	case len(fitting) == 0:
		return nil, diag.Errorf(whole, "no XRD in the file defines %s", kind).WithHint("it defines: %s", strings.Join(kinds, ", "))
	default:
		return nil, diag.Errorf(whole, "the file holds several XRDs").WithHint("choose one with --kind: %s", strings.Join(kinds, ", "))
	}
}

func chooseVersion(xrd *resource.Resource, wanted string, log *diag.Log) (string, error) {
	served, referenceable := crossplane.Versions(xrd, "served"), crossplane.Versions(xrd, "referenceable")
	if wanted == "" && len(referenceable) != 1 {
		return "", xrd.Errorf("spec.versions", "exactly one version must be referenceable, but %d are", len(referenceable))
	} else if wanted == "" {
		wanted = referenceable[0]
	}
	if !slices.Contains(served, wanted) {
		return "", xrd.Errorf("spec.versions", "version %q is not served", wanted).WithHint("it serves: %s", strings.Join(served, ", "))
	}
	if !slices.Contains(referenceable, wanted) {
		log.Add(diag.Warnf(xrd.Root().Locate("spec.versions").Pos(), "Crossplane will not use the Composition until version %s is referenceable", wanted))
	}
	return wanted, nil
}

const maxLabelLength, maxNameLength = 63, 253

// check refuses what the API server would.
func (o CompositionOptions) check() error {
	const dnsLabel = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	for _, rule := range []struct {
		what, value, pattern, allowed string
		limit                         int
	}{
		{"name", o.Name, dnsLabel + `(\.` + dnsLabel + `)*`, "lower-case letters, digits, hyphens and dots", maxNameLength},
		{"provider label", o.Provider, `[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?`, "letters, digits, hyphens, underscores and dots", maxLabelLength},
		{"namespace", o.ConnectionSecretNamespace, dnsLabel, "lower-case letters, digits and hyphens", maxLabelLength},
	} {
		if len(rule.value) > rule.limit || !regexp.MustCompile(`^(`+rule.pattern+`)?$`).MatchString(rule.value) {
			return diag.Errorf(diag.Pos{}, "%q is not a valid %s", rule.value, rule.what).
				WithHint("use at most %d %s, with a letter or digit at each end", rule.limit, rule.allowed)
		}
	}
	return nil
}
