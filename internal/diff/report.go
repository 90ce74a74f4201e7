package diff

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resource"
)

// A Report is all that differs in some targets.
type Report struct {
	Targets     []Target // only those that differ, or failed
	Changes     []Change
	Diagnostics diag.List // of the builds
}

// A Target is what happened to one target as a whole.
type Target struct {
	Name   string `json:"name"`
	Action Action `json:"action"`
}

// A Change is fields that differ in the same way in some objects, all made from the same one of a base.
type Change struct {
	Action  Action
	Objects []Object
	Fields  []Field
}

// An Object is one object of one target.
type Object struct {
	Target string
	ID     resource.ResId
}

// A Collector makes a [Report]. It holds each shared value once, and not the builds.
type Collector struct {
	report  Report
	objects []Object
	fields  []*sharedField
	byKey   map[fieldKey]*sharedField
	added   map[addedKey][]addedObject
}

type fieldKey struct {
	origin   identity
	path     string
	action   Action
	old, new [sha256.Size]byte
}

type sharedField struct {
	field
	action  Action // of the objects
	objects []int
}

// Add records a target. One that is only Changed, and has no differences, is left out.
func (c *Collector) Add(target Target, differences []Difference, diagnostics diag.List) {
	c.report.Diagnostics = append(c.report.Diagnostics, diagnostics...)
	if target.Action != Changed || len(differences) > 0 {
		c.report.Targets = append(c.report.Targets, target)
	}
	if c.byKey == nil {
		c.byKey, c.added = map[fieldKey]*sharedField{}, map[addedKey][]addedObject{}
	}
	for _, d := range differences {
		if d.added != nil {
			key := addedKey{d.origin, d.added.definedAt}
			c.added[key] = append(c.added[key], addedObject{d.added, len(c.objects)})
		}
		c.share(d, len(c.objects))
		c.objects = append(c.objects, Object{target.Name, d.id})
	}
}

// share joins each field of an object to those like it.
func (c *Collector) share(d Difference, object int) {
	for _, f := range d.fields {
		key := fieldKey{d.origin, f.exact.Path, f.exact.Action, sha256.Sum256(asJSON(f.general.Old)), sha256.Sum256(asJSON(f.general.New))}
		shared := c.byKey[key]
		if shared == nil {
			shared = &sharedField{field: f, action: d.action}
			c.byKey[key], c.fields = shared, append(c.fields, shared)
		} else if !tree.Equal(shared.exact.Old, f.exact.Old) || !tree.Equal(shared.exact.New, f.exact.New) {
			shared.exact = shared.general
		}
		shared.objects = append(shared.objects, object)
	}
}

// Report returns what was added. Call it once.
func (c *Collector) Report() *Report {
	c.shareAdditions()
	slices.SortStableFunc(c.fields, func(a, b *sharedField) int { return a.objects[0] - b.objects[0] })
	report := c.report
	report.Diagnostics = report.Diagnostics.Sorted()
	byObjects := map[string]int{}
	for _, f := range c.fields {
		var key []byte
		for _, i := range f.objects {
			key = binary.AppendUvarint(key, uint64(i))
		}
		i, known := byObjects[string(key)]
		if !known {
			i, byObjects[string(key)] = len(report.Changes), len(report.Changes)
			change := Change{Action: f.action}
			for _, object := range f.objects {
				change.Objects = append(change.Objects, c.objects[object])
			}
			report.Changes = append(report.Changes, change)
		}
		report.Changes[i].Fields = append(report.Changes[i].Fields, f.exact)
	}
	return &report
}

// Failed reports whether any target could not be compared.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Targets, func(t Target) bool { return t.Action == Failed })
}

func (c Change) targets() []string {
	names := make([]string, len(c.Objects))
	for i, object := range c.Objects {
		names[i] = object.Target
	}
	return slices.Compact(names)
}
