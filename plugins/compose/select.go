package compose

import (
	"maps"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/resource"
)

// machinery returns the keys of one of the fields that Crossplane adds to a composite.
func (x *composite) machinery(keys ...string) []string {
	legacy := x.Root().At("spec", "crossplane") == nil &&
		(x.Root().At("spec", "compositionRef") != nil || x.Root().At("spec", "compositionSelector") != nil)
	if x.xrd != nil {
		legacy = crossplane.ScopeOf(x.xrd) == crossplane.LegacyCluster
	}
	if legacy {
		return append([]string{"spec"}, keys...)
	}
	return append([]string{"spec", "crossplane"}, keys...)
}

// selectComposition takes the first that applies of: the XRD's enforced Composition, the
// composite's reference, its selector, the XRD's default, and the only one for its type.
func (c *composer) selectComposition(x *composite) (*resource.Resource, error) {
	var xrdSpec *tree.Node
	if x.xrd != nil {
		xrdSpec = x.xrd.Root().Get("spec")
	}
	reference, selector := x.machinery("compositionRef", "name"), x.machinery("compositionSelector")
	for _, keys := range [][]string{x.machinery("compositionRevisionRef"), x.machinery("compositionRevisionSelector")} {
		if !x.Root().At(keys...).IsNull() {
			c.log.Add(withSeverity(diag.Warning,
				x.lineage.errorf(strings.Join(keys, "."), "a build has no revisions, so the Composition is used as it is now")))
		}
	}
	enforced, byDefault := xrdSpec.At("enforcedCompositionRef", "name").Text(), xrdSpec.At("defaultCompositionRef", "name").Text()
	switch referenced := x.Root().At(reference...).Text(); {
	case enforced != "":
		return c.named(x, enforced, &lineage{object: x.xrd}, "spec.enforcedCompositionRef.name")
	case referenced != "":
		return c.named(x, referenced, x.lineage, strings.Join(reference, "."))
	case !x.Root().At(selector...).IsNull():
		return c.matching(x, strings.Join(selector, "."), x.Root().At(selector...).Get("matchLabels").StringMap())
	case byDefault != "":
		return c.named(x, byDefault, &lineage{object: x.xrd}, "spec.defaultCompositionRef.name")
	}
	return c.matching(x, "", nil)
}

// named returns the Composition that a field of referrer names.
func (c *composer) named(x *composite, name string, referrer *lineage, field string) (*resource.Resource, error) {
	composition := c.catalog.compositions[name]
	if composition == nil {
		return nil, referrer.errorf(field, "the build has no Composition named %q", name).
			Suggesting(name, slices.Sorted(maps.Keys(c.catalog.compositions)))
	}
	if other := crossplane.CompositeType(composition); other != x.Gvk() {
		return nil, referrer.errorf(field, "%s is for %s, not %s", composition, typeName(other), typeName(x.Gvk()))
	}
	return composition, nil
}

func (c *composer) matching(x *composite, field string, labels map[string]string) (*resource.Resource, error) {
	var names []string
	for _, composition := range c.catalog.compositionOf[crossplane.GroupKindOf(x.Gvk())] {
		if crossplane.CompositeType(composition) == x.Gvk() && hasLabels(composition, labels) {
			names = append(names, composition.Name())
		}
	}
	switch {
	case len(names) == 1:
		return c.catalog.compositions[names[0]], nil
	case len(names) > 1:
		slices.Sort(names)
		return nil, x.lineage.errorf(field, "several Compositions fit, and Crossplane would pick one at random: %s", strings.Join(names, ", ")).
			WithHint("choose one with %s", strings.Join(x.machinery("compositionRef", "name"), "."))
	case len(labels) > 0:
		return nil, x.lineage.errorf(field, "no Composition for %s has these labels", typeName(x.Gvk()))
	}
	return nil, x.lineage.errorf("apiVersion", "the build has no Composition for %s", typeName(x.Gvk()))
}

func typeName(gvk resource.Gvk) string { return gvk.APIVersion() + " " + gvk.Kind }
