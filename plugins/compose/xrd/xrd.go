// Package xrd reads Crossplane's CompositeResourceDefinitions (XRDs) as schemas,
// and checks Compositions against them.
//
// [CRDs] gives the definitions that Crossplane would install for an XRD, and
// [CheckCompositions] finds the mistakes that a schema cannot.
package xrd

import (
	"github.com/strake-dev/strake/plugins/compose/crossplane"
	"github.com/strake-dev/strake/resource"
)

// IsXRD reports whether an object of this type is one that [CRDs] takes.
func IsXRD(apiVersion, kind string) bool { return crossplane.IsXRD(apiVersion, kind) }

// IsComposition reports whether r is one of the objects that [CheckCompositions] checks.
func IsComposition(r *resource.Resource) bool { return crossplane.IsComposition(r) }
