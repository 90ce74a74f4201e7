package edit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/image"
	"github.com/strake-dev/strake/internal/tree"
)

// SetImages takes arguments of the form [NAME=]IMAGE[:TAG][@DIGEST], in which * keeps the part that was there.
func (f *File) SetImages(args []string) error {
	f.fold("imageTags", "images")
	list := f.namedList("images")
	for _, arg := range args {
		name, reference, renames := strings.Cut(arg, "=")
		if !renames {
			name, reference = "", arg
		}
		parts := image.Parse(reference)
		if name == "" {
			name, parts.Name = parts.Name, ""
		}
		if name == arg || name == "" {
			return diag.Errorf(diag.Pos{}, "%q does not say which image to change, and how", arg).
				WithHint("write NAME:TAG, NAME@DIGEST or NAME=NEWNAME[:TAG][@DIGEST]")
		}
		list.set(name, func(item *tree.Node) *tree.Node {
			for field, value := range map[string]string{"newName": parts.Name, "newTag": parts.Tag, "digest": parts.Digest, "tagSuffix": ""} {
				if value != "*" {
					item = withTexts(item, field, value)
				}
			}
			return item
		})
	}
	f.setItems("images", list.finish(imagesInteract(list.items)))
	return nil
}

// imagesInteract reports whether one entry may apply to what another has, or makes.
func imagesInteract(images []*tree.Node) bool {
	names := make([]string, len(images))
	for i, item := range images {
		names[i] = nameOf(item)
	}
	matcher := image.NewMatcher(names)
	for i, item := range images {
		for _, name := range []string{names[i], get(item, "newName").Text()} {
			if first := matcher.Next(name, 0); first >= 0 && first != i || matcher.Next(name, i+1) >= 0 {
				return true
			}
		}
	}
	// Two patterns may overlap in ways that only the resources would show.
	return slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, `*+?|([{\`) })
}

// SetReplicas takes arguments of the form NAME=COUNT.
func (f *File) SetReplicas(args []string) error {
	list := f.namedList("replicas")
	for _, arg := range args {
		name, text, _ := strings.Cut(arg, "=")
		count, err := strconv.ParseInt(text, 10, 64)
		if err != nil || name == "" {
			return fmt.Errorf("%q is not NAME=COUNT", arg)
		}
		list.set(name, func(item *tree.Node) *tree.Node {
			return with(item, "count", literal(tree.Int, strconv.FormatInt(count, 10)))
		})
	}
	f.setItems("replicas", list.finish(false))
	return nil
}

// A namedList has one item for each name.
type namedList struct {
	old, items []*tree.Node
	index      map[string]int
}

func nameOf(item *tree.Node) string { return get(item, "name").Text() }

func byName(a, b *tree.Node) int { return strings.Compare(nameOf(a), nameOf(b)) }

// namedList keeps the first item of each name, as kustomize's edit does.
func (f *File) namedList(field string) *namedList {
	l := &namedList{index: map[string]int{}}
	for _, item := range f.items(field) {
		if i, repeated := l.index[nameOf(item)]; repeated {
			f.env.Log.Add(diag.Warnf(item.Pos, "this second entry for %s is removed", nameOf(item)).WithNote("the first is at %s", l.old[i].Pos))
			continue
		}
		l.index[nameOf(item)], l.old = len(l.old), append(l.old, item)
	}
	l.items = slices.Clone(l.old)
	return l
}

// set edits the item as the file had it, so that of two arguments for one name the last wins.
func (l *namedList) set(name string, edit func(*tree.Node) *tree.Node) {
	i, found := l.index[name]
	if !found {
		i, l.index[name], l.items = len(l.items), len(l.items), append(l.items, nil)
	}
	if i < len(l.old) {
		l.items[i] = edit(l.old[i])
	} else {
		l.items[i] = edit(withTexts(nil, "name", name))
	}
}

// finish returns the items. kustomize always sorts them; here the user's own order stays, unless it would build something else.
func (l *namedList) finish(orderMatters bool) []*tree.Node {
	if orderMatters || slices.IsSortedFunc(l.old, byName) {
		slices.SortFunc(l.items, byName)
	}
	return l.items
}
