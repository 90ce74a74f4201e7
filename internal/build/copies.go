package build

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/resmap"
)

// manyCopies is how often a target may include one layer before its files are counted ahead of the build.
const manyCopies = 8

// A copied layer is one that a target includes many times.
type copied struct {
	*Layer
	times int
}

// findCopied takes a target's layers with each after all that it includes.
func findCopied(bottomUp []*Layer) (found []copied) {
	times := map[*Layer]int{bottomUp[len(bottomUp)-1]: 1}
	for _, l := range slices.Backward(bottomUp) {
		if times[l] >= manyCopies {
			found = append(found, copied{l, times[l]})
		}
		for _, e := range slices.Concat(l.Resources, l.Components) {
			if e.Layer != nil {
				times[e.Layer] = min(times[e.Layer]+times[l], resmap.MaxResources+1)
			}
		}
	}
	return found
}

// checkCopies refuses at once a few small files that multiply past the limit on
// resources, which a build would find only after it had made that many.
func checkCopies(layers []copied) error {
	var total int64
	for _, l := range layers {
		if l.Spec == nil {
			continue
		}
		documents := len(l.Spec.ConfigMapGenerator) + len(l.Spec.SecretGenerator)
		for _, e := range l.Resources {
			if e.Path != "" && e.Err == nil {
				text, _ := l.Root.FS.ReadFile(e.Path) // the build reports a file that cannot be read
				documents += 1 + strings.Count(text, "\n---")
			}
		}
		if total += int64(documents) * int64(l.times); total > resmap.MaxResources {
			return diag.Errorf(l.Spec.Pos(), "this is included so often that the build would have more than %d resources", resmap.MaxResources)
		}
	}
	return nil
}
