package api

import (
	"context"
	"io/fs"
	"path/filepath"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/remote"
	"github.com/strake-dev/strake/plugins/function"
	"github.com/strake-dev/strake/plugins/helm"
)

// Options say what a build may do. The zero value builds from disk, as
// `kustomize build` does without flags, except that it fetches nothing.
type Options struct {
	// FS is all that the build reads through. Nil means the disk.
	FS FileSystem

	// Unrestricted lets a kustomization read files outside its own folder.
	Unrestricted bool

	// Order is for a target without sortOptions. Empty means [kustomization.LegacyOrder].
	Order kustomization.SortOrder

	// ManagedByLabel is the buildMetadata option of that name, for every target.
	ManagedByLabel bool

	// FailOnWarning makes every warning an error.
	FailOnWarning bool

	// Remote, if not nil, allows git bases and HTTP files.
	Remote *RemoteOptions

	Functions function.Options
	Helm      helm.Options

	// Validator, if not nil, checks each built target.
	Validator Validator

	// Trace keeps each resource's history, in the LastStep of its Meta.
	Trace bool
}

// RemoteOptions say where fetched bases are kept (CacheDir), and whether to use only those (Offline).
type RemoteOptions = remote.Options

// A Validator checks a built target. A finding that is an error fails the build.
// It may be called for several targets at once, and must not change what it is given.
type Validator interface {
	Validate(ctx context.Context, built *Result) (diag.List, error)
}

// A FileSystem has the three methods that a build reads through: Resolve, which
// follows links, ReadFile and ReadDir. [FromFS] makes one of any [fs.FS].
type FileSystem = load.FileSystem

// FromFS returns a FileSystem whose top, and working folder, is the top of fsys.
// No path and no symbolic link leads out of it.
func FromFS(fsys fs.FS) FileSystem {
	return load.Mount(fsys, filepath.FromSlash("/"))
}
