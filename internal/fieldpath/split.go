// Package fieldpath follows the two kinds of path in a kustomization: those of
// field specs, with slashes, and those of replacements and vars, with dots.
package fieldpath

import "strings"

// split cuts path at each separator that no backslash precedes. A leading separator means nothing.
func split(path, separator string) []string {
	parts := strings.Split(strings.TrimPrefix(path, separator), separator)
	joined := parts[:1]
	for _, part := range parts[1:] {
		if last, escaped := strings.CutSuffix(joined[len(joined)-1], `\`); escaped {
			joined[len(joined)-1] = last + separator + part
		} else {
			joined = append(joined, part)
		}
	}
	return joined
}
