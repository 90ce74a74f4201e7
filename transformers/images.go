package transformers

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/image"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// Images changes the images of containers and initContainers at any depth, and
// those in Fields. The changes apply in order, all in one pass.
type Images struct {
	Changes []kustomization.Image
	Fields  Fields
}

// Transform implements [resmap.Transformer].
func (t Images) Transform(_ context.Context, m *resmap.ResMap, log *diag.Log) error {
	names := make([]string, len(t.Changes))
	for i, change := range t.Changes {
		names[i] = change.Name
	}
	pass := &imagePass{Images: t, matcher: image.NewMatcher(names), used: make([]atomic.Bool, len(names))}
	if err := m.Update(pass.resource); err != nil {
		return err
	}
	for i, change := range t.Changes {
		if !pass.used[i].Load() {
			log.Add(diag.Warnf(change.At("name").Pos(), "no container has the image %q", change.Name))
		}
	}
	return nil
}

type imagePass struct {
	Images
	matcher *image.Matcher
	used    []atomic.Bool
}

func (p *imagePass) resource(r *resource.Resource) (*resource.Resource, error) {
	if r.Kind() == "CustomResourceDefinition" {
		return r, nil
	}
	// Both ways below may reach one image, which must be changed only once.
	changed := map[*tree.Node]bool{}
	change := func(old *tree.Node) (*tree.Node, error) {
		if changed[old] || old.IsNull() {
			return old, nil
		}
		updated := p.apply(old)
		if updated != old {
			changed[updated] = true
		}
		return updated, checkScalar(old)
	}
	root := r.Root()
	if p.anyContainerMatches(root) {
		root, _ = inContainers(root, change) // which fails only on what is no scalar
	}
	return withRoot(r)(p.Fields.Visit(root, r.Gvk(), change))
}

func (p *imagePass) apply(n *tree.Node) *tree.Node {
	for i := p.matcher.Next(n.Text(), 0); i >= 0; i = p.matcher.Next(n.Text(), i+1) {
		p.used[i].Store(true)
		change := p.Changes[i]
		reference := image.Parse(n.Text())
		if change.NewName != "" {
			reference.Name = change.NewName
		}
		if change.NewTag != "" || change.Digest != "" {
			reference.Tag, reference.Digest = change.NewTag, change.Digest
		} else if change.TagSuffix != "" {
			reference.Tag, reference.Digest = reference.Tag+change.TagSuffix, ""
		}
		n = n.WithText(reference.String(), change.Pos())
	}
	return n
}

func isContainerList(key string, value *tree.Node) bool {
	return value.Kind == tree.List && (key == "containers" || key == "initContainers")
}

// anyContainerMatches only reads, which is many times quicker than an edit that changes nothing.
func (p *imagePass) anyContainerMatches(n *tree.Node) bool {
	for _, item := range n.Items {
		if item.Kind >= tree.List && p.anyContainerMatches(item) {
			return true
		}
	}
	for i := range n.Fields {
		key, value := n.Fields[i].Key, n.Fields[i].Value
		if value.Kind < tree.List {
			continue
		}
		if p.anyContainerMatches(value) || isContainerList(key, value) && slices.ContainsFunc(value.Items, p.matches) {
			return true
		}
	}
	return false
}

func (p *imagePass) matches(container *tree.Node) bool {
	return p.matcher.Next(container.Get("image").Text(), 0) >= 0
}

// inContainers edits the image of each entry in any list named containers or initContainers.
func inContainers(n *tree.Node, edit func(*tree.Node) (*tree.Node, error)) (*tree.Node, error) {
	return n.EditChildren(func(key string, child *tree.Node) (*tree.Node, error) {
		if child.IsScalar() {
			return child, nil
		}
		child, err := inContainers(child, edit)
		if err != nil || !isContainerList(key, child) {
			return child, err
		}
		return child.EditChildren(func(_ string, container *tree.Node) (*tree.Node, error) {
			old := container.Get("image")
			if !old.IsScalar() {
				return container, nil // a custom resource may have containers of another shape
			}
			updated, err := edit(old)
			return container.With("image", updated), err
		})
	})
}
