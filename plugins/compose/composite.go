package compose

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/uuid"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/resource"
)

// maxDepth is how deeply composites may nest. It ends a Composition that composes itself.
const maxDepth = 10

// A composite is a composite resource as its functions observe it.
type composite struct {
	*resource.Resource
	lineage     *lineage
	xrd         *resource.Resource // nil if it is not in the build
	inventedUID bool
}

// label returns the value that ties all that comes of a composite to it.
func (x *composite) label() string { return cmp.Or(x.Labels().Get(compositeLabel).Text(), x.Name()) }

// expand returns what an object becomes: itself, unless it is a composite.
func (c *composer) expand(ctx context.Context, l *lineage) ([]product, error) {
	kind := crossplane.GroupKindOf(l.object.Gvk())
	composable := len(c.catalog.compositionOf[kind]) > 0
	if composable || l.parent != nil {
		if err := c.check(ctx, l); err != nil {
			return nil, err
		}
	}
	switch {
	case composable && l.depth >= maxDepth:
		return nil, l.errorf("", "composites nest more than %d deep", maxDepth).WithHint("look for a Composition that composes its own kind")
	case composable:
		return c.compose(ctx, l)
	case c.catalog.claims[kind]:
		c.log.Add(withSeverity(diag.Warning, l.errorf("", "a claim is not expanded").WithHint("write the composite that it stands for")))
	case c.catalog.xrdOf(l.object.Gvk()) != nil:
		c.log.Add(withSeverity(diag.Warning, l.errorf("", "the build has no Composition for this kind, so it is not expanded")))
	}
	return []product{{l.object, l}}, nil
}

func (c *composer) compose(ctx context.Context, l *lineage) ([]product, error) {
	x, err := c.admit(l)
	if err != nil {
		return nil, err
	}
	composition, err := c.selectComposition(x)
	if err != nil {
		return nil, err
	}
	x.Resource = x.WithString(composition.Name(), x.Pos(), x.machinery("compositionRef", "name")...)
	observed, err := c.observed.of(x)
	if err != nil {
		return nil, err
	}
	state := &fnv1.State{Composite: &fnv1.Resource{Resource: toStruct(x.Root())}, Resources: map[string]*fnv1.Resource{}}
	for key, r := range observed {
		state.Resources[key] = c.catalog.encodeStored(r)
	}
	done, err := c.runPipeline(x, composition, state)
	if err != nil {
		return nil, err
	}
	products, err := c.expandDesired(ctx, x, done.desired.GetResources(), observed)
	if err != nil || !c.KeepComposites {
		return products, err
	}
	kept, err := c.withStatus(l, done)
	return append([]product{{kept, l}}, products...), err
}

func (c *composer) expandDesired(ctx context.Context, x *composite, desired map[string]*fnv1.Resource,
	observed map[string]*resource.Resource,
) ([]product, error) {
	keys := slices.Sorted(maps.Keys(desired))
	children, workers := make([]*lineage, len(keys)), 1
	for i, key := range keys {
		child, err := c.composed(x, key, desired[key], observed[key])
		if err != nil {
			return nil, err
		}
		// Deeper levels run in turn, so that a cycle reaches maxDepth before it fans out.
		if children[i] = child; x.lineage.depth == 0 && len(c.catalog.compositionOf[crossplane.GroupKindOf(child.object.Gvk())]) > 0 {
			workers = min(workers+1, inFlight)
		}
	}
	expanded := make([][]product, len(keys))
	err := parallel.Workers(workers, len(keys), func(i int) (err error) {
		expanded[i], err = c.expand(ctx, children[i])
		return err
	})
	return slices.Concat(expanded...), err
}

// admit does to a composite what the API server and Crossplane do before any function sees it.
func (c *composer) admit(l *lineage) (*composite, error) {
	x := &composite{Resource: c.catalog.asStored(l.object), lineage: l, xrd: c.catalog.xrdOf(l.object.Gvk())}
	if err := c.applyDefaults(x); err != nil {
		return nil, err
	}
	if l.observed != nil {
		for _, keys := range [][]string{{"status"}, {"metadata", "uid"}} {
			if value := l.observed.Root().At(keys...); value != nil {
				x.Resource = x.WithRoot(x.Root().WithAt(value, keys...))
			}
		}
	}
	if x.inventedUID = x.Root().At("metadata", "uid").Text() == ""; x.inventedUID {
		x.Resource = x.WithString(inventUID(x.ID()), x.Pos(), "metadata", "uid")
	}
	x.Resource = x.WithString(x.label(), x.Pos(), "metadata", "labels", compositeLabel)
	return x, nil
}

// applyDefaults leaves x with its defaults, and in the version that Compositions refer to.
func (c *composer) applyDefaults(x *composite) error {
	d := c.catalog.definitionOf(x.Gvk())
	if d == nil {
		return nil
	}
	schema, err := d.compiled()
	if err != nil {
		return err
	}
	versions := []string{x.Gvk().Version}
	// A version that only a webhook can convert stays as it is, and then fits no Composition.
	if x.xrd != nil && x.xrd.Root().At("spec", "conversion", "strategy").Text() != "Webhook" {
		versions = slices.Compact(append(versions, crossplane.Versions(x.xrd, "referenceable")...))
	}
	object := x.Unstructured()
	for _, version := range versions {
		object["apiVersion"] = x.Gvk().Group + "/" + version
		if err := schema.validator.Default(object); err != nil {
			return x.lineage.adopt(diag.From(err)[0])
		}
	}
	root, err := yamlio.FromValue(object, x.Pos())
	if err != nil {
		return x.lineage.adopt(diag.From(err)[0])
	}
	x.Resource = x.WithRoot(root)
	return nil
}

// inventUID gives the UID that `crossplane render` does, so that generated names agree with it.
func inventUID(id resource.ResId) string {
	identity := fmt.Sprintf("%s/%s, Kind=%s\x00%s\x00%s", id.Group, id.Version, id.Kind, id.Namespace, id.Name)
	return uuid.NewSHA1(uuid.Nil, []byte(identity)).String()
}
