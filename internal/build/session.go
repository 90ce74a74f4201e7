// Package build turns kustomizations into resources, in two stages.
//
// [Session.Plan] reads only kustomization files, and links them into a graph of
// [Layer]s. That is enough to list targets, find cycles, and know who shares
// what. [Session.Build] then evaluates a target's layers, each base once:
//
//	load -> generate -> transform -> resolve names
package build

import (
	"context"
	"errors"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/remote"
	"github.com/strake-dev/strake/internal/tree"
	"github.com/strake-dev/strake/plugins/function"
	"github.com/strake-dev/strake/plugins/helm"
	"github.com/strake-dev/strake/resmap"
)

// Options hold for every target of a session.
type Options struct {
	FS           load.FileSystem
	Cache        *Cache
	Fetcher      *remote.Fetcher // nil refuses remote bases and files
	Unrestricted bool

	Order     kustomization.SortOrder // for a target without sortOptions
	ManagedBy bool
	Trace     bool

	Functions function.Options
	Helm      helm.Options
}

// A Session is one look at a file system. Its targets share their bases.
type Session struct {
	Options
	workingDir load.Root

	mu     sync.Mutex
	layers map[layerKey]*Layer
}

// NewSession returns a session in the file system's working folder.
func NewSession(options Options) (*Session, error) {
	dir, _, err := options.FS.Resolve("", ".")
	if err != nil {
		return nil, err
	}
	return &Session{
		Options:    options,
		workingDir: load.Root{FS: options.FS, Dir: dir, Unrestricted: options.Unrestricted, Display: load.RelativeTo(dir)},
		layers:     map[layerKey]*Layer{},
	}, nil
}

// ErrRemoteDisabled is the cause of the error for a remote reference in a session without a fetcher.
var ErrRemoteDisabled = errors.New("remote bases and files are not enabled")

func remoteDisabled(reference string) error {
	return diag.Errorf(diag.Pos{}, "cannot fetch %s: %w", remote.Redact(reference), ErrRemoteDisabled)
}

// loader returns what reads the files that a layer names.
func (s *Session) loader(ctx context.Context, l *Layer) resmap.Loader {
	return func(name string) (*diag.File, error) {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !remote.IsHTTP(name):
			return l.Root.Load(name)
		case s.Fetcher == nil:
			return nil, remoteDisabled(name)
		}
		text, err := s.Fetcher.Download(ctx, name)
		return &diag.File{Name: remote.Redact(name), Text: text}, err
	}
}

// documents returns the content of a YAML file that a layer names at a place.
func (s *Session) documents(ctx context.Context, l *Layer, name string, at kustomization.Source) ([]*tree.Node, error) {
	file, err := s.loader(ctx, l)(name)
	if err != nil {
		return nil, diag.At(at.Pos(), err)
	}
	return s.Cache.parse(file)
}
