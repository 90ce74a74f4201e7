// Package mermaid draws which kustomizations include which.
package mermaid

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/build"
	"github.com/strake-dev/strake/internal/remote"
)

// Flowchart returns a chart with an arrow from each base to its overlays. The arrow
// from a component is dotted, and the targets have round ends.
func Flowchart(targets []*build.Target) string {
	c := chart{ids: map[string]int{}}
	for _, t := range targets {
		if len(t.Layers) > 0 {
			c.node(t.Layers[0].Name(), `(["%s"])`)
		} else {
			c.node(t.Name, `(["%s"])`)
		}
	}
	drawn := map[*build.Layer]bool{}
	for _, t := range targets {
		for _, l := range t.Layers {
			if !drawn[l] {
				drawn[l] = true
				c.arrows(l, "-->", l.Resources)
				c.arrows(l, "-.->", l.Components)
				c.arrows(l, "-- generators -->", l.Generators)
				c.arrows(l, "-- transformers -->", l.Transformers)
				c.arrows(l, "-- validators -->", l.Validators)
			}
		}
	}
	return "flowchart LR\n" + c.nodes.String() + c.edges.String()
}

type chart struct {
	ids          map[string]int
	nodes, edges strings.Builder
}

const box = `["%s"]`

func (c *chart) node(name, shape string) int {
	if c.ids[name] == 0 {
		c.ids[name] = len(c.ids) + 1
		fmt.Fprintf(&c.nodes, "  n%d"+shape+"\n", c.ids[name], label(name))
	}
	return c.ids[name]
}

func (c *chart) arrows(to *build.Layer, arrow string, entries []build.Entry) {
	for _, e := range entries {
		var from string
		switch {
		case e.Layer != nil:
			from = e.Layer.Name()
		case e.Repo != nil, e.Path == "" && !e.Inline && remote.IsHTTP(e.Name):
			from = remote.Redact(e.Name)
		default:
			continue
		}
		fmt.Fprintf(&c.edges, "  n%d %s n%d\n", c.node(from, box), arrow, c.node(to.Name(), box))
	}
}

// label writes as entities all that Mermaid could take for syntax, Markdown or HTML.
func label(name string) string {
	var text strings.Builder
	for _, char := range diag.Printable(filepath.ToSlash(name)) {
		if unicode.IsLetter(char) || unicode.IsDigit(char) || strings.ContainsRune("/.- ", char) {
			text.WriteRune(char)
		} else {
			fmt.Fprintf(&text, "#%d;", char)
		}
	}
	return text.String()
}
