package compose

import (
	"maps"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/compose/xrd"
	"github.com/strake-dev/strake/resource"
)

// machinery returns the keys of one of the fields that Crossplane adds to a composite.
func (x *composite) machinery(keys ...string) []string {
	legacy := x.Root().At("spec", "crossplane") == nil &&
		(x.Root().At("spec", "compositionRef") != nil || x.Root().At("spec", "compositionSelector") != nil)
	if x.xrd != nil {
		legacy = xrd.ScopeOf(x.xrd) == xrd.LegacyCluster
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
	switch {
	case !xrdSpec.Get("enforcedCompositionRef").IsNull():
		return c.named(x, &lineage{object: x.xrd}, x.xrd, "spec", "enforcedCompositionRef", "name")
	case !x.Root().At(reference...).IsNull():
		return c.named(x, x.lineage, x.Resource, reference...)
	case !x.Root().At(selector...).IsNull():
		return c.matching(x, strings.Join(selector, "."), x.Root().At(selector...).Get("matchLabels").StringMap())
	case !xrdSpec.Get("defaultCompositionRef").IsNull():
		return c.named(x, &lineage{object: x.xrd}, x.xrd, "spec", "defaultCompositionRef", "name")
	}
	return c.matching(x, "", nil)
}

// named returns the Composition whose name stands at keys in referrer.
func (c *composer) named(x *composite, blame *lineage, referrer *resource.Resource, keys ...string) (*resource.Resource, error) {
	name, field := referrer.Root().At(keys...).Text(), strings.Join(keys, ".")
	composition := c.catalog.compositions[name]
	if composition == nil {
		return nil, blame.errorf(field, "the build has no Composition named %q", name).
			Suggesting(name, slices.Sorted(maps.Keys(c.catalog.compositions)))
	}
	if other := xrd.CompositeType(composition); other != x.Gvk() {
		return nil, blame.errorf(field, "%s is for %s, not %s", composition, typeName(other), typeName(x.Gvk()))
	}
	return composition, nil
}

func (c *composer) matching(x *composite, field string, labels map[string]string) (*resource.Resource, error) {
	var names []string
	for _, composition := range c.catalog.compositionOf[xrd.GroupKindOf(x.Gvk())] {
		if xrd.CompositeType(composition) == x.Gvk() && hasLabels(composition, labels) {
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
