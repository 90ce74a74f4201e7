package xrd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resource"
)

// CheckCompositions returns the mistakes in the Compositions among items.
//
// XRDs and Functions are often kept apart from the Compositions that use them.
// So a reference is an error only if the items prove it wrong, and a warning if
// it misses while they hold its neighbours: XRDs of its group, or any Function.
func CheckCompositions(items []*resource.Resource) []krm.Result {
	known := neighbours{xrds: map[crossplane.GroupKind]*resource.Resource{}, kinds: map[string][]string{}, functions: map[string]bool{}}
	var compositions []*resource.Resource
	for _, r := range items {
		switch {
		case crossplane.IsComposition(r):
			compositions = append(compositions, r)
		case crossplane.IsFunction(r):
			known.functions[r.Name()] = true
			known.functionNames = append(known.functionNames, r.Name())
		case IsXRD(r.APIVersion(), r.Kind()):
			defined := crossplane.Defines(r)
			known.xrds[defined] = r
			known.kinds[defined.Group] = append(known.kinds[defined.Group], defined.Kind)
		}
	}
	var results []krm.Result
	for _, composition := range compositions {
		for _, d := range slices.Concat(CheckPipeline(composition), known.checkType(composition), known.checkFunctions(composition)) {
			results = append(results, krm.NewResult(composition, d))
		}
	}
	return results
}

// UsesPipeline reports whether a Composition runs functions. In Crossplane 1 it
// could list resources and patches instead.
func UsesPipeline(composition *resource.Resource) bool {
	spec := composition.Root().Get("spec")
	mode := spec.Get("mode").Text()
	return mode != "Resources" && (mode != "" || spec.Get("resources").IsNull())
}

// CheckPipeline returns the mistakes that a Composition shows by itself.
func CheckPipeline(composition *resource.Resource) diag.List {
	spec := composition.Root().Get("spec")
	steps := spec.Get("pipeline")
	switch mode := spec.Get("mode").Text(); {
	case mode != "" && mode != "Pipeline" && mode != "Resources":
		return diag.List{composition.Errorf("spec.mode", "unknown mode %q", mode).WithHint("use Pipeline")}
	case !UsesPipeline(composition) && !steps.IsEmpty():
		return diag.List{composition.Errorf("spec.mode", "the pipeline is ignored unless the mode is Pipeline")}
	case !UsesPipeline(composition):
		return diag.List{warning(composition.Errorf("spec.mode", "Crossplane 2 has no Resources mode").
			WithHint("move the resources into a pipeline step that runs function-patch-and-transform"))}
	case len(steps.Entries()) == 0:
		return diag.List{composition.Errorf("spec.pipeline", "a pipeline needs a list of at least one step")}
	}
	found := checkNames(composition, "spec.pipeline", steps, "step")
	for i, step := range steps.Entries() {
		path := fmt.Sprintf("spec.pipeline[%d]", i)
		if step.At("functionRef", "name").Text() == "" {
			found = append(found, composition.Errorf(path+".functionRef.name", "this field is required"))
		}
		found = slices.Concat(found,
			checkNames(composition, path+".credentials", step.Get("credentials"), "name"),
			checkNames(composition, path+".requirements.requiredResources", step.At("requirements", "requiredResources"), "requirementName"))
	}
	return found
}

// checkNames wants each entry of a list to have a name of its own under key.
func checkNames(composition *resource.Resource, path string, list *resource.Node, key string) diag.List {
	var found diag.List
	first := map[string]int{}
	for i, entry := range list.Entries() {
		name, field := entry.Get(key).Text(), fmt.Sprintf("%s[%d].%s", path, i, key)
		if earlier, repeated := first[name]; name == "" {
			found = append(found, composition.Errorf(field, "this field is required"))
		} else if repeated {
			found = append(found, composition.Errorf(field, "%q is already the name of %s[%d]", name, path, earlier))
		} else {
			first[name] = i
		}
	}
	return found
}

// neighbours are the objects that Compositions refer to.
type neighbours struct {
	xrds          map[crossplane.GroupKind]*resource.Resource
	kinds         map[string][]string // by group
	functions     map[string]bool
	functionNames []string
}

func (n neighbours) checkType(composition *resource.Resource) diag.List {
	const apiVersionField, kindField = "spec.compositeTypeRef.apiVersion", "spec.compositeTypeRef.kind"
	wanted := crossplane.CompositeType(composition)
	xrd := n.xrds[crossplane.GroupKindOf(wanted)]
	switch {
	case wanted.Kind == "" || wanted.Version == "":
		return diag.List{composition.Errorf("spec.compositeTypeRef", "an apiVersion and a kind are required")}
	case xrd == nil && len(n.kinds[wanted.Group]) > 0:
		return diag.List{warning(composition.Errorf(kindField, "no XRD here defines %s in %s", wanted.Kind, wanted.Group).
			Suggesting(wanted.Kind, n.kinds[wanted.Group]))}
	case xrd == nil:
		return nil
	}
	if served := crossplane.Versions(xrd, "served"); !slices.Contains(served, wanted.Version) {
		return diag.List{composition.Errorf(apiVersionField, "%s does not serve version %s", xrd, wanted.Version).
			WithHint("it serves: %s", strings.Join(served, ", "))}
	}
	if referenceable := crossplane.Versions(xrd, "referenceable"); len(referenceable) == 1 && referenceable[0] != wanted.Version {
		return diag.List{warning(composition.Errorf(apiVersionField, "Crossplane will not use this Composition until version %s of %s is referenceable",
			wanted.Version, xrd).WithHint("use %s/%s", wanted.Group, referenceable[0]))}
	}
	return nil
}

func (n neighbours) checkFunctions(composition *resource.Resource) diag.List {
	var found diag.List
	for i, step := range composition.Root().At("spec", "pipeline").Entries() {
		if name := step.At("functionRef", "name").Text(); name != "" && len(n.functions) > 0 && !n.functions[name] {
			d := composition.Errorf(fmt.Sprintf("spec.pipeline[%d].functionRef.name", i), "no Function here is named %q", name)
			found = append(found, warning(d.Suggesting(name, n.functionNames)))
		}
	}
	return found
}

func warning(d *diag.Diagnostic) *diag.Diagnostic {
	d.Severity = diag.Warning
	return d
}
