package patch

import (
	"slices"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/schema"
	"github.com/strake-dev/strake/internal/tree"
)

func (m merger) list(base, patch *tree.Node, t *schema.Type) (*tree.Node, error) {
	how, patch, err := listDirective(patch)
	switch {
	case err != nil || how == remove:
		return nil, err
	case t == nil || !t.Merge || len(t.Keys) == 0 && slices.ContainsFunc(patch.Items, (*tree.Node).IsMap):
		return wholeList(patch)
	case base == nil || how == replace:
		base = patch.WithItems(nil)
	}

	l := newKeyedList(m, collapse(base, t), t)
	l.hasSecondKey = len(t.Keys) > 1 && slices.ContainsFunc(slices.Concat(base.Items, patch.Items), func(entry *tree.Node) bool {
		return entry.Get(t.Keys[1].Name).Text() != ""
	})
	for i, entry := range patch.Items {
		if err := l.apply(entry); err != nil {
			return nil, tree.InItem(i, err)
		}
	}
	return base.WithItems(l.result()), nil
}

// listDirective takes out of a list the entry that has nothing but $patch, which speaks for the whole list.
func listDirective(patch *tree.Node) (how directive, _ *tree.Node, err error) {
	how = merge
	patch, err = patch.EditChildren(func(_ string, entry *tree.Node) (_ *tree.Node, err error) {
		if len(entry.Fields) != 1 || entry.Get(patchKey) == nil {
			return entry, nil
		}
		how, err = directiveOf(entry)
		return nil, err
	})
	return how, patch, err
}

// wholeList returns a patch's list that replaces the resource's. An entry that
// asks to be merged or deleted shows that its author expects the others to stay.
func wholeList(patch *tree.Node) (*tree.Node, error) {
	return patch.EditChildren(func(_ string, entry *tree.Node) (*tree.Node, error) {
		switch how := entry.Get(patchKey); {
		case how == nil:
			return entry, nil
		case how.Text() == string(replace):
			return entry.Without(patchKey), nil
		default:
			return nil, diag.Errorf(how.Pos, "this list has no merge key, so the patch would replace all of it, not %s one entry", how.Text()).
				WithHint("use a JSON patch, or list the kind's CRD under `crds:`")
		}
	})
}

// A keyedList is a list that a patch's entries are being merged into.
type keyedList struct {
	merger
	t       *schema.Type
	items   []*tree.Node // the resource's entries, then the new ones; nil where deleted
	own     int          // how many are the resource's
	byKey   map[string][]int
	touched []int // in the patch's order
	patched []bool

	hasSecondKey bool
}

func newKeyedList(m merger, base *tree.Node, t *schema.Type) *keyedList {
	size := len(base.Items)
	l := &keyedList{merger: m, t: t, items: slices.Clone(base.Items), own: size, byKey: make(map[string][]int, size), patched: make([]bool, size)}
	for i, item := range l.items {
		if key := primaryKey(item, t); key != "" {
			l.byKey[key] = append(l.byKey[key], i)
		}
	}
	return l
}

func (l *keyedList) apply(entry *tree.Node) error {
	if isBlankEntry(entry) {
		return nil
	}
	if len(l.t.Keys) > 0 && !entry.IsMap() {
		return entry.Expected("a map")
	}
	key := primaryKey(entry, l.t)
	if key == "" && len(l.t.Keys) > 0 && l.own > 0 {
		return diag.Errorf(entry.Pos, "this entry has no %s, which the list is merged by", l.t.Keys[0].Name).
			WithHint("add its `%s`, or add the entry `- $patch: replace` to replace the whole list", l.t.Keys[0].Name)
	}
	matches, err := l.find(key, entry)
	if err != nil {
		return err
	}
	if entry.Get(patchKey).Text() == string(remove) {
		for _, i := range matches {
			l.items[i] = nil
		}
		return nil
	}

	// A repeat of an entry that this patch added is kept, like any repeat in a resource.
	if len(matches) == 0 || matches[0] >= l.own {
		matches = []int{len(l.items)}
		l.items, l.patched = append(l.items, nil), append(l.patched, false)
		if key != "" {
			l.byKey[key] = append(l.byKey[key], matches[0])
		}
	}
	i := matches[0]
	if !l.patched[i] {
		l.patched[i], l.touched = true, append(l.touched, i)
	}
	l.items[i], err = l.value(l.items[i], entry, l.t.Item())
	return err
}

// find returns the entries that a patch's entry names.
func (l *keyedList) find(key string, entry *tree.Node) ([]int, error) {
	var exact, loose, others []int
	for _, i := range l.byKey[key] {
		switch item := l.items[i]; {
		case item == nil:
		case sameEntry(item, entry, l.t, false):
			exact = append(exact, i)
		case i >= l.own:
		case sameEntry(item, entry, l.t, true):
			loose = append(loose, i)
		case !l.patched[i]:
			others = append(others, i)
		}
	}
	switch {
	case exact != nil:
		return exact, nil
	case len(loose) == 1:
		return loose, nil
	case loose == nil && others == nil:
		return nil, nil
	}
	// It may mean one of these, or a new entry with the key's default. A guess could lose either.
	for _, k := range l.t.Keys[1:] {
		if other := l.items[slices.Concat(loose, others)[0]]; entry.Get(k.Name).IsNull() && !other.Get(k.Name).IsNull() {
			return nil, diag.Errorf(entry.Pos, "this entry needs a %s, to say which %s %s it means", k.Name, l.t.Keys[0].Name, key).
				WithNote("the one at %s has the %s %s", other.Pos, k.Name, keyValue(other, k)).
				WithHint("write that %s to change it, or another to add an entry", k.Name)
		}
	}
	return nil, nil
}

// result puts the entries that the patch names first, as kustomize does. Where a
// second key is in use, such as a port's protocol, only the new ones move.
func (l *keyedList) result() []*tree.Node {
	goesFirst := func(i int) bool { return l.patched[i] && !l.t.Steady && (i >= l.own || !l.hasSecondKey) }
	items := make([]*tree.Node, 0, len(l.items))
	for _, i := range l.touched {
		if goesFirst(i) {
			items = append(items, l.items[i])
		}
	}
	for i, item := range l.items {
		if !l.patched[i] {
			items = append(items, tidy(item, l.t.Item()))
		} else if !goesFirst(i) {
			items = append(items, item)
		}
	}
	return collapse(&tree.Node{Kind: tree.List, Items: items}, l.t).Items
}
