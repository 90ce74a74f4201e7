package function

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/companion"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/process"
	"github.com/strake-dev/strake/plugins/krm"
)

// A starter prepares a command. Its caller calls cleanup once the command has ended.
type starter func(ctx context.Context) (cmd *exec.Cmd, cleanup func(), err error)

// A program is a function in a process of its own.
type program struct {
	start       starter
	dir         string
	stderr      io.Writer
	asJSON      bool
	annotations map[string]string
}

func (p program) run(ctx context.Context, list *krm.List) (*krm.List, error) {
	list.Annotations = p.annotations
	encode := list.AsYAML
	if p.asJSON {
		encode = list.AsJSON
	}
	input, err := encode()
	if err != nil {
		return nil, err
	}
	return p.exchange(ctx, input, list.Config.Pos())
}

// exchange runs the program on input. All that it prints is set at pos.
func (p program) exchange(ctx context.Context, input []byte, pos diag.Pos) (*krm.List, error) {
	cmd, cleanup, err := p.start(ctx)
	if err != nil {
		return nil, err
	}
	defer cleanup()
	var lastWords process.Tail
	cmd.Dir, cmd.Stdin, cmd.Stderr = p.dir, bytes.NewReader(input), p.stderr
	if p.stderr == nil {
		cmd.Stderr = &lastWords
	}
	output, runErr := process.Output(ctx, cmd)
	answer, err := parseAnswer(output, pos)
	if runErr == nil {
		return answer, err
	}
	failure := diag.Errorf(diag.Pos{}, "the function failed: %w", runErr)
	if words := lastWords.String(); words != "" {
		failure = failure.WithNote("it said: %s", words)
	}
	if cmd.Process == nil && errors.Is(runErr, fs.ErrNotExist) {
		failure = failure.WithHint("check that the interpreter on its #! line exists, and that its lines do not end in CRLF")
	}
	return answer, failure
}

func (o Options) executable(spec execSpec, dir string) (starter, error) {
	pos := spec.At("path").Pos()
	if !o.EnableExec {
		return nil, diag.Errorf(pos, "exec functions are disabled").WithHint("if you trust this kustomization, pass --enable-exec")
	}
	variables := slices.DeleteFunc(slices.Concat(spec.Envs, o.Env), func(entry string) bool {
		return !strings.Contains(entry, "=") // a bare name is inherited anyway
	})
	// The program is looked for only now, since an earlier function may have made it.
	return func(ctx context.Context) (*exec.Cmd, func(), error) {
		path, err := findProgram(spec.Path, dir)
		if err != nil {
			return nil, nil, diag.At(pos, err)
		}
		cmd := process.Command(ctx, path, spec.Args...)
		cmd.Env = append(environment(), variables...)
		return cmd, func() {}, nil
	}, nil
}

// environment is this process's, with strake's own folder at the end of PATH.
func environment() []string {
	path := slices.DeleteFunc([]string{os.Getenv("PATH"), companion.Dir()}, func(part string) bool { return part == "" })
	return append(os.Environ(), "PATH="+strings.Join(path, string(os.PathListSeparator)))
}

// findProgram looks for a bare name on PATH and beside strake, and for any other from dir.
func findProgram(name, dir string) (string, error) {
	if filepath.Base(name) != name {
		return runnable(name, load.Join(dir, name))
	}
	path, err := exec.LookPath(name)
	if own := companion.Dir(); err != nil && own != "" {
		path, err = exec.LookPath(filepath.Join(own, name))
	}
	if err == nil {
		return path, nil
	}
	missing := diag.Errorf(diag.Pos{}, "%s is not on PATH", name)
	if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
		missing = missing.WithHint("write ./%s for the file in the kustomization's folder", name)
	}
	return "", missing
}

func runnable(name, path string) (string, error) {
	switch found, err := exec.LookPath(path); {
	case err == nil:
		return found, nil
	case errors.Is(err, fs.ErrNotExist):
		return "", diag.Errorf(diag.Pos{}, "%s does not exist", name).WithHint("a relative path starts at the folder of the kustomization that lists the function")
	case errors.Is(err, fs.ErrPermission):
		return "", diag.Errorf(diag.Pos{}, "%s is not executable", name).WithHint("run `chmod +x` on it")
	default:
		return "", err
	}
}
