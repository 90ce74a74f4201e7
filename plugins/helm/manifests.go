package helm

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
)

// parseManifests reads what helm printed for a chart in the folder home. Each
// document becomes a file of its own, named after the template that made it.
func parseManifests(output, home string) ([]*resource.Resource, error) {
	const marker = "\n---\n# Source: "
	pieces := strings.Split("\n"+output, marker)
	docs := make([][]*resource.Node, len(pieces))
	err := parallel.For(len(pieces), func(i int) (err error) {
		file := &diag.File{Name: "<output of helm>", Text: pieces[i]}
		if i > 0 {
			template, text, _ := strings.Cut(pieces[i], "\n")
			file.Name, file.Text = filepath.Join(home, template)+" (rendered)", text
		}
		if i < len(pieces)-1 {
			file.Text += "\n"
		}
		docs[i], err = yamlio.Parse(file)
		return err
	})
	if err != nil {
		return nil, err
	}
	resources, err := resource.FromDocuments(slices.Concat(docs...))
	if err == nil {
		_, err = resmap.New(resources...) // which refuses one that is defined twice
	}
	return resources, err
}

// markNamespaces sets [resource.Meta.FromHelm] on the resources whose namespace
// the chart chose. One that names none takes the kustomization's, as a file's would.
func (g *generator) markNamespaces(resources []*resource.Resource, log *diag.Log) {
	unplaced := func(r *resource.Resource) bool { return r.Namespace() == "" && !r.ClusterScoped() }
	release := cmp.Or(g.chart.Namespace, g.inheritedNamespace, resource.DefaultNamespace)
	inRelease := func(r *resource.Resource) bool { return r.Namespace() == release && !r.ClusterScoped() }

	// An overlay that moves one part of a release has to move the rest, unless the chart has a namespace of its own.
	first := slices.IndexFunc(resources, unplaced)
	moveTogether := first >= 0 && (g.chart.Namespace == "" || g.chart.Namespace == g.inheritedNamespace)
	for i, r := range resources {
		if !unplaced(r) && (!moveTogether || !inRelease(r)) {
			resources[i] = r.WithMeta(func(m *resource.Meta) { m.FromHelm = true })
		}
	}
	if first >= 0 && g.inheritedNamespace != "" && g.inheritedNamespace != release && slices.ContainsFunc(resources, inRelease) {
		log.Add(diag.Warnf(g.chart.At("namespace").Pos(), "the chart gives %s no namespace, so it goes to %s while others stay in %s",
			resources[first], g.inheritedNamespace, release).WithHint("give the chart and the kustomization the same namespace"))
	}
}
