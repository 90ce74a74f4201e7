package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/edit/yamledit"
	"github.com/strake-dev/strake/internal/remote"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/resmap"
)

// The lists of generators.
const (
	ConfigMaps = "configMapGenerator"
	Secrets    = "secretGenerator"
)

// A Generator says which entry of [ConfigMaps] or [Secrets] to edit, and how.
type Generator struct {
	Field     string
	Namespace string

	Literals              []string // KEY=VALUE
	Files                 []string // [KEY=]PATTERN
	EnvFile               string
	Behavior              string
	Type                  string // of a new Secret
	DisableNameSuffixHash bool
	NewNamespace          string
}

func (g Generator) is(name string) func(*tree.Node) bool {
	return func(item *tree.Node) bool {
		return nameOf(item) == name && cmp.Or(get(item, "namespace").Text(), "default") == cmp.Or(g.Namespace, "default")
	}
}

// AddGenerator adds sources to a generator, which it makes if need be.
func (f *File) AddGenerator(name string, g Generator) error {
	files, err := f.findSources(g.Files)
	switch hasPairs := len(files)+len(g.Literals) > 0; {
	case err != nil:
		return err
	case hasPairs == (g.EnvFile != ""):
		return errors.New("give either --from-env-file, or any number of --from-file and --from-literal")
	case !slices.Contains([]string{"", "create", "merge", "replace"}, g.Behavior):
		return errors.New("--behavior must be create, merge or replace")
	}
	items := f.items(g.Field)
	i := slices.IndexFunc(items, g.is(name))
	if i < 0 {
		i, items = len(items), append(items, withTexts(nil, "name", name, "namespace", g.Namespace, "type", g.Type))
	}
	item := appended(appended(items[i], "literals", textNodes(g.Literals...)...), "files", textNodes(files...)...)
	if g.EnvFile != "" {
		item = appended(item, "envs", yamledit.String(g.EnvFile))
	}
	if g.Behavior != "" {
		item = withTexts(item, "behavior", g.Behavior)
	}
	if g.DisableNameSuffixHash {
		item = with(item, "options", with(get(item, "options"), "disableNameSuffixHash", literal(tree.Bool, "true")))
	}
	return f.setGenerator(g.Field, items, i, item)
}

func (f *File) findSources(sources []string) (files []string, err error) {
	for _, source := range sources {
		key, pattern, hasKey := strings.Cut(source, "=")
		if !hasKey {
			key, pattern = "", source
		}
		matches, err := f.FindFiles(pattern)
		if err != nil {
			return nil, err
		}
		if key != "" && len(matches) != 1 {
			return nil, fmt.Errorf("%s must match one file, but matches %d", source, len(matches))
		}
		if key != "" {
			matches[0] = key + "=" + matches[0]
		}
		files = append(files, matches...)
	}
	return files, nil
}

// SetGenerator changes the namespace of a generator, or the values of literals that it has.
func (f *File) SetGenerator(name string, g Generator) error {
	if len(g.Literals) == 0 && g.NewNamespace == "" {
		return errors.New("give --from-literal or --new-namespace")
	}
	items := f.items(g.Field)
	i := slices.IndexFunc(items, g.is(name))
	if i < 0 {
		return f.noGenerator(name, g)
	}
	literals := slices.Clone(get(items[i], "literals").Entries())
	for _, pair := range g.Literals {
		key, _, found := strings.Cut(pair, "=")
		if !found {
			return errors.New("a literal must be KEY=VALUE")
		}
		at := slices.IndexFunc(literals, func(old *tree.Node) bool { return strings.HasPrefix(old.Text(), key+"=") })
		if at < 0 {
			return diag.Errorf(items[i].Pos, "%s has no literal with the key %s", name, key).WithHint("use `edit add` for a new key")
		}
		literals[at] = literals[at].WithText(pair, literals[at].Pos)
	}
	item := with(items[i], "literals", listOf(literals))
	if g.NewNamespace != "" {
		item = withTexts(item, "namespace", g.NewNamespace)
	}
	return f.setGenerator(g.Field, items, i, item)
}

// setGenerator runs the generator first, so that what is saved will build.
func (f *File) setGenerator(field string, items []*tree.Node, i int, item *tree.Node) (err error) {
	if args := decoded[kustomization.SecretArgs](item); field == Secrets {
		_, err = resmap.FromSecretArgs(f.loadSource, nil, args)
	} else {
		_, err = resmap.FromConfigMapArgs(f.loadSource, nil, args.ConfigMapArgs)
	}
	items[i] = item
	f.setItems(field, items)
	// What comes from the command line has no position to note.
	return diag.Amend(err, func(d *diag.Diagnostic) {
		d.Notes = slices.DeleteFunc(slices.Clone(d.Notes), func(note string) bool { return strings.HasSuffix(note, " at ") })
	})
}

func (f *File) loadSource(name string) (*diag.File, error) {
	if !remote.IsHTTP(name) {
		return f.folder.Load(name)
	}
	text, err := f.env.Remote.Download(f.env.Context, name)
	return &diag.File{Name: remote.Redact(name), Text: text}, err
}

// RemoveGenerators fails only if none of the names is there.
func (f *File) RemoveGenerators(names []string, g Generator) error {
	var missing diag.List
	for _, name := range names {
		if f.removeItems(g.Field, g.is(name)) == 0 {
			missing = append(missing, f.noGenerator(name, g))
		}
	}
	if len(missing) == len(names) {
		return missing
	}
	for _, d := range missing {
		f.warn(d.Pos, "%s", d.Message)
	}
	return nil
}

func (f *File) noGenerator(name string, g Generator) *diag.Diagnostic {
	return diag.Errorf(diag.Pos{File: f.source.File}, "%s has no entry %q in the namespace %s", g.Field, name, cmp.Or(g.Namespace, "default"))
}
