package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/strake-dev/strake/api/diag"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func useColor(w io.Writer) bool { return os.Getenv("NO_COLOR") == "" && isTerminal(w) }

func printDiagnostics(cmd *cobra.Command, list diag.List) {
	if len(list) > 0 {
		// If standard error is gone, there is nowhere to say so.
		_ = diag.Printer{Color: useColor(cmd.ErrOrStderr())}.Print(cmd.ErrOrStderr(), list)
	}
}

// progress counts finished targets on a terminal, and says each diagnostic once however many targets share it.
type progress struct {
	cmd         *cobra.Command
	done, total int
	shown       bool
	said        map[string]bool
}

func newProgress(cmd *cobra.Command, total int) *progress {
	return &progress{cmd: cmd, total: total, shown: isTerminal(cmd.ErrOrStderr()), said: map[string]bool{}}
}

// finished reports one target.
func (p *progress) finished(list diag.List) {
	var fresh diag.List
	for _, d := range list {
		if text := d.Error(); !p.said[text] {
			p.said[text], fresh = true, append(fresh, d)
		}
	}
	p.clear()
	printDiagnostics(p.cmd, fresh)
	p.count(p.done+1, p.total)
}

// count shows how many targets are done, until all are.
func (p *progress) count(done, total int) {
	p.clear()
	if p.done, p.total = done, total; p.shown && done < total {
		fmt.Fprintf(p.cmd.ErrOrStderr(), "%d/%d targets", done, total)
	}
}

func (p *progress) clear() {
	if p.shown && p.done > 0 && p.done < p.total {
		fmt.Fprint(p.cmd.ErrOrStderr(), "\r\x1b[K")
	}
}
