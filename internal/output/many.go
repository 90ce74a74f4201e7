package output

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
)

// A Sink takes the output of many targets, and shows none of it until Commit.
type Sink interface {
	Add(ctx context.Context, target string, yaml io.WriterTo) error
	Commit() error

	// Close gives up whatever was not committed.
	Close()
}

// spoolInMemory is how much a stream holds before it moves to a temporary file.
const spoolInMemory = 32 << 20

type stream struct {
	out     io.Writer
	started bool
	pending [][]byte
	size    int
	file    *os.File
}

// NewStream returns a sink that writes each target to out under a comment that names it.
func NewStream(out io.Writer) Sink { return &stream{out: out} }

func (s *stream) Add(_ context.Context, target string, yaml io.WriterTo) error {
	header := "# " + strings.Map(onOneLine, diag.Printable(filepath.ToSlash(target))) + "\n"
	if s.started {
		header = "---\n" + header
	}
	s.started = true
	if _, err := io.WriteString(s, header); err != nil {
		return err
	}
	_, err := yaml.WriteTo(s)
	return err
}

// onOneLine replaces the two line breaks of YAML that are no control characters.
func onOneLine(char rune) rune {
	if char == '\u2028' || char == '\u2029' {
		return ' '
	}
	return char
}

func (s *stream) Write(p []byte) (n int, err error) {
	if s.size += len(p); s.size <= spoolInMemory {
		s.pending = append(s.pending, bytes.Clone(p))
		return len(p), nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "strake-"); err != nil {
			return 0, err
		}
		_ = os.Remove(s.file.Name()) // at once where the system allows, so that nothing outlives a kill
	}
	return s.file.Write(p)
}

func (s *stream) Commit() error {
	for _, piece := range s.pending {
		if _, err := s.out.Write(piece); err != nil {
			return err
		}
	}
	if s.file == nil {
		return nil
	}
	_, err := io.Copy(s.out, io.NewSectionReader(s.file, 0, int64(s.size)))
	return err
}

func (s *stream) Close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// ManifestsFile is the name of each target's output in a tree.
const ManifestsFile = "manifests.yaml"

type mirror struct {
	*stage
	targets map[string]string // by the folder that each gets
}

// NewTree returns a sink that writes each target to a file in a folder under dir that mirrors the target's own.
func NewTree(dir string) (Sink, error) {
	stage, err := newStage(dir)
	return mirror{stage, map[string]string{}}, err
}

func (m mirror) Add(ctx context.Context, target string, yaml io.WriterTo) error {
	steps := strings.Split(filepath.ToSlash(filepath.Clean(strings.TrimPrefix(target, filepath.VolumeName(target)))), "/")
	steps = slices.DeleteFunc(steps, func(step string) bool { return step == ".." })
	for i, step := range steps {
		if steps[i] = safeName(step); step == ManifestsFile {
			return fmt.Errorf("cannot mirror %s, since %s is the name of each target's file", target, ManifestsFile)
		}
	}
	folder := filepath.Join(append([]string{"."}, steps...)...)
	if other, taken := m.targets[folder]; taken {
		return fmt.Errorf("%s and %s would both be written to %s; build them from a folder above both", other, target, filepath.Join(m.dir, folder))
	}
	m.targets[folder] = target

	var content bytes.Buffer
	if _, err := yaml.WriteTo(&content); err != nil {
		return err
	}
	return m.add(ctx, filepath.Join(folder, ManifestsFile), content.Bytes())
}

func (m mirror) Commit() error { return m.commit() }
func (m mirror) Close()        { m.discard() }
