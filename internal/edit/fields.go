package edit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/edit/yamledit"
	"github.com/strake-dev/strake/internal/tree"
)

// Set gives a field such as namespace a value, or removes it for "".
func (f *File) Set(field, value string) { f.root = withTexts(f.root, field, value) }

// SetPairs sets KEY:VALUE pairs in commonLabels or commonAnnotations. Without overwrite, a key that is there already is an error.
func (f *File) SetPairs(field string, args []string, overwrite bool) error {
	pairs, err := withPairs(get(f.root, field), args, overwrite)
	f.root = with(f.root, field, pairs)
	return err
}

// SetAnnotations is [File.SetPairs] for commonAnnotations, with keys that the API server would accept.
func (f *File) SetAnnotations(args []string) error {
	valid := regexp.MustCompile(`(?i)^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[a-z0-9]([-\w.]{0,61}[a-z0-9])?$`)
	for _, arg := range args {
		if key, _, _ := strings.Cut(arg, ":"); !valid.MatchString(key) || strings.IndexByte(key, '/') > 253 {
			return diag.Errorf(diag.Pos{}, "%q is not a valid key for an annotation", key).
				WithHint("write up to 63 letters, digits, dashes, dots and underscores, after an optional DOMAIN/")
		}
	}
	return f.SetPairs("commonAnnotations", args, true)
}

// AddLabels is [File.SetPairs] for the first entry of labels that leaves selectors alone, and treats templates as asked.
func (f *File) AddLabels(args []string, includeTemplates, overwrite bool) error {
	labels := f.items("labels")
	i := slices.IndexFunc(labels, func(label *tree.Node) bool {
		return !isTrue(get(label, "includeSelectors")) && isTrue(get(label, "includeTemplates")) == includeTemplates
	})
	if i < 0 {
		if i, labels = len(labels), append(labels, nil); includeTemplates {
			labels[i] = with(nil, "includeTemplates", literal(tree.Bool, "true"))
		}
	}
	pairs, err := withPairs(get(labels[i], "pairs"), args, overwrite)
	labels[i] = with(labels[i], "pairs", pairs)
	f.setItems("labels", labels)
	return err
}

func withPairs(old *tree.Node, args []string, overwrite bool) (*tree.Node, error) {
	pairs := old
	for _, arg := range args {
		key, value, _ := strings.Cut(arg, ":")
		if key == "" {
			return old, fmt.Errorf("%q is not KEY:VALUE", arg)
		}
		if field := old.Field(key); field != nil && !overwrite {
			return old, diag.Errorf(field.Pos, "%s is already set", key).WithHint("pass --force to replace it")
		}
		if len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' {
			value = value[1 : len(value)-1]
		}
		pairs = pairs.With(key, yamledit.String(value))
	}
	return pairs, nil
}

// RemovePairs removes keys from commonLabels or commonAnnotations.
func (f *File) RemovePairs(field string, keys []string, ignoreMissing bool) error {
	pairs := get(f.root, field)
	for _, key := range keys {
		if key == "" {
			return fmt.Errorf("%q has an empty key", strings.Join(keys, ","))
		}
		if pairs.Get(key) == nil && !ignoreMissing {
			return diag.Errorf(diag.Pos{File: f.source.File}, "%s has no key %s", field, key).Suggesting(key, pairs.Keys())
		}
		pairs = pairs.Without(key)
	}
	f.root = with(f.root, field, pairs)
	return nil
}

const buildMetadata = "buildMetadata"

// AddBuildMetadata adds options that must not be listed yet.
func (f *File) AddBuildMetadata(options []string) error {
	if err := checkBuildMetadata(options); err != nil {
		return err
	}
	return f.addNew(buildMetadata, options)
}

// SetBuildMetadata makes options the only ones.
func (f *File) SetBuildMetadata(options []string) error {
	f.removeItems(buildMetadata, func(item *tree.Node) bool { return !slices.Contains(options, item.Text()) })
	for _, option := range options {
		_ = f.addNew(buildMetadata, []string{option}) // it may be there
	}
	return checkBuildMetadata(options)
}

// RemoveBuildMetadata removes those of options that are listed.
func (f *File) RemoveBuildMetadata(options []string) error {
	f.removeItems(buildMetadata, func(item *tree.Node) bool { return slices.Contains(options, item.Text()) })
	return checkBuildMetadata(options)
}

func checkBuildMetadata(options []string) error {
	known := []string{kustomization.OriginAnnotations, kustomization.TransformerAnnotations, kustomization.ManagedByLabel}
	for _, option := range options {
		if !slices.Contains(known, option) {
			return diag.Errorf(diag.Pos{}, "%q is not an option of buildMetadata", option).WithHint("the options are %s", strings.Join(known, ", "))
		}
	}
	return nil
}
