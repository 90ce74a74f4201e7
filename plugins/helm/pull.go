package helm

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/strake-dev/strake/api/diag"
)

// ensureChart pulls the chart into its folder, unless it is there.
func (g *generator) ensureChart(ctx context.Context, helm client, scratch string) error {
	chart := g.chart
	switch {
	case isDir(g.path):
		return nil
	case chart.Repo == "":
		return diag.Errorf(chart.At("name").Pos(), "there is no chart in %s", g.name).
			WithHint("put it there, or set repo to pull it").Suggesting(chart.Name, folders(filepath.Dir(g.path)))
	case !filepath.IsLocal(chart.Name) || strings.ContainsAny(chart.Version, `/\`):
		return errors.New("this name and version would put the chart outside chartHome")
	}

	unpacked := filepath.Join(scratch, "pulled")
	args := arguments{"pull", "--untar", "--untardir", unpacked}
	if strings.HasPrefix(chart.Repo, "oci://") {
		args = append(args, strings.TrimSuffix(chart.Repo, "/")+"/"+chart.Name)
	} else {
		args = append(args, "--repo", chart.Repo, chart.Name)
	}
	args.option("--version", chart.Version)
	args.flag("--devel", chart.Devel)
	_, err := helm.run(ctx, args...)
	if err == nil {
		err = publish(unpacked, g.path)
	}
	return diag.Amend(err, func(d *diag.Diagnostic) { d.Message = "cannot pull the chart " + chart.Name + ": " + d.Message })
}

// publish moves the chart in the folder unpacked to path in one step. A build
// takes any folder there for a whole chart, so none may ever see a part of one.
func publish(unpacked, path string) error {
	for _, name := range folders(unpacked) {
		source := filepath.Join(unpacked, name)
		if _, err := os.Stat(filepath.Join(source, "Chart.yaml")); err != nil {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		staging, err := os.MkdirTemp(filepath.Dir(path), ".pull-") // on the same file system
		if err != nil {
			return err
		}
		defer os.RemoveAll(staging)
		staged := filepath.Join(staging, name)
		if err := os.CopyFS(staged, os.DirFS(source)); err != nil {
			return err
		}
		if err := os.Rename(staged, path); err != nil && !isDir(path) { // or else another build was first
			return err
		}
		return nil
	}
	return errors.New("helm unpacked no chart")
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func folders(dir string) []string {
	var names []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}
