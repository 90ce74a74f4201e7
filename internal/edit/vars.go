package edit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/edit/yamledit"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/internal/yamlio"
	"github.com/strake-dev/strake/resource"
)

// A manifest is a file of resources or patches in which a var may be used.
type manifest struct {
	textFile
	objects []*resource.Resource
	target  *kustomization.Selector // of a patch
}

// fixVars makes a replacement of each var, and puts a placeholder where it was used.
func (f *File) fixVars() error {
	manifests, err := f.manifests(f.folder.Dir, f.root, map[string]bool{f.folder.Dir: true})
	if err != nil {
		return err
	}
	replacements := f.items("replacements")
	for _, item := range f.items("vars") {
		v := decoded[kustomization.Var](item)
		var targets []*tree.Node
		for _, m := range manifests {
			found, err := m.targets("$(" + v.Name + ")")
			if err != nil {
				return err
			}
			if targets = append(targets, found...); len(found) > 0 {
				c := cmp.Or(f.others[m.path], &change{m.textFile, m.Text})
				c.text, f.others[m.path] = strings.ReplaceAll(c.text, "$("+v.Name+")", v.Name+"_PLACEHOLDER"), c
			}
		}
		if len(targets) == 0 {
			f.warn(item.Pos, "the var %s is removed, since no resource or patch file below this kustomization uses it", v.Name)
			continue
		}
		replacements = append(replacements, with(with(nil, "source", sourceNode(v)), "targets", listOf(targets)))
	}
	f.move("vars", "replacements", replacements)
	return nil
}

func sourceNode(v kustomization.Var) *tree.Node {
	source := kustomization.Selector{ResId: v.ObjRef.ResId}
	if apiVersion := v.ObjRef.APIVersion; apiVersion != "" {
		slash := strings.IndexByte(apiVersion, '/')
		source.Group, source.Version = apiVersion[:max(slash, 0)], apiVersion[slash+1:]
	}
	// A var writes ports[0] where a replacement writes ports.0.
	path := v.FieldRef.FieldPath
	path = strings.ReplaceAll(strings.ReplaceAll(path, ".[", "["), "[", ".[")
	steps := strings.Split(path, ".")
	for i, step := range steps {
		if index, err := strconv.Atoi(strings.Trim(step, "[]")); err == nil {
			steps[i] = strconv.Itoa(index)
		}
	}
	return withTexts(selectorNode(&source), "fieldPath", strings.Join(steps, "."))
}

// manifests finds the local files of the kustomization k in dir, and of those below it.
func (f *File) manifests(dir string, k *tree.Node, seen map[string]bool) (manifests []manifest, err error) {
	var entries []kustomization.Patch
	for _, field := range []string{"resources", "bases", "components", "patchesStrategicMerge"} {
		for _, item := range get(k, field).Entries() {
			entries = append(entries, kustomization.Patch{Path: item.Text()})
		}
	}
	for _, entry := range append(entries, decoded[[]kustomization.Patch](get(k, "patches"))...) {
		path, isDir, err := f.folder.FS.Resolve(dir, entry.Path)
		if err != nil || seen[path] {
			continue // it is remote or inline
		}
		seen[path] = true
		var found []manifest
		if isDir {
			found, err = f.manifestsOfBase(path, seen)
		} else {
			found, err = f.readManifest(path, entry.Target)
		}
		if err != nil {
			return nil, err
		}
		manifests = append(manifests, found...)
	}
	return manifests, nil
}

func (f *File) manifestsOfBase(dir string, seen map[string]bool) ([]manifest, error) {
	names := kustomizationsIn(dir)
	if len(names) == 0 {
		return nil, nil
	}
	_, k, err := f.readKustomization(filepath.Join(dir, names[0]))
	if err != nil {
		return nil, err
	}
	return f.manifests(dir, k, seen)
}

func (f *File) readManifest(path string, target *kustomization.Selector) ([]manifest, error) {
	file, err := f.readText(path)
	if err != nil || !strings.Contains(file.Text, "$(") {
		return nil, err
	}
	docs, err := yamlio.Parse(file.File)
	if err != nil {
		return nil, err
	}
	objects, err := resource.FromDocumentsUnchecked(slices.DeleteFunc(docs, (*tree.Node).IsList)) // a list is a JSON patch
	return []manifest{{file, objects, target}}, err
}

// targets returns a replacement's target for each value that holds reference.
func (m manifest) targets(reference string) (targets []*tree.Node, err error) {
	for _, object := range m.objects {
		selector := selectorNode(cmp.Or(m.target, &kustomization.Selector{ResId: object.ID()}))
		eachString(object.Root(), nil, func(path []string, value *tree.Node) {
			if err != nil || !strings.Contains(value.Value, reference) {
				return
			}
			var options *tree.Node
			options, err = partOptions(value, reference)
			target := appended(with(nil, "options", options), "fieldPaths", yamledit.String(strings.Join(path, ".")))
			targets = append(targets, target.With("select", selector))
		})
	}
	return targets, err
}

func eachString(n *tree.Node, path []string, visit func(path []string, value *tree.Node)) {
	if n.Kind == tree.String {
		visit(path, n)
	}
	for i, item := range n.Items {
		eachString(item, append(path, strconv.Itoa(i)), visit)
	}
	for _, field := range n.Fields {
		key := field.Key
		if strings.Contains(key, ".") {
			key = "[" + key + "]"
		}
		eachString(field.Value, append(path, key), visit)
	}
}

// partOptions returns the delimiter and index that pick reference out of value, or nil if it is the whole.
func partOptions(value *tree.Node, reference string) (*tree.Node, error) {
	before, after, _ := strings.Cut(value.Value, reference)
	if before+after == "" {
		return nil, nil
	}
	around := []rune(before + after)
	delimiter := string(around[max(len([]rune(before))-1, 0)])
	index := slices.Index(strings.Split(value.Value, delimiter), reference)
	if index < 0 || strings.Contains(after, reference) {
		return nil, diag.Errorf(value.Pos, "a replacement cannot stand for %s here", reference).
			WithHint("the var must occur once, and be the whole value or one of its parts between equal delimiters")
	}
	options := withTexts(nil, "delimiter", delimiter)
	if index > 0 {
		options = with(options, "index", literal(tree.Int, strconv.Itoa(index)))
	}
	return options, nil
}
