package build

import (
	"cmp"
	"context"
	"path"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// A scope is all that a layer's result depends on beyond its own files. It is
// nearly always the zero value, so that one result serves every overlay.
type scope struct {
	openAPI       *Layer // the first so far to have named a schema, which holds from then on
	helmNamespace string

	origins, transformations bool            // what the target's buildMetadata needs kept
	origin                   resource.Origin // of the layer's folder, if origins is set
}

// entering returns the scope inside an entry.
func (sc scope) entering(e Entry) scope {
	switch {
	case !sc.origins:
	case e.Repo != nil:
		sc.origin = resource.Origin{Repo: e.Repo.URL, Ref: e.Repo.Ref, Path: e.Repo.Path}
	default:
		sc.origin.Path = path.Join(sc.origin.Path, e.Name)
	}
	return sc
}

// A builtBase is a layer's result, which never changes once it is made.
type builtBase struct {
	once      sync.Once
	resources *resmap.ResMap
	inherited
	warnings diag.List
	err      error
}

// base returns the result of a layer that is included as a base.
func (s *Session) base(ctx context.Context, e Entry, sc scope) (*builtBase, error) {
	l := e.Layer
	if l.Err != nil {
		return nil, diag.At(e.At.Pos(), l.Err)
	}
	if l.Spec.IsComponent() {
		return nil, diag.Errorf(e.At.Pos(), "%s is a %s", e.Name, kustomization.ComponentKind).WithHint("list it under `components:`")
	}
	if !l.usesHelm {
		sc.helmNamespace = ""
	}

	l.mu.Lock()
	if l.built == nil {
		l.built = map[scope]*builtBase{}
	}
	b := cmp.Or(l.built[sc], &builtBase{})
	l.built[sc] = b
	l.mu.Unlock()

	b.once.Do(func() {
		defer parallel.Recover(&b.err)
		a := s.newAccumulator(sc)
		b.err = a.evaluate(ctx, l, sc)
		b.resources, b.inherited, b.warnings = a.resources.Clone(), a.inherited, a.log.List()
	})
	return b, b.err
}

func (s *Session) newAccumulator(sc scope) *accumulator {
	return &accumulator{Session: s, resources: &resmap.ResMap{}, log: &diag.Log{}, openAPI: sc.openAPI}
}

// Retain announces the targets that will be built, so that a base is kept exactly until its last user is done.
func (s *Session) Retain(targets []*Target) {
	for _, t := range targets {
		t.addUsers(1)
	}
}

func (t *Target) addUsers(n int) {
	for _, l := range t.Layers {
		l.mu.Lock()
		if l.users = max(0, l.users+n); l.users == 0 {
			l.built = nil
		}
		l.mu.Unlock()
	}
}
