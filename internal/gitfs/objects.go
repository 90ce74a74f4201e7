package gitfs

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"

	"github.com/strake-dev/strake/internal/git"
	"github.com/strake-dev/strake/internal/load"
	"github.com/strake-dev/strake/internal/process"
)

// objects reads the objects of one repository from a long-lived git.
type objects struct {
	top string

	mu       sync.Mutex
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	stderr   process.Tail
	marker   string
	broken   error
}

// startObjects asks for files as a checkout would write them: with the line
// endings of the work tree, and through filters such as git-crypt and LFS.
func startObjects(ctx context.Context, repository git.Runner) (*objects, error) {
	o := &objects{top: repository.Dir, cmd: repository.Command(ctx, "cat-file", "--batch", "--filters"), marker: "." + rand.Text()}
	o.cmd.Stderr = &o.stderr
	replies, err := o.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	o.replies = bufio.NewReaderSize(replies, 64<<10)
	if o.requests, err = o.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return o, o.cmd.Start()
}

// read returns an object. Its path in the repository picks the filters.
func (o *objects) read(ctx context.Context, id, path string) (string, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.broken != nil {
		return "", o.broken
	}
	reply, err := o.exchange(id + " " + strings.ReplaceAll(path, "\n", "?"))
	if err != nil {
		o.stop()
		o.broken = git.Explain(ctx, err, o.stderr.String())
		return "", o.broken
	}
	_, content, found := strings.Cut(reply, "\n")
	if !found {
		return "", fmt.Errorf("the repository at %s lacks the object %s; fetch it first", o.top, strings.TrimSuffix(id, "^{tree}"))
	}
	return content, nil
}

// exchange cannot trust the size in a reply, which git gives before filtering.
// So it also asks for an object that cannot exist, and reads up to that answer.
func (o *objects) exchange(request string) (string, error) {
	if _, err := io.WriteString(o.requests, request+"\n"+o.marker+"\n"); err != nil {
		return "", err
	}
	var reply strings.Builder
	for end := []byte(o.marker + " missing\n"); reply.Len() < 2*load.MaxFileSize; {
		line, err := o.replies.ReadSlice('\n')
		if bytes.Equal(line, end) {
			return strings.TrimSuffix(reply.String(), "\n"), nil
		}
		if err != nil && err != bufio.ErrBufferFull { //nolint:errorlint // bufio returns it bare
			return "", err
		}
		reply.Write(line)
	}
	return "", fmt.Errorf("a file is larger than %d MiB", load.MaxFileSize>>20)
}

func (o *objects) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.broken == nil {
		o.stop()
		o.broken = io.ErrClosedPipe
	}
}

func (o *objects) stop() {
	o.requests.Close()
	_, _ = io.Copy(io.Discard, o.replies)
	_ = o.cmd.Wait()
}
