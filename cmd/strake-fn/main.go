// Command strake-fn is the KRM function that holds the heavy parts of strake. It
// reads a ResourceList on standard input, and the kind of its functionConfig picks the job.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/plugins/krm"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := krm.Serve(ctx, os.Stdin, os.Stdout, dispatch)
	stop()
	if err != nil {
		if printErr := (diag.Printer{}).Print(os.Stderr, diag.From(err)); printErr != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(1)
	}
}
