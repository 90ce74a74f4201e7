// Package builtin says what the API server would say of an object of a built-in kind.
//
// Start with [Validate]. It decodes strictly into the types of k8s.io/api, fills in
// the defaults that rules depend on, and applies the server's rules. It knows only
// some of those, so it may pass what the server rejects, but never the reverse.
// It opens no connection, and is safe for concurrent use.
package builtin

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/strake-dev/strake/api/diag"
)

// Known reports whether [Validate] can judge objects of this kind. That includes
// those that no server has: a removed API version, or a misspelt built-in kind.
func Known(apiVersion, kind string) bool {
	name := typeName{apiVersion, kind}
	return kinds()[name] != nil || unserved(name) != nil
}

// Validate returns the findings about object, each with its field path. The object that
// it replaces is old, or nil for a create. Neither is changed. No finding shows a Secret's value.
func Validate(object, old map[string]any) diag.List {
	name := typeNameOf(object)
	if k := kinds()[name]; k != nil {
		// Two versions of one kind have other fields, and so cannot be compared.
		if typeNameOf(old) != name {
			old = nil
		}
		return k.judge(object, old).Sorted()
	}
	if d := unserved(name); d != nil {
		return diag.List{d}
	}
	return nil
}

type typeName struct{ apiVersion, kind string }

func typeNameOf(object map[string]any) typeName {
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	return typeName{apiVersion, kind}
}

// A kind judges the objects of one type.
type kind interface {
	judge(object, old map[string]any) diag.List
}

// rules is the kind whose objects decode into T. Any function may be nil.
type rules[T any] struct {
	meta     metaRules
	defaults func(*T)
	check    func(root place, object *T)
	create   func(root place, object *T)
	// update runs before check, and may carry values over from old as the server does.
	update func(root place, object, old *T)
}

func (r rules[T]) judge(object, old map[string]any) diag.List {
	var found findings
	root := place{found: &found}
	current := r.decode(object, &found)
	if found.misshapen {
		return found.list // the rules would only report what the gap leads to
	}

	var previous *T
	if old != nil {
		var faults findings
		if previous = r.decode(old, &faults); len(faults.mistyped) > 0 {
			r.checkAlways(root, current) // there is nothing sound to compare with
			return found.list
		}
		found.oldIsStored = metaOf(previous).UID != "" || metaOf(previous).ResourceVersion != ""
	}
	switch {
	case previous == nil && r.create != nil:
		r.create(root, current)
	case previous != nil && r.update != nil:
		r.update(root, current, previous)
	}
	r.checkAlways(root, current)

	if found.oldIsStored && len(found.list) > 0 {
		var stored findings
		r.checkAlways(place{found: &stored}, previous)
		found.excuse(stored.list)
	}
	return found.list
}

func (r rules[T]) decode(object map[string]any, found *findings) *T {
	typed := new(T)
	decode(object, typed, found)
	if r.defaults != nil {
		r.defaults(typed)
	}
	return typed
}

func (r rules[T]) checkAlways(root place, object *T) {
	r.meta.check(root.child("metadata"), metaOf(object))
	if r.check != nil {
		r.check(root, object)
	}
}

func metaOf(object any) *metav1.ObjectMeta {
	return object.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta)
}
