package check

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/version"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// A plan is one batch of a run.
type plan struct {
	*Run
	jobs []job
	used map[*tree.Node]*usedDefinition // by spec, which the overlays of one base share
}

// A job is one object for the judge.
type job struct {
	object, previous *resource.Resource
	definition       *usedDefinition // nil if there is none here
	target           *targetView
}

type usedDefinition struct {
	*resource.Resource
	number   int
	versions []string
}

// A targetView is what the jobs of one target have in common.
type targetView struct {
	name     string // empty if a finding's position says enough
	group    int
	own      definitions
	previous previousObjects
	mutators func() []mutator
}

func (r *Run) plan(targets []Target) *plan {
	p := &plan{Run: r, used: map[*tree.Node]*usedDefinition{}}
	for i, t := range targets {
		view := &targetView{
			own:      findDefinitions(t.CRDs, t.Resources),
			previous: indexPrevious(t.Previous),
			mutators: sync.OnceValue(func() []mutator { return findMutators(t.Resources) }),
		}
		if !t.Loose {
			view.group = i + 1
		}
		if !t.Loose && r.lenders > 1 {
			view.name = t.Name
		}
		for _, object := range t.Resources {
			p.consider(object, view)
		}
	}
	return p
}

func (p *plan) consider(r *resource.Resource, target *targetView) {
	strict, kind := p.options.Mode == Strict, groupKindOf(r.ID())
	definition := cmp.Or(target.own[kind], p.given[kind], p.shared.agreed[kind])
	if definition == nil && !strict {
		hasOtherSource := p.options.Cluster || len(p.options.Catalogues) > 0
		if !hasOtherSource && !p.options.RequireSchemas || isBuiltIn(r) {
			return
		}
	}
	if r.Annotation(ExemptAnnotation) == string(Ignore) || r.IsLocalConfig() {
		p.report.Exempt++
		return
	}
	if d := checkType(r); d != nil {
		p.add(r, d)
		return
	}
	if disagreement := p.shared.disagreement(kind, r); definition == nil && disagreement != nil {
		p.add(r, disagreement)
	}
	p.jobs = append(p.jobs, job{
		object:     r,
		previous:   cmp.Or(target.previous.find(r, definition), p.previous.find(r, definition)),
		definition: p.use(definition, r.Gvk().Version),
		target:     target,
	})
}

// isBuiltIn goes by the group where it can, since a CRD's group must have a dot.
func isBuiltIn(r *resource.Resource) bool {
	return !strings.Contains(r.Gvk().Group, ".") || r.Gvk().Group == crdGroup || (*schema.Set)(nil).Lookup(r.APIVersion(), r.Kind()) != nil
}

func checkType(r *resource.Resource) *diag.Diagnostic {
	if !r.Root().IsMap() {
		return r.Root().Expected("a Kubernetes object")
	}
	for _, field := range []string{"kind", "apiVersion"} {
		if value := r.Root().Get(field); value.Text() == "" || value.Kind != tree.String {
			d := r.Errorf(field, "every object needs a string here")
			if r.Kind() == "" {
				d.Resource = ""
			}
			return d
		}
	}
	return nil
}

func (p *plan) use(definition *resource.Resource, version string) *usedDefinition {
	if definition == nil {
		return nil
	}
	spec := definition.Root().Get("spec")
	used := p.used[spec]
	if used == nil {
		used = &usedDefinition{Resource: definition, number: len(p.used) + 1}
		p.used[spec] = used
	}
	if !slices.Contains(used.versions, version) {
		used.versions = append(used.versions, version)
	}
	return used
}

// request encodes the jobs. An object that JSON cannot hold is reported here, and left out.
func (p *plan) request() *Request {
	const batchSize = 256
	request := &Request{
		Header: Header{
			Version: version.Strake, Strict: p.options.Mode == Strict,
			Catalogues: p.options.Catalogues, Cluster: p.options.Cluster, SensitiveData: p.options.SensitiveData,
		},
		Definitions: make([]string, len(p.used)),
		Objects:     make([]Object, len(p.jobs)),
	}
	var reporting sync.Mutex
	encode := func(r *resource.Resource, root *tree.Node) string {
		text, err := yamlio.AppendJSON(make([]byte, 0, 512), root)
		if err != nil {
			reporting.Lock()
			defer reporting.Unlock()
			p.add(r, diag.From(r.Explain(err))[0])
		}
		return string(text)
	}
	for _, used := range p.used {
		request.Definitions[used.number-1] = encode(used.Resource, slim(used.Resource, used.versions))
	}
	_ = parallel.Batches(len(p.jobs), batchSize, func(i int) error { // nothing fails
		j := p.jobs[i]
		object := Object{JSON: encode(j.object, j.object.Root()), Group: j.target.group}
		if j.previous != nil {
			object.Previous = encode(j.previous, j.previous.Root())
		}
		if j.definition != nil {
			object.Definition = j.definition.number
		}
		request.Objects[i] = object
		return nil
	})
	return request
}

// previousObjects finds an object whatever its version, as the server does.
type previousObjects map[resource.ResId]*resource.Resource

func indexPrevious(resources []*resource.Resource) previousObjects {
	if len(resources) == 0 {
		return nil
	}
	index := make(previousObjects, 2*len(resources))
	for _, r := range resources {
		if r.Name() != "" && !r.IsLocalConfig() {
			index[storedAs(r, r.ID().EffectiveNamespace())], index[storedAs(r, resource.NoNamespace)] = r, r
		}
	}
	return index
}

func (index previousObjects) find(r, definition *resource.Resource) *resource.Resource {
	if index == nil {
		return nil
	}
	if r.ClusterScoped() || definition != nil && isClusterScoped(definition, r.Kind()) {
		return index[storedAs(r, resource.NoNamespace)]
	}
	return index[storedAs(r, r.ID().EffectiveNamespace())]
}

func storedAs(r *resource.Resource, namespace string) resource.ResId {
	id := r.ID()
	id.Version, id.Namespace = "", namespace
	return id
}
