package diff

import (
	"maps"
	"slices"

	"github.com/strake-dev/strake/internal/tree"
)

// An addition is a new object.
type addition struct {
	at        place
	root      *tree.Node // with what is sensitive hidden
	definedAt string
}

// An addedKey is shared by the copies that overlays make of one new object in a base.
type addedKey struct {
	origin    identity
	definedAt string
}

type addedObject struct {
	*addition
	index int
}

// shareAdditions shows once what all copies of a new object have, and then what each has beyond that and its name.
func (c *Collector) shareAdditions() {
	for _, key := range slices.SortedFunc(maps.Keys(c.added), func(a, b addedKey) int { return c.added[a][0].index - c.added[b][0].index }) {
		copies := c.added[key]
		common := copies[0].root
		whole := &sharedField{action: Added}
		for _, object := range copies {
			common, whole.objects = intersect(common, object.root), append(whole.objects, object.index)
		}
		var w walker
		w.compare(copies[0].at, nil, common)
		whole.field, c.fields = w.fields[0], append(c.fields, whole)

		c.byKey = map[fieldKey]*sharedField{}
		for _, object := range copies {
			w = walker{}
			w.compare(object.at, withoutName(common), withoutName(object.root))
			c.share(Difference{action: Added, fields: w.fields}, object.index)
		}
	}
}

func withoutName(root *tree.Node) *tree.Node {
	return root.Without("metadata", "name").Without("metadata", "namespace")
}

// intersect returns what two values agree on, or nil.
func intersect(a, b *tree.Node) *tree.Node {
	switch {
	case tree.Equal(a, b):
		return a
	case a.IsMap() && b.IsMap():
		return a.MapChildren(func(key string, value *tree.Node) *tree.Node { return intersect(value, b.Get(key)) })
	case !a.IsList() || !b.IsList() || len(a.Items) != len(b.Items):
		return nil
	}
	items := make([]*tree.Node, len(a.Items))
	for i := range items {
		if items[i] = intersect(a.Items[i], b.Items[i]); items[i] == nil || a.Items[i].Get("name").Text() != b.Items[i].Get("name").Text() {
			return nil
		}
	}
	return a.WithItems(items)
}
