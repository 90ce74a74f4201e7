package buildfn

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

const (
	inlineField = "spec.kustomization"
	inlineFile  = "kustomization.yaml"
	itemsFile   = "<items>"

	// itemAnnotation follows an item through the build.
	itemAnnotation = "strake.dev/item"
)

// apply builds inline as if it were the kustomization in dir, with the items as its last resources.
func apply(ctx context.Context, list *krm.List, inline *resource.Node, dir string, options api.Options) error {
	config := list.Config
	if err := (kustomization.Decoder{}).Decode(inline, new(kustomization.Kustomization)); err != nil {
		return config.Explain(tree.InField("spec", tree.InField("kustomization", err)))
	}
	entries := append(slices.Clip(inline.Get("resources").Entries()), tree.NewString(itemsFile, inline.Pos))
	inlineText, err := yamlio.AppendYAML(nil, inline.With("resources", tree.NewList(inline.Pos, entries...)))
	if err != nil {
		return err
	}
	items := list.Items
	var marked resmap.ResMap
	marked.Reset(markItems(items))
	itemsText, err := marked.EncodeAsYAML()
	if err != nil {
		return err
	}

	options.Order = kustomization.FIFOOrder
	options.FS = overlay{dir: dir, files: map[string]string{inlineFile: string(inlineText), itemsFile: string(itemsText)}}
	result, err := api.Build(ctx, dir, options)
	if err == nil {
		list.Items = unmarkItems(result.Resources.Resources(), items)
	}
	return report(list, result.Diagnostics, func(d *diag.Diagnostic) *diag.Diagnostic {
		placeless := *d
		placeless.Pos = diag.Pos{}
		switch {
		case d.Pos.IsValid() && d.Pos.File.Text == string(inlineText):
			return about(config, tree.JoinPath(inlineField, fieldAt(d.Pos)), &placeless)
		case filepath.Base(d.Pos.FileName()) == itemsFile:
			return about(config, inlineField, &placeless)
		}
		return about(config, inlineField, d)
	})
}

// belongsToHost reports whether an annotation is one that a build would remove or
// act on, but that is for whoever runs this function to remove.
func belongsToHost(key string) bool {
	switch key {
	case resource.LocalConfigAnnotation, "config.kubernetes.io/origin", "alpha.config.kubernetes.io/transformations":
		return true
	}
	return resource.IsBookkeeping(key)
}

func markItems(items []*resource.Resource) []*resource.Resource {
	marked := make([]*resource.Resource, len(items))
	for i, item := range items {
		marked[i] = item.WithoutAnnotations(belongsToHost).WithAnnotation(itemAnnotation, strconv.Itoa(i), item.Pos())
	}
	return marked
}

func unmarkItems(built, items []*resource.Resource) []*resource.Resource {
	for i, r := range built {
		if n, err := strconv.Atoi(r.Annotation(itemAnnotation)); err == nil && n >= 0 && n < len(items) {
			kept := items[n].WithoutAnnotations(func(key string) bool { return !belongsToHost(key) }).Annotations()
			r = r.WithRoot(r.Root().WithAt(r.Annotations().Overlay(kept), "metadata", "annotations"))
		}
		built[i] = r.WithoutAnnotations(func(key string) bool { return key == itemAnnotation })
	}
	return built
}

// fieldAt returns the path of the last field that starts at or before pos in its file.
func fieldAt(pos diag.Pos) string {
	docs, err := yamlio.Parse(pos.File)
	if err != nil {
		return ""
	}
	var path string
	for n := docs[0]; n != nil && n.Pos.Compare(pos) != 0; {
		var step string
		var next *tree.Node
		start := n.Pos
		consider := func(name string, at diag.Pos, child *tree.Node) {
			if at.Compare(pos) <= 0 && at.Compare(start) >= 0 {
				step, start, next = name, at, child
			}
		}
		for _, field := range n.Fields {
			consider(tree.PathKey(field.Key), field.Pos, field.Value)
		}
		for i, item := range n.Items {
			consider("["+strconv.Itoa(i)+"]", item.Pos, item)
		}
		path, n = tree.JoinPath(path, step), next
	}
	return path
}

// An overlay is the disk with some files put in one folder, in place of its own kustomization.
type overlay struct {
	load.Disk
	dir   string
	files map[string]string
}

func (o overlay) Resolve(dir, name string) (string, bool, error) {
	if _, found := o.files[name]; found && dir == o.dir {
		return filepath.Join(dir, name), false, nil
	}
	if dir == o.dir && slices.Contains(kustomization.FileNames(), name) {
		return "", false, fs.ErrNotExist
	}
	return o.Disk.Resolve(dir, name)
}

func (o overlay) ReadFile(path string) (string, error) {
	if text, found := o.files[filepath.Base(path)]; found && filepath.Dir(path) == o.dir {
		return text, nil
	}
	return o.Disk.ReadFile(path)
}
