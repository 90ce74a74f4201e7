// Package plan reads a Provider configuration, and carries it out against a
// provider. The host and the SDK share it, so one configuration means the same
// over gRPC and inside a provider that runs as a KRM function.
package plan

import (
	"cmp"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/plugins/provider/wire"
	"github.com/strake-dev/strake/resource"
)

const defaultTimeout = time.Minute

// A Plan is a checked configuration.
type Plan struct {
	Name    string
	Command []string
	Env     map[string]string
	Timeout time.Duration // for the start, and for each call

	list     *krm.List
	settings *resource.Node
	reads    []*step // and lists
	changes  []*step
	secrets  secrets
}

// A step is one entry of read, list or manage.
type step struct {
	entry
	verb    verb
	field   string // such as spec.read[0]
	scope   wire.Scope
	matcher labels.Selector
	absent  bool

	answers  []*resource.Resource
	findings diag.List
}

type verb string

const (
	read   verb = "read"
	list   verb = "list"
	manage verb = "manage"
)

type document struct {
	APIVersion string         `json:"apiVersion"`
	Kind       string         `json:"kind"`
	Metadata   *resource.Node `json:"metadata"`
	Spec       spec           `json:"spec"`
}

type spec struct {
	Provider string            `json:"provider"`
	Command  []string          `json:"command"`
	Env      map[string]string `json:"env"`
	Timeout  string            `json:"timeout"`
	Config   *resource.Node    `json:"config"`
	Read     []entry           `json:"read"`
	List     []entry           `json:"list"`
	Manage   []entry           `json:"manage"`
}

type entry struct {
	Type          string              `json:"type"`
	Object        *resource.Node      `json:"object"`
	Scope         string              `json:"scope"`
	LabelSelector *wire.LabelSelector `json:"labelSelector"`
	State         string              `json:"state"`
	As            string              `json:"as"`
	Emit          bool                `json:"emit"`
}

// Load returns the plan of a list's configuration.
func Load(l *krm.List) (*Plan, error) {
	if l.Config == nil {
		return nil, diag.Errorf(diag.Pos{}, "the ResourceList has no functionConfig")
	}
	var doc document
	if err := (kustomization.Decoder{ScalarsAsStrings: true}).Decode(l.Config.Root(), &doc); err != nil {
		return nil, l.Config.Explain(diag.Amend(err, func(d *diag.Diagnostic) { pointAtKey(d, l.Config.Root()) }))
	}
	s := doc.Spec
	p := &Plan{Name: cmp.Or(s.Provider, l.Config.Name()), Command: s.Command, Env: s.Env, Timeout: defaultTimeout, list: l}
	if s.Timeout != "" {
		var err error
		if p.Timeout, err = time.ParseDuration(s.Timeout); err != nil || p.Timeout <= 0 {
			return nil, p.Errorf("spec.timeout", "expected a time such as 30s or 5m, found %q", s.Timeout)
		}
	}
	if p.settings = orEmpty(s.Config); !p.settings.IsMap() {
		return nil, p.Errorf(configField, "expected a map, found %s", p.settings.Kind)
	}

	var problems diag.List
	steps := func(v verb, entries []entry) []*step {
		steps := make([]*step, len(entries))
		for i, e := range entries {
			steps[i] = &step{entry: e, verb: v, field: fmt.Sprintf("spec.%s[%d]", v, i)}
			if problem := p.check(steps[i]); problem != nil {
				problems = append(problems, problem)
			}
			p.secrets.addObject(e.Object)
		}
		return steps
	}
	p.reads, p.changes = append(steps(read, s.Read), steps(list, s.List)...), steps(manage, s.Manage)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	p.secrets.addSettings(p.settings, false)
	for name, value := range s.Env {
		p.secrets.addSettings(tree.NewString(value, diag.Pos{}), namesCredential(name))
	}
	return p, nil
}

// pointAtKey extends the path of an error about a map's key to that key, since
// only the path travels back to the build.
func pointAtKey(d *diag.Diagnostic, root *resource.Node) {
	parent := root.Locate(d.Field).Node
	for _, field := range parent.Pairs() {
		if field.Pos == d.Pos && d.Message == fmt.Sprintf("unknown field %q", field.Key) {
			d.Field = tree.JoinPath(d.Field, tree.PathKey(field.Key))
		}
	}
}

func orEmpty(n *resource.Node) *resource.Node {
	if n == nil {
		return tree.NewMap(diag.Pos{})
	}
	return n
}

// check completes a step from its entry, and returns the first thing wrong with that.
func (p *Plan) check(s *step) *diag.Diagnostic {
	switch {
	case s.Type == "":
		return p.Errorf(s.field, "this entry has no type")
	case s.Object == nil && s.verb != list:
		return p.Errorf(s.field, "this entry has no object")
	case s.Object != nil && !s.Object.IsMap():
		return p.Errorf(s.field+".object", "expected a map, found %s", s.Object.Kind)
	case s.LabelSelector != nil && s.verb != list:
		return p.Errorf(s.field+".labelSelector", "only an entry of list takes a selector")
	case s.As != "" && s.verb == list:
		return p.Errorf(s.field+".as", "the objects of a list cannot share one name")
	case s.State != "" && s.verb != manage:
		return p.Errorf(s.field+".state", "only an entry of manage has a state")
	case s.State != "" && s.State != "present" && s.State != "absent":
		return p.Errorf(s.field+".state", "expected present or absent, found %q", s.State)
	}
	s.Object, s.absent = orEmpty(s.Object), s.State == "absent"

	switch {
	case s.Scope == "Cluster":
		s.scope = wire.ClusterScope
	case s.Scope == "Namespace", s.Scope == "" && s.Object.At("metadata", "namespace").Text() != "":
		s.scope = wire.NamespaceScope
	case s.Scope != "":
		return p.Errorf(s.field+".scope", "expected Namespace or Cluster, found %q", s.Scope)
	}

	var err error
	if s.matcher, err = s.LabelSelector.Compile(); err != nil {
		return p.Errorf(s.field+".labelSelector", "%v", err)
	}
	return nil
}

// Errorf returns an error about a field of the configuration.
func (p *Plan) Errorf(field, format string, args ...any) *diag.Diagnostic {
	return p.list.Config.Errorf(field, format, args...)
}
