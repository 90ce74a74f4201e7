package function

import (
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// originNotes returns the annotations that a kustomization's buildMetadata asks for.
func originNotes(meta resource.Meta) []note {
	var notes []note
	if meta.Origin != nil {
		notes = append(notes, note{origin, originText(meta.Origin, "")})
	}
	if len(meta.Transformations) > 0 {
		var text strings.Builder
		for _, step := range meta.Transformations {
			text.WriteString("- " + strings.TrimPrefix(originText(step, "  "), "  "))
		}
		notes = append(notes, note{transformations, text.String()})
	}
	return notes
}

func originText(o *resource.Origin, indent string) string {
	var text []byte
	write := func(indent string, fields ...note) {
		for _, field := range fields {
			if field.value != "" {
				text, _ = yamlio.AppendYAML(append(text, indent+field.key+": "...), tree.NewString(field.value, diag.Pos{}))
			}
		}
	}
	write(indent, note{"path", o.Path}, note{"repo", o.Repo}, note{"ref", o.Ref}, note{"configuredIn", o.ConfiguredIn})
	if by := o.ConfiguredBy; by.Kind != "" {
		text = append(text, indent+"configuredBy:\n"...)
		write(indent+"  ", note{"apiVersion", by.APIVersion()}, note{"kind", by.Kind}, note{"name", by.Name}, note{"namespace", by.Namespace})
	}
	return string(text)
}
