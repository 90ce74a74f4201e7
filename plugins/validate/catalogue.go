package validate

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/resource"
)

// folderLayouts are where a catalogue that is a folder may keep a schema, in
// kubeconform's template language. The first is that of the CRD catalogues.
var folderLayouts = []string{
	"{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json",
	"{{.ResourceKind}}{{.KindSuffix}}.json",
	"master-standalone-strict/{{.ResourceKind}}{{.KindSuffix}}.json",
	"master-standalone/{{.ResourceKind}}{{.KindSuffix}}.json",
	"{{.ResourceKind}}_{{.ResourceAPIVersion}}.json",
}

// catalogues holds the JSON Schemas that have been looked for.
type catalogues struct {
	schemas cache[catalogueKey, *jsonSchema]
}

type catalogueKey struct {
	location string
	gvk      resource.Gvk
}

// judge checks object against the first catalogue that has its kind.
func (c *catalogues) judge(locations []string, gvk resource.Gvk, object map[string]any) (found []check.Finding, listed bool) {
	for _, location := range locations {
		schema, err := c.schemas.lazy(catalogueKey{location, gvk}, func() (*jsonSchema, error) { return findSchema(location, gvk) })()
		if err == nil && schema == nil {
			continue
		}
		if err == nil {
			found, err = schema.judge(object)
		}
		if err != nil {
			found = []check.Finding{brokenSchema("its schema in "+location, err)}
		}
		return found, true
	}
	return nil, false
}

// findSchema returns nil if the catalogue lacks the kind.
func findSchema(location string, gvk resource.Gvk) (*jsonSchema, error) {
	if names := gvk.Group + " " + gvk.Version + " " + gvk.Kind; strings.ContainsAny(names, `/\`) || strings.Contains(names, "..") {
		return nil, nil // an object must not lead outside the catalogue
	}
	folder, layouts := location, folderLayouts
	if strings.Contains(location, "{{") {
		folder, layouts = "", []string{location}
	}
	for _, layout := range layouts {
		name, err := fillLayout(layout, gvk)
		if err != nil {
			return nil, err
		}
		file := filepath.Join(folder, name)
		if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
			return loadSchema(file, gvk)
		}
	}
	return nil, nil
}

func fillLayout(layout string, gvk resource.Gvk) (string, error) {
	parsed, err := template.New("location").Option("missingkey=error").Parse(layout)
	if err != nil {
		return "", err
	}
	suffix := "-" + gvk.Version
	if label, _, _ := strings.Cut(gvk.Group, "."); label != "" {
		suffix = "-" + label + suffix
	}
	var name strings.Builder
	err = parsed.Execute(&name, map[string]string{
		"Group":                       cmp.Or(gvk.Group, gvk.Version),
		"ResourceKind":                strings.ToLower(gvk.Kind),
		"ResourceAPIVersion":          gvk.Version,
		"KindSuffix":                  strings.ToLower(suffix),
		"StrictSuffix":                "-strict",
		"NormalizedKubernetesVersion": "master",
	})
	return name.String(), err
}
