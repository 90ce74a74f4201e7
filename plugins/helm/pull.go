package helm

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/strake-dev/strake/api/diag"
)

// findChart returns the chart's folder, and pulls it first if it is missing.
func (g *generator) findChart(ctx context.Context, helm client, scratch string) (folder string, err error) {
	chart := g.chart
	switch {
	case isDir(g.path):
		return g.path, nil
	case chart.Repo == "":
		return "", diag.Errorf(chart.At("name").Pos(), "there is no chart in %s", g.name).
			WithHint("put it there, or set repo to pull it").Suggesting(chart.Name, folders(filepath.Dir(g.path)))
	case !filepath.IsLocal(chart.Name) || strings.ContainsAny(chart.Version, `/\`):
		return "", errors.New("this name and version would put the chart outside chartHome")
	}
	if folder, err = g.pull(ctx, helm, filepath.Join(scratch, "pulled")); err == nil && !g.readOnly {
		folder, err = g.path, publish(folder, g.path)
	}
	return folder, diag.Amend(err, func(d *diag.Diagnostic) { d.Message = "cannot pull the chart " + chart.Name + ": " + d.Message })
}

func (g *generator) pull(ctx context.Context, helm client, into string) (folder string, err error) {
	chart := g.chart
	args := arguments{"pull", "--untar", "--untardir", into}
	if strings.HasPrefix(chart.Repo, "oci://") {
		args = append(args, strings.TrimSuffix(chart.Repo, "/")+"/"+chart.Name)
	} else {
		args = append(args, "--repo", chart.Repo, chart.Name)
	}
	args.option("--version", chart.Version)
	args.flag("--devel", chart.Devel)
	if _, err := helm.run(ctx, args...); err != nil {
		return "", err
	}
	for _, name := range folders(into) {
		if _, err := os.Stat(filepath.Join(into, name, "Chart.yaml")); err == nil {
			return filepath.Join(into, name), nil
		}
	}
	return "", errors.New("helm unpacked no chart")
}

// publish copies a chart to path in one step. A build takes any folder there
// for a whole chart, so none may ever see a part of one.
func publish(chart, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(path), ".pull-") // on the same file system
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, "chart")
	if err := os.CopyFS(staged, os.DirFS(chart)); err != nil {
		return err
	}
	if err := os.Rename(staged, path); err != nil && !isDir(path) { // or else another build was first
		return err
	}
	return nil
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
