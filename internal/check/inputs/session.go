package inputs

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api"
	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/internal/parallel"
)

// gitPrefix makes the rest of a previous state a revision.
const gitPrefix = "git:"

// Settings are [check.Options] as a command line gives them, with paths for objects.
type Settings struct {
	check.Options
	CRDPaths     []string
	PreviousPath string // or git:REF
}

// A Session validates for one command, in one strake-fn. It is an [api.Validator].
type Session struct {
	reader       Reader
	judge        *check.Process
	checker      *check.Checker
	history      *History // nil unless the previous state is a revision
	counterparts counterparts
	warnings     diag.List
}

// Open reads what the settings name. The session lasts until ctx ends. Close it.
func Open(ctx context.Context, reader Reader, settings Settings) (_ *Session, err error) {
	s := &Session{reader: reader, judge: check.NewProcess(ctx)}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	options := settings.Options
	if options.Mode == check.Strict || options.Cluster || len(settings.CRDPaths)+len(options.Catalogues) > 0 {
		s.judge.Prepare() // it is all but sure to be needed
	}
	for _, path := range settings.CRDPaths {
		targets, problems := reader.ForReference().Read(ctx, path)
		if err := problems.Err(); err != nil {
			return nil, err
		}
		found := Objects(targets)
		if options.CRDs = append(options.CRDs, found...); !slices.ContainsFunc(found, check.IsDefinition) {
			s.warnings = append(s.warnings, diag.Warnf(diag.Pos{}, "--crds %s holds no CustomResourceDefinition of apiextensions.k8s.io/v1", path))
		}
	}
	switch ref, isRevision := strings.CutPrefix(settings.PreviousPath, gitPrefix); {
	case isRevision && ref == "":
		return nil, errors.New("--previous git: needs a revision, such as git:HEAD")
	case isRevision && !strings.HasPrefix(ref, "//"):
		s.history = reader.At(ctx, ref)
	case settings.PreviousPath != "":
		targets, problems := reader.ForReference().Read(ctx, settings.PreviousPath)
		if err := problems.Err(); err != nil {
			return nil, err
		}
		options.Previous, s.counterparts = unambiguous(targets), indexCounterparts(targets)
	}
	s.checker = check.New(s.judge, options)
	return s, nil
}

// Close stops the programs that the session started.
func (s *Session) Close() {
	s.judge.Close()
	if s.history != nil {
		s.history.Close()
	}
}

// Validate checks one target of a build.
func (s *Session) Validate(ctx context.Context, built *api.Result) (diag.List, error) {
	var warnings diag.Log
	warnings.Add(s.warnings...)
	targets := []check.Target{TargetOf(built)}
	if err := s.recall(ctx, targets, &warnings); err != nil {
		return nil, err
	}
	report, err := s.checker.Check(ctx, targets...)
	if err != nil {
		return nil, err
	}
	return append(warnings.List(), report.Diagnostics...), nil
}

// recall gives each built target its previous objects.
func (s *Session) recall(ctx context.Context, targets []check.Target, log *diag.Log) error {
	return parallel.For(len(targets), func(i int) (err error) {
		switch t := &targets[i]; {
		case t.Loose:
		case s.history == nil:
			t.Previous = s.counterparts.of(t.Name)
		default:
			var warnings diag.List
			t.Previous, warnings, err = s.history.Built(ctx, t.Name)
			log.Add(warnings...)
		}
		return err
	})
}
