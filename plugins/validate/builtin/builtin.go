// Package builtin says what the API server would say of an object of a built-in kind.
//
// Start with [Validate]. It decodes strictly into the types of k8s.io/api, fills in
// the defaults that rules depend on, and applies the server's rules. It knows only
// some of those, so it may pass what the server rejects, but never the reverse.
// It opens no connection, and is safe for concurrent use.
package builtin

import (
	"github.com/strake-dev/strake/api/diag"
)

// Known reports whether [Validate] can judge objects of this kind.
func Known(apiVersion, kind string) bool {
	return kinds()[typeName{apiVersion, kind}] != nil
}

// Validate returns the findings about object, each with its field path. The object that
// it replaces is old, or nil for a create. Neither is changed. No finding shows a Secret's value.
func Validate(object, old map[string]any) diag.List {
	name := typeNameOf(object)
	var found findings
	if k := kinds()[name]; k != nil {
		decode(object, k(), &found)
	}
	_ = old
	return found.list
}

type typeName struct{ apiVersion, kind string }

func typeNameOf(object map[string]any) typeName {
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	return typeName{apiVersion, kind}
}

type findings struct {
	list      diag.List
	mistyped  []string
	misshapen bool
}
