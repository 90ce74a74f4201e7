// Package output writes built targets to files and streams, whole or not at all.
package output

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/resource"
)

// ToFolder writes each resource to a file of its own in dir, under kustomize's names.
func ToFolder(ctx context.Context, dir string, resources []*resource.Resource) error {
	stage, err := newStage(dir)
	if err != nil {
		return err
	}
	defer stage.discard()
	names := fileNames(resources)
	err = parallel.For(len(resources), func(i int) error {
		content, err := resources[i].AsYAML()
		if err != nil {
			return err
		}
		return stage.add(ctx, names[i], content)
	})
	if err != nil {
		return err
	}
	return stage.commit()
}

// fileNames gives each resource a name that no other has, and that is only a name.
func fileNames(resources []*resource.Resource) []string {
	namespaces := map[string]bool{}
	for _, r := range resources {
		namespaces[r.Key().Namespace] = true
	}
	delete(namespaces, resource.NoNamespace)

	names := make([]string, len(resources))
	uses := map[string]int{}
	for i, r := range resources {
		parts := []string{r.Gvk().Group, r.Gvk().Version, r.Kind(), r.Name()}
		if len(namespaces) > 1 && !r.ClusterScoped() {
			parts = append([]string{r.Key().Namespace}, parts...)
		}
		name := safeName(strings.ToLower(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "_")))
		if uses[name]++; uses[name] > 1 {
			name += fmt.Sprint("~", uses[name]) // safeName leaves no ~, so this is free
		}
		names[i] = name + ".yaml"
	}
	return names
}

// safeName escapes what a file name cannot hold, and cuts one that is too long.
func safeName(name string) string {
	const maxLength = 240
	var safe strings.Builder
	for _, char := range name {
		if safe.Len() >= maxLength {
			break
		}
		if char < ' ' || strings.ContainsRune(`/\~`, char) || os.PathSeparator == '\\' && strings.ContainsRune(`<>:"|?*`, char) {
			fmt.Fprintf(&safe, "%%%02x", char)
		} else {
			safe.WriteRune(char)
		}
	}
	return safe.String()
}
