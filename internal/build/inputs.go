package build

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/parallel"
	"github.com/strake-dev/strake/internal/remote"
	"github.com/strake-dev/strake/plugins/helm"
)

// Inputs are what one layer reads for itself, leaving out the layers that it includes.
// Two layers with equal Reads, whose files have equal content, do the same work.
type Inputs struct {
	Reads  []Read
	Listed []string // folders in which a new file could match a pattern, or join a chart
	Charts []string // folders that helm reads from the disk; those still to be pulled are absent

	// Doubt, if not nil, says why the result may depend on more than this.
	Doubt     *diag.Diagnostic
	Functions bool // it may run some
}

// A Read is a file or a base that a layer names.
type Read struct {
	Named, Path string // absolute, before and after following links
	IsDir       bool
	Pulled      bool // it is part of a chart whose repository and version say what it holds
}

// Inputs finds what each local layer of some targets reads. It builds only folders of
// plugin configurations, and runs no program. It must not run at the same time as any other call on s.
func (s *Session) Inputs(ctx context.Context, targets []*Target) map[*Layer]*Inputs {
	inputs := map[*Layer]*Inputs{}
	var finders []*inputFinder
	harmless := &Session{Options: Options{FS: s.FS, Cache: s.Cache, Unrestricted: s.Unrestricted}, workingDir: s.workingDir}
	for _, t := range targets {
		for _, l := range t.Layers {
			if inputs[l] == nil && l.Checkout == "" {
				inputs[l] = &Inputs{}
				finders = append(finders, &inputFinder{inputs[l], evaluation{accumulator: harmless.newAccumulator(scope{}), Layer: l}, t.Err == nil})
			}
		}
	}
	_ = parallel.For(len(finders), func(i int) error {
		var panicked error
		defer func() { finders[i].doubt(diag.Pos{}, panicked) }()
		defer parallel.Recover(&panicked)
		finders[i].find(ctx)
		return nil
	})
	for _, t := range targets {
		t.addUsers(0) // lets go of what was built here, without the session's permissions
	}
	return inputs
}

// Missing reports whether there is no kustomization where the target says.
func (t *Target) Missing() bool {
	if t.top != nil {
		return t.top.FileName == ""
	}
	_, unreadable := errors.AsType[*fs.PathError](t.Err)
	return errors.Is(t.Err, fs.ErrNotExist) || IsPattern(t.Name) && !unreadable
}

type inputFinder struct {
	*Inputs
	ev      evaluation
	acyclic bool
}

func (f *inputFinder) doubt(pos diag.Pos, err error) {
	if f.Doubt == nil && err != nil {
		f.Doubt = diag.From(diag.At(pos, err))[0]
	}
}

func (f *inputFinder) find(ctx context.Context) {
	l := f.ev.Layer
	f.doubt(diag.Pos{}, l.Err)
	if l.FileName != "" {
		f.file(l.FileName, kustomization.Source{})
	}
	k := l.Spec
	if k == nil {
		return
	}
	for _, e := range l.Entries() {
		f.entry(e)
	}
	for _, name := range slices.Concat(k.Resources, k.Bases) {
		if load.IsPattern(name) && !IsRemote(name) {
			f.expand(name, k.Source)
		}
	}
	f.files(k.At("openapi"), k.OpenAPI["path"])
	f.files(k.At("crds"), k.Crds...)
	f.files(k.At("configurations"), k.Configurations...)
	f.files(k.At("patchesStrategicMerge"), slices.DeleteFunc(slices.Clone(k.PatchesStrategicMerge), IsInline)...)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) {
		f.files(patch.Source, f.expand(patch.Path, patch.Source)...)
	}
	f.replacements(k.Replacements)
	for _, args := range k.ConfigMapGenerator {
		f.generator(args)
	}
	for _, args := range k.SecretGenerator {
		f.generator(args.ConfigMapArgs)
	}
	charts, globals := helm.Charts(k)
	for _, chart := range charts {
		f.chart(chart, globals)
	}
	if f.acyclic {
		f.plugins(ctx)
	}
}

func (f *inputFinder) entry(e Entry) {
	named := load.Join(f.ev.Root.Dir, e.Name)
	switch {
	case e.Inline, e.Repo != nil && e.Repo.Pinned():
	case e.Repo != nil, e.Path == "" && remote.IsHTTP(e.Name):
		f.floating(e.Name, e.At)
	case e.Err != nil:
		f.doubt(e.At.Pos(), e.Err)
	case e.Layer != nil:
		f.Reads = append(f.Reads, Read{Named: named, Path: e.Layer.Root.Dir, IsDir: true})
	default:
		f.Reads = append(f.Reads, Read{Named: named, Path: e.Path})
	}
}

func (f *inputFinder) floating(reference string, at kustomization.Source) {
	f.doubt(at.Pos(), errors.New(remote.Redact(reference)+" is not pinned to a commit, and so may change at any time"))
}

// files takes the names of a field, in which "" stands for none.
func (f *inputFinder) files(at kustomization.Source, names ...string) {
	for _, name := range names {
		if remote.IsHTTP(name) {
			f.floating(name, at)
		} else if name != "" {
			f.file(name, at)
		}
	}
}

func (f *inputFinder) file(name string, at kustomization.Source) {
	path, isDir, err := f.ev.Root.Resolve(name)
	if f.doubt(at.Pos(), err); err == nil {
		f.Reads = append(f.Reads, Read{Named: load.Join(f.ev.Root.Dir, name), Path: path, IsDir: isDir})
	}
}

// expand returns what a name stands for, and notes where a pattern looks.
func (f *inputFinder) expand(name string, at kustomization.Source) []string {
	if remote.IsHTTP(name) || !load.IsPattern(name) {
		return []string{name}
	}
	root := f.ev.Root
	root.FS = listingRecorder{root.FS, f.Inputs}
	names, err := root.Expand(name)
	f.doubt(at.Pos(), err)
	return names
}

type listingRecorder struct {
	load.FileSystem
	inputs *Inputs
}

func (r listingRecorder) ReadDir(path string) ([]fs.DirEntry, error) {
	r.inputs.Listed = append(r.inputs.Listed, filepath.Clean(path))
	return r.FileSystem.ReadDir(path)
}

func (f *inputFinder) replacements(fields []kustomization.ReplacementField) {
	for _, field := range fields {
		f.files(field.Source, field.Path)
	}
}

func (f *inputFinder) generator(args kustomization.ConfigMapArgs) {
	f.files(args.At("envs"), args.Envs...)
	f.files(args.At("env"), args.Env)
	for _, source := range args.Files {
		f.files(args.At("files"), source[strings.IndexByte(source, '=')+1:])
	}
}
