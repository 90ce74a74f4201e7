package builtin

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/strake-dev/strake/api/diag"
)

type integer interface{ ~int | ~int32 | ~int64 }

// each yields the entries of a list with their places.
func each[T any](p place, list []T) iter.Seq2[place, *T] {
	return func(yield func(place, *T) bool) {
		for i := range list {
			if !yield(p.index(i), &list[i]) {
				return
			}
		}
	}
}

// setDefault gives a field a value unless it has one.
func setDefault[T comparable](field *T, value T) {
	var zero T
	if *field == zero {
		*field = value
	}
}

func oneOf[T ~string](p place, value T, allowed ...T) {
	if slices.Contains(allowed, value) {
		return
	}
	if value == "" {
		p.missing().WithHint("set it to %s", alternatives(allowed))
		return
	}
	words := make([]string, len(allowed))
	for i, word := range allowed {
		words[i] = string(word)
	}
	p.errorf("must be %s, not %s", alternatives(allowed), quoted(value)).Suggesting(string(value), words)
}

func oneOfIfSet[T ~string](p place, value *T, allowed ...T) {
	if value != nil {
		oneOf(p, *value, allowed...)
	}
}

func atLeast[T integer](p place, value *T, low T) {
	if value != nil && *value < low {
		p.errorf("must be at least %d, not %d", low, *value)
	}
}

func between[T integer](p place, value *T, low, high T) {
	if value != nil && (*value < low || *value > high) {
		p.errorf("must be from %d to %d, not %d", low, high, *value)
	}
}

func notNegative(p place, amount resource.Quantity) {
	if amount.Sign() < 0 {
		p.errorf("may not be negative")
	}
}

func positive(p place, amount resource.Quantity) {
	if amount.Sign() <= 0 {
		p.errorf("must be more than 0")
	}
}

func portNumber(p place, port int32) {
	if p.require(port != 0) {
		between(p, &port, 1, 65535)
	}
}

func portNumberOrName(p place, port intstr.IntOrString) {
	if port.Type == intstr.Int {
		portNumber(p, port.IntVal)
	} else if _, err := strconv.Atoi(port.StrVal); err == nil {
		p.errorf("%s is taken for a port's name, which needs a letter", quoted(port.StrVal)).WithHint("remove the quotes")
	} else {
		portName.check(p, port.StrVal)
	}
}

// countOrPercent checks a number of pods, and returns the number in it, or -1 if it has none.
func countOrPercent(p place, value *intstr.IntOrString) int {
	switch {
	case value == nil:
		return -1
	case value.Type == intstr.Int:
		atLeast(p, &value.IntVal, 0)
		return int(value.IntVal)
	case len(validation.IsValidPercent(value.StrVal)) > 0:
		p.errorf("must be an integer without quotes, or a percentage such as 25%%, not %s", quoted(value.StrVal))
		return -1
	}
	percent, _ := strconv.Atoi(strings.TrimSuffix(value.StrVal, "%"))
	return percent
}

// share is [countOrPercent] for a part of a whole.
func share(p place, value *intstr.IntOrString) int {
	number := countOrPercent(p, value)
	if number > 100 && value.Type == intstr.String {
		p.errorf("may not be more than 100%%")
	}
	return number
}

// A distinct holds values that may each occur once.
type distinct map[string]bool

func (d distinct) add(p place, value string) {
	if d[value] && value != "" {
		p.errorf("%s occurs twice", quoted(value))
	}
	d[value] = true
}

func (p place) changed() *diag.Diagnostic {
	return p.errorf("cannot change once the object exists").WithHint("keep the old value, or delete the object and create it again")
}

func immutable[T any](p place, value, old T) {
	if !equal(value, old) {
		p.changed()
	}
}

// immutableFields reports each field of a struct that has changed, but for those named as mutable.
func immutableFields[T any](p place, value, old *T, mutable ...string) {
	for _, name := range changedFields(value, old, p.unchanged) {
		if !slices.Contains(mutable, name) {
			p.child(name).changed()
		}
	}
}

// unchanged compares values to which a cluster adds. Applying a manifest
// keeps such additions, so what only a stored object has is no change.
func (p place) unchanged(value, old any) bool {
	if p.found.oldIsStored {
		return equality.Semantic.DeepDerivative(value, old)
	}
	return equal(value, old)
}

// equal takes 1000m for 1, and an empty list or map for none.
func equal(a, b any) bool { return equality.Semantic.DeepEqual(a, b) }
