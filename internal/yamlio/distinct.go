package yamlio

import (
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
)

// distinct sorts a map's entries. A key may be repeated only with the same
// value, since that loses nothing.
func distinct(fields []tree.Field) ([]tree.Field, error) {
	tree.SortFields(fields)
	var repeated []string
	for i := 1; i < len(fields); i++ {
		first, again := &fields[i-1], &fields[i]
		if first.Key != again.Key {
			continue
		}
		repeated = append(repeated, again.Key)
		if tree.Equal(first.Value, again.Value) {
			continue
		}
		d := diag.Errorf(again.Pos, "the key %q is repeated with another value", again.Key).
			WithNote("it is first set at %s", first.Pos)
		if slices.Contains(repeated, "apiVersion") {
			return nil, d.WithHint("apiVersion is repeated: is a `---` missing between two documents?")
		}
		return nil, d.WithHint("keep one of the two, or join them")
	}
	if repeated == nil {
		return fields, nil
	}
	return slices.CompactFunc(fields, func(a, b tree.Field) bool { return a.Key == b.Key }), nil
}
