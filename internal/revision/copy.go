package revision

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/strake-dev/strake/internal/build"
	"github.com/strake-dev/strake/internal/git"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/process"
)

// NeedsCopy reports whether a target of this revision runs a program that must not see the
// work tree: helm and functions read the disk for themselves.
func (r *Revision) NeedsCopy(side Side, t *build.Target) bool {
	return slices.ContainsFunc(t.Layers, func(l *build.Layer) bool {
		inputs := side.inputs[l]
		return inputs != nil && (inputs.Functions && !r.Changed.IsEmpty() || len(inputs.Charts) > 0 && !r.chartsAreOnDisk(inputs))
	})
}

func (r *Revision) chartsAreOnDisk(inputs *build.Inputs) bool {
	for _, chart := range inputs.Charts {
		path, _, err := r.Resolve("", chart)
		onDisk, _, diskErr := load.Disk{}.Resolve("", chart)
		if toBePulled := err != nil && diskErr != nil; !toBePulled && (path != onDisk || r.Changed.Touches(path)) {
			return false
		}
	}
	// A link in a chart may lead to a changed file outside it.
	return !slices.ContainsFunc(inputs.Reads, func(read build.Read) bool { return read.Named != read.Path && r.Changed.Has(read.Path) })
}

// A Copy is a revision written to a temporary folder. As a [load.FileSystem] it is the
// disk, with a working folder that stands in the copy where the real one does in the work tree.
type Copy struct {
	load.Disk
	Remove func() // deletes the copy

	scratch, workingDir string
}

// Copy writes out the revision, with the ignored files that some of its targets may need. Remove it when done.
func (r *Revision) Copy(ctx context.Context, side Side, targets []*build.Target) (_ *Copy, err error) {
	c := &Copy{}
	if c.scratch, c.Remove, err = process.TempDir(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.Remove()
		}
	}()
	// An index of its own leaves the repository's alone. Open has shown that Ref is no option.
	runner := git.Runner{Dir: r.Top(), Env: []string{"GIT_INDEX_FILE=" + filepath.Join(c.scratch, "index")},
		Config: []string{"core.splitIndex=false", "core.sparseCheckout=false", "submodule.recurse=false"}}
	if _, err = runner.Output(ctx, "read-tree", r.Ref); err != nil {
		return nil, err
	}
	if _, err = runner.Output(ctx, "checkout-index", "--all", "--prefix="+c.pathOf(r.Top())+string(filepath.Separator)); err != nil {
		return nil, err
	}
	for _, path := range side.needed(targets) {
		if err = c.fill(r, path); err != nil {
			return nil, err
		}
	}
	here, _, err := r.Resolve("", ".")
	if err != nil {
		return nil, err
	}
	c.workingDir = c.pathOf(here)
	return c, os.MkdirAll(c.workingDir, 0o755)
}

// needed returns the files that targets read, and the folders from which they run functions.
func (s Side) needed(targets []*build.Target) []string {
	var paths []string
	seen := map[*build.Layer]bool{}
	for _, t := range targets {
		for _, l := range t.Layers {
			if inputs := s.inputs[l]; inputs != nil && !seen[l] {
				if seen[l] = true; inputs.Functions {
					paths = append(paths, l.Root.Dir)
				}
				for _, read := range inputs.Reads {
					if !read.IsDir {
						paths = append(paths, read.Path)
					}
				}
			}
		}
	}
	return paths
}

// pathOf keeps the whole path, so that what lies beside the repository has a place too.
func (c *Copy) pathOf(path string) string {
	return filepath.Join(c.scratch, "root", path[len(filepath.VolumeName(path)):])
}

// fill adds what git has not written at or under path: ignored files, and those of submodules.
func (c *Copy) fill(r *Revision, path string) error {
	if entries, err := r.ReadDir(path); err == nil {
		for _, e := range entries {
			if e.Name() != ".git" && (e.IsDir() || e.Type().IsRegular()) {
				if err := c.fill(r, filepath.Join(path, e.Name())); err != nil {
					return err
				}
			}
		}
		return nil
	}
	if _, err := os.Lstat(c.pathOf(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := r.ReadFile(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(c.pathOf(path)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(c.pathOf(path), []byte(text), mode)
}

// Resolve starts, where dir is empty, at the copy's working folder.
func (c *Copy) Resolve(dir, name string) (path string, isDir bool, err error) {
	if dir == "" && !filepath.IsAbs(name) {
		name = filepath.Join(c.workingDir, name)
	}
	return c.Disk.Resolve(dir, name)
}

// Target returns the name that builds t from the copy.
func (c *Copy) Target(t *build.Target) string { return c.pathOf(t.Layers[0].Root.Dir) }
