package edit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/edit/yamledit"
	"github.com/strake-dev/strake/internal/remote"
	"github.com/strake-dev/strake/internal/tree"
)

// AddPaths adds the paths that a list such as resources lacks.
func (f *File) AddPaths(field string, paths []string) {
	if field == "resources" {
		f.fold("bases", field)
	}
	items := f.items(field)
	listed := make(map[string]*tree.Node, len(items))
	for _, item := range items {
		listed[item.Text()] = item
	}
	for _, path := range paths {
		if item := listed[path]; item != nil {
			f.warn(item.Pos, "%s is already listed under %s", remote.Redact(path), field)
		} else if filepath.Clean(path) != f.source.Name {
			listed[path] = yamledit.String(path)
			items = append(items, listed[path])
		}
	}
	f.setItems(field, items)
}

// AddBases adds resources that must exist, and must not be listed yet.
func (f *File) AddBases(paths []string) error {
	f.fold("bases", "resources")
	for _, path := range paths {
		if _, _, err := f.folder.Resolve(path); err != nil {
			return err
		}
	}
	return f.addNew("resources", paths)
}

func (f *File) addNew(field string, texts []string) error {
	for _, text := range texts {
		items := f.items(field)
		if i := slices.IndexFunc(items, func(item *tree.Node) bool { return item.Text() == text }); i >= 0 {
			return diag.Errorf(items[i].Pos, "%s is already listed under %s", text, field)
		}
		f.setItems(field, append(items, yamledit.String(text)))
	}
	return nil
}

// RemovePaths removes the entries of a list that match a pattern.
func (f *File) RemovePaths(field string, patterns []string) error {
	if field == "resources" {
		f.fold("bases", field)
	}
	listed := f.items(field)
	unwanted := map[*tree.Node]bool{}
	for _, pattern := range patterns {
		found := false
		for _, item := range listed {
			matches, err := filepath.Match(pattern, item.Text())
			if err != nil {
				return badPattern(pattern)
			}
			if matches || item.Text() == pattern {
				unwanted[item], found = true, true
			}
		}
		if !found {
			f.warn(diag.Pos{}, "nothing under %s matches %s", field, remote.Redact(pattern))
		}
	}
	f.removeItems(field, func(item *tree.Node) bool { return unwanted[item] })
	return nil
}

func badPattern(pattern string) error {
	return fmt.Errorf("%s is not a valid pattern", remote.Redact(pattern))
}

// glob leaves out hidden files, unless the pattern asks for them.
func glob(pattern string) ([]string, error) {
	isHidden := func(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, badPattern(pattern)
	}
	if !isHidden(pattern) {
		paths = slices.DeleteFunc(paths, isHidden)
	}
	for i, path := range paths {
		paths[i] = filepath.ToSlash(path)
	}
	return paths, nil
}

// FindFiles expands patterns, and warns of each that matches nothing.
func (f *File) FindFiles(patterns ...string) (paths []string, err error) {
	for _, pattern := range patterns {
		matches, err := glob(pattern)
		if err != nil {
			return nil, err
		}
		if len(matches) == 0 {
			f.warn(diag.Pos{}, "no file matches %s", remote.Redact(pattern))
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}

// FindBases expands patterns, each of which must match something or be a URL that can be fetched.
func (f *File) FindBases(patterns []string) (paths []string, err error) {
	for _, pattern := range patterns {
		matches, err := glob(pattern)
		if len(matches) == 0 {
			matches, err = []string{pattern}, f.confirm(pattern)
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}

func (f *File) confirm(reference string) error {
	if remote.IsHTTP(reference) {
		if _, err := f.env.Remote.File(f.env.Context, reference); !errors.Is(err, remote.ErrNotAFile) {
			return err
		}
	}
	repo, isRepo, err := remote.ParseRepo(reference)
	if err != nil {
		return err
	}
	if !isRepo {
		_, _, err := f.folder.Resolve(reference)
		return err
	}
	dir, err := f.env.Remote.Checkout(f.env.Context, repo)
	if err != nil {
		return err
	}
	if info, err := os.Stat(filepath.Join(dir, repo.Path)); err != nil || !info.IsDir() {
		return fmt.Errorf("%s has no folder %s", repo.URL, repo.Path)
	}
	return nil
}
