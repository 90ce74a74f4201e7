package check

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"sync"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/companion"
	"github.com/strake-dev/strake/internal/process"
)

// A Process is a [Judge] in strake-fn. It is started when it is first needed, and
// then serves every request, so that many targets compile a schema only once.
type Process struct {
	start func() error
	stop  context.CancelFunc

	mu      sync.Mutex // held for a whole exchange
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *json.Decoder
	stderr  process.Tail
	failure error
}

// NewProcess returns a judge that lives no longer than ctx. Close it.
func NewProcess(ctx context.Context) *Process {
	p := &Process{}
	ctx, p.stop = context.WithCancel(ctx)
	p.start = sync.OnceValue(func() error { return p.launch(ctx) })
	return p
}

func (p *Process) launch(ctx context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	cmd, err := companion.Command(ctx, JudgeFlag)
	if err != nil {
		return diag.Amend(err, func(d *diag.Diagnostic) {
			d.Notes = append(d.Notes, "it validates objects, unless a build is given --validate=ignore")
		})
	}
	cmd.Stderr = &p.stderr
	if p.in, err = cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.out = cmd, json.NewDecoder(out)
	return nil
}

// Prepare starts the program, whose start-up then overlaps the caller's work.
func (p *Process) Prepare() {
	go p.start() //nolint:errcheck // Judge gets the same error
}

// Judge sends one request, and waits for the answer.
func (p *Process) Judge(ctx context.Context, request *Request) (*Response, error) {
	if err := p.start(); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failure != nil {
		return nil, p.failure
	}
	defer context.AfterFunc(ctx, p.stop)()
	// A program that stops reading may have said why, so the answer comes first.
	sendErr := request.write(p.in)
	var response Response
	if err := p.out.Decode(&response); err != nil {
		p.failure = p.crash(cmp.Or(sendErr, err))
		return nil, cmp.Or(ctx.Err(), p.failure)
	}
	if response.Failure != nil {
		p.failure = response.Failure.Diagnostic()
		return nil, p.failure
	}
	return &response, nil
}

func (p *Process) crash(cause error) error {
	p.stop()
	_ = p.cmd.Wait() // for the last of its output; the status may be only that of our own kill
	d := diag.Errorf(diag.Pos{}, "%s gave no verdict: %w", p.cmd.Path, cause).
		WithHint("check that it is the %s of this release of strake", companion.Name)
	if said := p.stderr.String(); said != "" {
		d = d.WithNote("it said: %s", said)
	}
	p.cmd = nil
	return d
}

// Close ends the program, if it was started.
func (p *Process) Close() {
	p.stop()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cmd != nil {
		_ = p.cmd.Wait() // it was just killed
		p.cmd, p.failure = nil, context.Canceled
	}
}
