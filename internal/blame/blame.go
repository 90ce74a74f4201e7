// Package blame says which line of which file set each value of a build.
//
// [Annotate] needs only the positions that every value has. [History] needs a build that traces.
package blame

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// Find returns the resources that KIND/NAME or KIND/NAMESPACE/NAME stands for. The kind may be in any
// case. If no resource has that name now, it stands for those that had it before a prefix, a suffix or a hash.
func Find(resources []*resource.Resource, object string) ([]*resource.Resource, error) {
	parts := strings.Split(object, "/")
	if len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, "") {
		return nil, diag.Errorf(diag.Pos{}, "%q does not name an object", object).WithHint("write KIND/NAME or KIND/NAMESPACE/NAME, such as Deployment/web")
	}
	kind, name := parts[0], parts[len(parts)-1]
	var now, before []*resource.Resource
	var candidates []string
	for _, r := range resources {
		candidates = append(candidates, r.Kind()+"/"+r.Name())
		switch {
		case !strings.EqualFold(r.Kind(), kind), len(parts) == 3 && r.ID().EffectiveNamespace() != parts[1]:
		case r.Name() == name:
			now = append(now, r)
		case r.AnyKey(func(key resource.ResId) bool { return key.Name == name }):
			before = append(before, r)
		}
	}
	if now == nil && before == nil {
		d := diag.Errorf(diag.Pos{}, "the build has no %s", object)
		if namesakes := slices.DeleteFunc(slices.Clone(candidates), func(c string) bool { return !strings.HasSuffix(c, "/"+name) }); len(namesakes) > 0 {
			d.WithHint("it has %s", strings.Join(slices.Compact(namesakes), ", "))
		}
		return nil, d.Suggesting(object, candidates)
	}
	if now == nil {
		return before, nil
	}
	return now, nil
}

// Annotate returns resources as a build prints them, with file:line in front of each value.
func Annotate(resources []*resource.Resource) ([]byte, error) {
	var out, yaml []byte
	for i, r := range resources {
		places, width := map[int]string{}, 0
		var err error
		yaml, err = yamlio.AppendYAMLMarked(yaml[:0], r.Root(), func(value *tree.Node, lineStart int) {
			places[lineStart] = place(value.Pos, r.Pos())
			width = max(width, utf8.RuneCountInString(places[lineStart]))
		})
		if err != nil {
			return nil, r.Explain(err)
		}
		if i > 0 {
			out = appendLine(out, "", width, []byte("---\n"))
		}
		start := 0
		for line := range bytes.Lines(yaml) {
			out = appendLine(out, places[start], width, line)
			start += len(line)
		}
	}
	return out, nil
}

func appendLine(out []byte, place string, width int, line []byte) []byte {
	out = append(out, place...)
	for range width - utf8.RuneCountInString(place) {
		out = append(out, ' ')
	}
	return append(append(out, " | "...), line...)
}

// place returns file:line, of fallback for a value that is a default and so has no position.
func place(pos, fallback diag.Pos) string {
	if !pos.IsValid() {
		pos = fallback
	}
	pos.Column = 0
	return diag.Printable(pos.String())
}
