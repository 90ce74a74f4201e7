package validate

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/plugins/compose/xrd"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/plugins/validate/builtin"
	"github.com/strake-dev/strake/resource"
)

// A judge gives verdicts in this process. What it keeps is keyed by its whole
// text, or comes from outside and is read once, so one request can use another's.
type judge struct {
	definitions cache[string, *definition]
	catalogues  catalogues
	cluster     func() (*cluster, error)
}

func newJudge() *judge { return &judge{cluster: sync.OnceValues(connect)} }

// A cache computes the value of each key once.
type cache[K comparable, V any] struct{ entries sync.Map }

func (c *cache[K, V]) lazy(key K, compute func() (V, error)) func() (V, error) {
	entry, found := c.entries.Load(key)
	if !found {
		entry, _ = c.entries.LoadOrStore(key, sync.OnceValues(compute))
	}
	return entry.(func() (V, error))
}

// A hearing is one request in progress.
type hearing struct {
	*judge
	*check.Request
	definitions []func() (*definition, error)
	verdicts    []verdict
}

type verdict struct {
	findings   []check.Finding
	noSchema   bool
	crossplane bool // the object matters to the check of Compositions
}

func (*judge) Prepare() {}

func (j *judge) Judge(ctx context.Context, request *check.Request) (*check.Response, error) {
	h := &hearing{judge: j, Request: request, verdicts: make([]verdict, len(request.Objects))}
	for _, text := range request.Definitions {
		h.definitions = append(h.definitions, j.definitions.lazy(text, func() (*definition, error) { return parseDefinition(text) }))
	}
	if err := h.judgeAll(ctx); err != nil {
		return nil, err
	}
	if err := h.checkCompositions(); err != nil {
		return nil, err
	}
	response := &check.Response{}
	for i, v := range h.verdicts {
		if v.noSchema {
			response.NoSchema = append(response.NoSchema, i)
		}
		for _, f := range v.findings {
			f.Object = i
			response.Findings = append(response.Findings, f)
		}
	}
	return response, nil
}

func (h *hearing) judgeAll(ctx context.Context) error {
	const clusterWorkers = 16
	// The first object of each definition pays for compiling it, while others of
	// its kind would only wait. So those go first, and compile side by side.
	var order, later []int
	seen := make([]bool, len(h.definitions)+1)
	for i, object := range h.Objects {
		if seen[object.Definition] {
			later = append(later, i)
		} else {
			order, seen[object.Definition] = append(order, i), true
		}
	}
	order = append(order, later...)
	each := func(n int) (err error) {
		if err = ctx.Err(); err == nil {
			err = h.judgeOne(ctx, h.Objects[order[n]], &h.verdicts[order[n]])
		}
		return err
	}
	if h.Cluster {
		return parallel.Workers(clusterWorkers, len(order), each)
	}
	return parallel.For(len(order), each)
}

func (h *hearing) judgeOne(ctx context.Context, item check.Object, v *verdict) error {
	object, err := decodeObject(item.JSON)
	if err != nil || object == nil {
		return err
	}
	old, err := decodeObject(item.Previous)
	if err != nil {
		return err
	}
	gvk := typeOf(object)
	v.crossplane = h.Strict && strings.HasSuffix(gvk.Group, ".crossplane.io")
	crd, problem, err := h.crdFor(ctx, item, gvk)
	if err != nil || problem != nil {
		v.findings = problem
		return err
	}
	if old == nil && h.Cluster {
		if old, v.findings, err = h.live(ctx, object); err != nil {
			return err
		}
		if old != nil && crd != nil {
			object = applied(object, old)
		}
	}
	var found []check.Finding
	switch {
	case crd != nil:
		if found = crd.judge(ctx, object, old); h.Strict {
			found = append(found, crd.deprecation(gvk)...)
		}
	case gvk.Group == crdGroup && gvk.Kind == crdKind:
		found = judgeDefinition(ctx, object, old, h.SensitiveData)
	default:
		found, v.noSchema = h.judgeOther(gvk, object, old)
	}
	v.findings = append(v.findings, found...)
	return nil
}

func typeOf(object map[string]any) resource.Gvk {
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	return resource.NewGvk(apiVersion, kind)
}

// crdFor returns nil for a kind that no CRD is known to define.
func (h *hearing) crdFor(ctx context.Context, item check.Object, gvk resource.Gvk) (*CRD, []check.Finding, error) {
	if item.Definition > 0 {
		d, err := h.definitions[item.Definition-1]()
		if err != nil {
			return nil, []check.Finding{brokenSchema("its definition", err)}, nil
		}
		return d.crds[gvk.Kind], nil, nil
	}
	if !h.Cluster || gvk.Group == crdGroup || builtin.Known(gvk.APIVersion(), gvk.Kind) {
		return nil, nil, nil
	}
	c, err := h.cluster()
	if err != nil {
		return nil, nil, err
	}
	return c.crd(ctx, gvk)
}

func (h *hearing) live(ctx context.Context, object map[string]any) (map[string]any, []check.Finding, error) {
	c, err := h.cluster()
	if err != nil {
		return nil, nil, err
	}
	return c.object(ctx, object)
}

// judgeOther asks a catalogue about a built-in kind too, since the user may have
// given one for the version of their cluster.
func (h *hearing) judgeOther(gvk resource.Gvk, object, old map[string]any) (found []check.Finding, noSchema bool) {
	isBuiltIn := builtin.Known(gvk.APIVersion(), gvk.Kind)
	if isBuiltIn && !h.Strict {
		return nil, false
	}
	if isBuiltIn {
		list := builtin.Validate(object, old)
		for _, d := range list {
			f := check.FindingOf(d)
			if strings.HasPrefix(f.Message, "unknown field") {
				f.Reason = check.UnknownField
			}
			found = append(found, f)
		}
		if list.Count(diag.Error) > 0 {
			return found, false
		}
	}
	listed, inCatalogue := h.catalogues.judge(h.Catalogues, gvk, object)
	return append(found, listed...), !inCatalogue && !isBuiltIn
}

// checkCompositions holds the Compositions of each group to the XRDs and Functions beside them.
func (h *hearing) checkCompositions() error {
	groups := map[int][]int{}
	for i, v := range h.verdicts {
		if v.crossplane {
			groups[h.Objects[i].Group] = append(groups[h.Objects[i].Group], i)
		}
	}
	for _, members := range groups {
		var items []*resource.Resource
		index := map[krm.ResourceRef]int{}
		for _, i := range members {
			r, err := parseResource(h.Objects[i].JSON)
			if err != nil {
				return err
			}
			items, index[krm.RefTo(r)] = append(items, r), i
			if xrd.IsComposition(r) || xrd.IsXRD(r.APIVersion(), r.Kind()) {
				h.verdicts[i].noSchema = false
			}
			if xrd.IsXRD(r.APIVersion(), r.Kind()) {
				_, err := xrd.CRDs(r)
				for _, d := range diag.From(err) {
					h.verdicts[i].findings = append(h.verdicts[i].findings, check.FindingOf(d))
				}
			}
		}
		for _, result := range xrd.CheckCompositions(items) {
			v := &h.verdicts[index[result.ResourceRef]]
			f := check.FindingOf(krm.Diagnose([]krm.Result{result}, nil, nil)[0])
			if !slices.ContainsFunc(v.findings, func(other check.Finding) bool { return other.Field == f.Field }) {
				v.findings = append(v.findings, f)
			}
		}
	}
	return nil
}
