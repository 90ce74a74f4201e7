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
	return &progress{cmd: cmd, total: total, shown: total > 1 && isTerminal(cmd.ErrOrStderr()), said: map[string]bool{}}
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
	if p.done++; p.shown && p.done < p.total {
		fmt.Fprintf(p.cmd.ErrOrStderr(), "%d/%d targets", p.done, p.total)
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.cmd.ErrOrStderr(), "\r\x1b[K")
	}
}
