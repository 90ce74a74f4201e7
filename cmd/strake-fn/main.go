// Command strake-fn is the KRM function that holds the heavy parts of strake. It
// reads a ResourceList on standard input, and the kind of its functionConfig picks the job.
package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/internal/check"
	"github.com/strake-dev/strake/internal/heap"
	"github.com/strake-dev/strake/internal/version"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/plugins/validate"
)

const usage = `strake-fn is a KRM function. It reads a ResourceList on standard input, and
writes one to standard output. The kind of the functionConfig, in
strake.dev/v1alpha1, picks the job:

  Validate       check objects as the API server would
  PruneSchemas   remove from CRDs the keys that the server does not know
  Provider       add what a provider returns
  Compose        expand Crossplane's composite resources
  Build          build a kustomization

strake starts it when a build needs it. kustomize and kpt can run it too.

Usage:
  strake-fn [--help | --version]

Examples:
  strake-fn < resource-list.yaml
  kpt fn eval --exec strake-fn --fn-config validate.yaml
`

func main() {
	heap.Tune()
	if err := run(os.Args[1:]); err != nil {
		_ = diag.Printer{}.Print(os.Stderr, diag.From(err)) // there is nowhere left to report a failure
		os.Exit(1)
	}
}

func run(args []string) (err error) {
	switch {
	case len(args) == 0 && !term.IsTerminal(int(os.Stdin.Fd())):
		return serveList()
	case len(args) == 0, args[0] == "--help", args[0] == "-h":
		_, err = fmt.Print(usage)
	case args[0] == "--version":
		_, err = fmt.Println(version.Strake)
	case args[0] == check.JudgeFlag:
		err = validate.Serve(context.Background(), os.Stdin, os.Stdout, checkVersion)
	default:
		err = diag.Errorf(diag.Pos{}, "unknown argument %q", args[0]).WithHint("see strake-fn --help")
	}
	return err
}

// serveList catches signals only once the input is read: until then there is
// nothing to clean up, and a read would not notice the context.
func serveList() error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	return krm.Serve(ctx, bytes.NewReader(input), os.Stdout, dispatch)
}
