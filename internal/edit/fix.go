package edit

import (
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/tree"
)

// FixOptions say how far [File.Fix] goes.
type FixOptions struct {
	Vars  bool // turn vars into replacements, which changes the files that use them
	Force bool // accept a result that builds something else

	// Build returns the output of the working folder as fsys shows it.
	Build func(fsys load.FileSystem) (string, error)
}

// Fix replaces deprecated fields, and returns a line for each that it replaced.
// It fails if the result would not build what the kustomization builds now.
func (f *File) Fix(options FixOptions) (fixed []string, err error) {
	f.addTypeFields()
	f.fold("bases", "resources")
	f.fold("imageTags", "images")
	f.fixEnvs()
	f.fixHelm()
	f.fixPatches()
	if err := f.fixLabels(); err != nil {
		return nil, err
	}
	if options.Vars {
		if err := f.fixVars(); err != nil {
			return nil, err
		}
	} else if vars := f.root.Field(spelling(f.root, "vars")); vars != nil {
		f.env.Log.Add(diag.Warnf(vars.Pos, "vars are left as they are").WithHint("pass --vars to turn them into replacements"))
	}
	for _, line := range []string{
		"bases -> resources", "imageTags -> images", "helmChartInflationGenerator -> helmCharts", "patchesJson6902 -> patches",
		"patchesStrategicMerge -> patches", "commonLabels -> labels", "vars -> replacements",
	} {
		if field, _, _ := strings.Cut(line, " "); get(f.old, field) != nil && get(f.root, field) == nil {
			fixed = append(fixed, line)
		}
	}
	return fixed, f.checkBuild(options)
}

func (f *File) fixEnvs() {
	for _, field := range []string{ConfigMaps, Secrets} {
		items := f.items(field)
		for i, item := range items {
			if env := get(item, "env"); env.Text() != "" {
				items[i] = with(appended(item, "envs", env), "env", nil)
			}
		}
		f.setItems(field, items)
	}
}

func (f *File) fixHelm() {
	const field = "helmChartInflationGenerator"
	chartKeys := map[string]string{
		"chartname": "name", "chartversion": "version", "chartrepourl": "repo", "values": "valuesFile",
		"valueslocal": "valuesInline", "valuesmerge": "valuesMerge", "releasename": "releaseName",
	}
	globalKeys := map[string]string{"charthome": "chartHome", "helmhome": "configHome"}
	charts, hasGlobals := f.items("helmCharts"), !get(f.root, "helmGlobals").IsNull()
	for _, old := range f.items(field) {
		var fields []tree.Field
		for _, pair := range old.Pairs() {
			if key := strings.ToLower(pair.Key); chartKeys[key] != "" {
				fields = append(fields, tree.Field{Key: chartKeys[key], Value: pair.Value, Pos: pair.Pos})
			} else if globalKeys[key] != "" && !hasGlobals && !isNothing(pair.Value) {
				f.root = with(f.root, "helmGlobals", with(get(f.root, "helmGlobals"), globalKeys[key], pair.Value))
			} else {
				f.warn(pair.Pos, "%s is removed, since it has no effect on the build", pair.Key)
			}
		}
		charts = append(charts, tree.NewMap(old.Pos, fields...))
	}
	f.move(field, "helmCharts", charts)
}

// fixPatches keeps the order in which a build applies the three lists.
func (f *File) fixPatches() {
	patches := f.items("patchesStrategicMerge")
	for i, old := range patches {
		key := "path"
		if _, _, err := f.folder.Resolve(old.Text()); err != nil && (strings.Contains(old.Text(), ": ") || strings.ContainsAny(old.Text(), "\n{")) {
			key = "patch"
		}
		patches[i] = tree.NewMap(old.Pos, tree.Field{Key: key, Value: old})
	}
	f.move("patchesStrategicMerge", "patches", append(patches, f.items("patches")...))
	f.fold("patchesJson6902", "patches")
}

func (f *File) fixLabels() error {
	common, labels := get(f.root, "commonLabels"), f.items("labels")
	for _, label := range labels {
		for _, pair := range get(label, "pairs").Pairs() {
			if other := common.Field(pair.Key); other != nil {
				return diag.Errorf(pair.Pos, "the label %s is under both labels and commonLabels", pair.Key).
					WithNote("it is also set at %s", other.Pos).WithHint("remove one of them")
			}
		}
	}
	if !common.IsEmpty() {
		labels = append(labels, with(with(nil, "includeSelectors", literal(tree.Bool, "true")), "pairs", common))
	}
	f.move("commonLabels", "labels", labels)
	return nil
}

func (f *File) checkBuild(options FixOptions) error {
	changes, err := f.changes()
	if err != nil || len(changes) == 0 || options.Force {
		return err
	}
	before, err := options.Build(load.Disk{})
	if err != nil {
		f.env.Log.Add(diag.Warnf(diag.Pos{}, "the fix is not checked, since the kustomization does not build as it is").WithNote("%s", diag.From(err)[0]))
		return f.env.Context.Err()
	}
	after, err := options.Build(overlay{changes: changes})
	if after == before && err == nil {
		return nil
	}
	d := diag.Errorf(diag.Pos{File: f.source.File}, "nothing was written, since the fix would change what is built").
		WithHint("pass --force to write it anyway, and finish it by hand")
	if err != nil {
		return d.WithNote("the build would fail: %s", diag.From(err)[0].Summary())
	}
	return d.WithNote("the output would first differ on line %d", firstDifference(before, after))
}

func firstDifference(a, b string) int {
	left, right := slices.Collect(strings.Lines(a)), slices.Collect(strings.Lines(b))
	line := 0
	for line < min(len(left), len(right)) && left[line] == right[line] {
		line++
	}
	return line + 1
}

// An overlay is the disk as it would be after some changes.
type overlay struct {
	load.Disk
	changes map[string]*change
}

func (o overlay) ReadFile(path string) (string, error) {
	if c := o.changes[path]; c != nil {
		return c.encode(c.text), nil
	}
	return o.Disk.ReadFile(path)
}
