package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/resource"
)

func (f *inputFinder) plugins(ctx context.Context) {
	for _, entries := range [][]Entry{f.ev.Generators, f.ev.Transformers, f.ev.Validators} {
		configs, err := f.ev.pluginConfigs(ctx, entries)
		if err != nil {
			f.Functions = true
			f.doubt(entries[0].At.Pos(), err)
		}
		for _, config := range configs {
			if config.APIVersion() == builtinVersion {
				f.doubt(config.Pos(), f.builtin(builtinConfig{f.ev, kustomization.SourceOf(config.Root()), config}))
			} else {
				f.function(config)
			}
		}
	}
}

func (f *inputFinder) function(config *resource.Resource) {
	f.Functions = true
	f.doubt(config.Pos(), fmt.Errorf("%s is a function, and so may read anything", config))
}

func (f *inputFinder) builtin(c builtinConfig) (err error) {
	switch c.config.Kind() {
	case "ConfigMapGenerator", "SecretGenerator":
		var args kustomization.ConfigMapArgs
		err = c.decode(&args)
		f.generator(args)
	case "HelmChartInflationGenerator":
		var args struct {
			kustomization.HelmGlobals
			kustomization.HelmChart
		}
		err = c.decode(&args)
		f.chart(args.HelmChart, args.HelmGlobals)
	default:
		var args struct {
			Path           string                           `json:"path"`
			Paths          []string                         `json:"paths"`
			Patches        string                           `json:"patches"`
			TargetFilePath string                           `json:"targetFilePath"`
			Replacements   []kustomization.ReplacementField `json:"replacements"`
		}
		err = c.decode(&args)
		f.files(c.Source, slices.DeleteFunc(append(args.Paths, args.Patches, args.TargetFilePath), IsInline)...)
		f.files(c.Source, f.expand(args.Path, c.Source)...)
		f.replacements(args.Replacements)
	}
	return err
}

func (f *inputFinder) chart(chart kustomization.HelmChart, globals kustomization.HelmGlobals) {
	f.files(chart.At("valuesFile"), chart.ValuesFile)
	f.files(chart.At("additionalValuesFiles"), chart.AdditionalValuesFiles...)

	home := cmp.Or(globals.ChartHome, "charts")
	if chart.Repo != "" && chart.Version != "" {
		home = filepath.Join(home, chart.Name+"-"+chart.Version)
	}
	named := load.Join(f.ev.Root.Dir, filepath.Join(home, chart.Name))
	f.Charts = append(f.Charts, named)
	pinned := chart.Repo != "" && isExactVersion(chart.Version)

	path, _, err := f.ev.Root.Resolve(filepath.Join(home, chart.Name))
	switch {
	case err == nil:
		err = f.chartFolder(Read{Named: named, Path: path, Pulled: pinned}, map[string]bool{})
	case !errors.Is(err, fs.ErrNotExist) || chart.Repo == "":
	case pinned:
		err = nil
	default:
		err = fmt.Errorf("the chart %s has no exact version, and so may change at any time", chart.Name)
	}
	f.doubt(chart.Pos(), err)
}

// isExactVersion tells 1.2.3 from the ranges that helm also takes, such as 1.2, 1.2.x and ^1.2.3.
func isExactVersion(version string) bool {
	numbers := strings.TrimPrefix(version, "v")
	if suffix := strings.IndexAny(numbers, "-+"); suffix >= 0 {
		numbers = numbers[:suffix]
	}
	return strings.Count(numbers, ".") == 2 && strings.Trim(numbers, "0123456789.") == "" && !strings.ContainsAny(version, " ,|")
}

// chartFolder follows links, as helm does.
func (f *inputFinder) chartFolder(folder Read, seen map[string]bool) error {
	if seen[folder.Path] {
		folder.IsDir = true
		f.Reads = append(f.Reads, folder)
		return nil
	}
	seen[folder.Path] = true
	fsys := listingRecorder{f.ev.Root.FS, f.Inputs}
	entries, err := fsys.ReadDir(folder.Path)
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name()
		read := Read{Named: filepath.Join(folder.Named, name), Pulled: folder.Pulled}
		read.Path, read.IsDir, err = fsys.Resolve(folder.Path, name)
		switch {
		case err != nil || name == ".git":
		case read.IsDir:
			err = f.chartFolder(read, seen)
		default:
			f.Reads = append(f.Reads, read)
		}
	}
	return err
}
