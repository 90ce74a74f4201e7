package provider

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/krm"
	"github.com/strake-dev/strake/plugins/provider/internal/plan"
	"github.com/strake-dev/strake/plugins/provider/wire"
)

const usage = `%s is a provider. strake, kustomize or kform starts it.

Examples:
  # List a file like this one under generators in a kustomization.
  apiVersion: strake.dev/v1alpha1
  kind: Provider
  metadata:
    name: %s
  spec:
    command: [%q]
    read:
    - type: TYPE
      object: {metadata: {name: NAME}}

  # Or run it as a KRM function, with such a file as the functionConfig.
  %[3]s < resource-list.yaml
`

// Main serves the provider, and exits. It speaks gRPC if kform or strake's
// Provider function started the program, and is a KRM function otherwise.
// Whatever handlers print goes to standard error.
func (p *Provider[C]) Main() {
	stdout := os.Stdout
	os.Stdout = os.Stderr
	if err := p.serve(stdout); err != nil {
		_ = diag.Printer{}.Print(os.Stderr, diag.From(err)) // there is nowhere else to report to
		os.Exit(1)
	}
	os.Exit(0)
}

func (p *Provider[C]) serve(stdout io.Writer) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	switch {
	case wire.StartedByHost():
		// Ctrl-C reaches the host too, which decides when to stop. Ignoring the signal would be inherited.
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
		return wire.Serve(ctx, p.Service(), stdout)
	case slices.Contains(os.Args[1:], "--help"), slices.Contains(os.Args[1:], "-h"), term.IsTerminal(int(os.Stdin.Fd())):
		_, err := fmt.Fprintf(stdout, usage, strings.TrimSpace(p.Name+" "+p.Version), p.Name, os.Args[0])
		return err
	}
	return krm.Serve(ctx, os.Stdin, stdout, p.Run)
}

// Run is the provider as a [krm.Function]. It takes the Provider function's
// configuration, and has no use for the part that says how to start a provider.
func (p *Provider[C]) Run(ctx context.Context, list *krm.List) error {
	todo, err := plan.Load(list)
	if err != nil {
		return err
	}
	return todo.Explain(todo.Execute(ctx, p.Service()), "")
}
