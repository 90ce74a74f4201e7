package krusty

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// A ResMap is the result of a run. It is not safe for concurrent use.
type ResMap interface {
	Size() int

	// Resources returns the resources in order. An edit to one shows in the map.
	Resources() []*Resource

	// AllIds returns the resources' identities in order.
	AllIds() []resid.ResId

	// Replace puts r in the place of the one resource that has its identity, and returns that place.
	Replace(r *Resource) (int, error)

	// AsYaml returns the resources as kustomize prints them.
	AsYaml() ([]byte, error)

	// Warnings returns what the command line would have shown on standard error.
	Warnings() diag.List
}

type resMap struct {
	resources []*Resource
	warnings  diag.List

	// Tools call Replace for each resource, so it must not scan. A caller can
	// rename a resource at any time, and so byKey is checked before it is believed.
	places map[*Resource]int
	byKey  map[resid.ResId]int
}

func newResMap(result *api.Result) *resMap {
	m := &resMap{warnings: result.Diagnostics}
	for _, built := range result.Resources.All() {
		r := &Resource{}
		r.reset(built)
		m.resources = append(m.resources, r)
	}
	m.index()
	return m
}

func (m *resMap) index() {
	m.places, m.byKey = make(map[*Resource]int, m.Size()), make(map[resid.ResId]int, m.Size())
	for i, r := range m.resources {
		m.places[r], m.byKey[r.key()] = i, i
	}
}

func (m *resMap) Size() int              { return len(m.resources) }
func (m *resMap) Resources() []*Resource { return slices.Clone(m.resources) }
func (m *resMap) Warnings() diag.List    { return m.warnings }

func (m *resMap) AllIds() []resid.ResId {
	ids := make([]resid.ResId, len(m.resources))
	for i, r := range m.resources {
		ids[i] = r.CurId()
	}
	return ids
}

func (m *resMap) Replace(r *Resource) (int, error) {
	key := r.key()
	own, isMember := m.places[r]
	place, taken := m.holder(key)
	if !isMember && !taken {
		m.index()
		place, taken = m.holder(key)
	}
	switch {
	case isMember && taken && place != own:
		return -1, fmt.Errorf("two resources are now %s", r.CurId())
	case isMember:
		place = own
	case !taken:
		return -1, fmt.Errorf("there is no %s to replace", r.CurId())
	}
	delete(m.places, m.resources[place])
	m.resources[place], m.places[r], m.byKey[key] = r, place, place
	return place, nil
}

func (m *resMap) holder(key resid.ResId) (place int, found bool) {
	place, found = m.byKey[key]
	return place, found && m.resources[place].key() == key
}

func (m *resMap) AsYaml() (_ []byte, err error) {
	resources := make([]*resource.Resource, len(m.resources))
	for i, r := range m.resources {
		if resources[i], err = r.current(); err != nil {
			return nil, err
		}
	}
	var all resmap.ResMap
	all.Reset(resources)
	return all.EncodeAsYAML()
}
