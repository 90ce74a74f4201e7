package build

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/remote"
)

// A Target is a kustomization to be built.
type Target struct {
	Name   string   // as the user would write it
	Layers []*Layer // its own, then all that it includes; none if it could not be found
	Err    error    // what the plan alone shows to be wrong

	top    *Layer
	copied []copied
}

// IsPattern reports whether a target has the form DIR/..., and so may stand for many.
func IsPattern(target string) bool {
	return target == "..." || strings.HasSuffix(filepath.ToSlash(target), "/...")
}

// Plan reads the kustomizations of some targets, and returns each target once, in
// order. DIR/... stands for each kustomization under DIR that no other one there
// includes. A fault is recorded in its target, so that it hides no other.
//
// Plan must not run at the same time as any other call on s.
func (s *Session) Plan(ctx context.Context, names ...string) []*Target {
	groups := make([][]*Target, len(names))
	for i, name := range names {
		groups[i] = []*Target{{Name: name}}
		if IsPattern(name) {
			groups[i] = s.discover(ctx, name)
		}
	}
	all := slices.Concat(groups...)
	_ = parallel.For(len(all), func(i int) (panicked error) {
		if t := all[i]; t.Err == nil {
			defer parallel.Recover(&t.Err)
			t.top, t.Err = s.top(ctx, t.Name)
			t.Name = remote.Redact(t.Name)
		}
		return nil
	})
	for _, t := range all {
		if t.top != nil {
			v := survey{seen: map[*Layer]bool{}}
			if t.Err, t.Layers = v.visit(t.top), v.layers; t.Err == nil && v.repeats {
				t.copied = findCopied(v.bottomUp)
			}
		}
	}

	for i, name := range names {
		if IsPattern(name) {
			groups[i] = outermost(name, groups[i])
		}
	}
	planned := map[*Layer]bool{}
	return slices.DeleteFunc(slices.Concat(groups...), func(t *Target) bool {
		repeated := t.top != nil && planned[t.top]
		planned[t.top] = true
		return repeated
	})
}

func (s *Session) top(ctx context.Context, name string) (*Layer, error) {
	if IsRemote(name) {
		e := Entry{Name: name}
		if err := s.fetch(ctx, &e, 0); err != nil || e.Layer != nil {
			return e.Layer, err
		}
		return nil, diag.Errorf(diag.Pos{}, "%s is a file, but a target is a folder with a kustomization", remote.Redact(name))
	}
	root := s.workingDir
	dir, isDir, err := root.Resolve(name)
	if err == nil && !isDir {
		err = diag.Errorf(diag.Pos{}, "%s is a file, but a target is a folder with a kustomization", name).
			WithHint("build %s", filepath.Dir(name))
	}
	if err != nil {
		return nil, err
	}
	root.Dir = dir
	return s.layer(ctx, root, "", 0), nil
}

// discover returns a target for each folder with a kustomization under the DIR of DIR/....
func (s *Session) discover(ctx context.Context, pattern string) []*Target {
	name := filepath.Clean(strings.TrimSuffix(pattern, "...") + ".")
	dir, _, err := s.workingDir.Resolve(name)
	var targets []*Target
	if err == nil {
		targets, err = walk(ctx, s.FS, dir, name)
	}
	if err != nil {
		return []*Target{{Name: pattern, Err: err}}
	}
	return targets
}

// walk follows no link, and so cannot loop.
func walk(ctx context.Context, fsys load.FileSystem, dir, name string) ([]*Target, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := fsys.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	found := make([][]*Target, 1+len(entries))
	var folders []int
	for i, entry := range entries {
		if entry.IsDir() && entry.Name() != ".git" {
			folders = append(folders, i)
		} else if slices.Contains(kustomization.FileNames(), entry.Name()) {
			found[0] = []*Target{{Name: name}}
		}
	}
	err = parallel.For(len(folders), func(i int) (err error) {
		child := entries[folders[i]].Name()
		found[1+folders[i]], err = walk(ctx, fsys, filepath.Join(dir, child), filepath.Join(name, child))
		return err
	})
	return slices.Concat(found...), err
}

// outermost drops the targets that another includes, and Components, which mean
// nothing alone. Those in a cycle include each other, and stay to report it.
func outermost(pattern string, targets []*Target) []*Target {
	included := map[*Layer]bool{}
	for _, t := range targets {
		if t.Err == nil && !t.isComponent() {
			for _, l := range t.Layers[1:] {
				included[l] = true
			}
		}
	}
	targets = slices.DeleteFunc(targets, func(t *Target) bool { return included[t.top] || t.isComponent() })
	if len(targets) == 0 {
		return []*Target{{Name: pattern, Err: diag.Errorf(diag.Pos{}, "%s matches no kustomization", pattern)}}
	}
	return targets
}

func (t *Target) isComponent() bool {
	return t.top != nil && t.top.Spec != nil && t.top.Spec.IsComponent()
}
