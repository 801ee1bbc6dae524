// Spectrum is a signal analyser for the terminal. Run it with no arguments for
// the interface, or with --help for its commands.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spectrum/spectrum/signal/file"
)

// The exit statuses.
const (
	exitOK          = 0
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// A usageError is a fault in the command line.
type usageError struct{ error }

// A reportedError has been printed already.
type reportedError struct{ error }

func (e reportedError) Unwrap() error { return e.error }

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	a := newApp()
	err := a.root().ExecuteContext(ctx)
	if err == nil {
		err = a.console.flush()
	}
	switch {
	case err == nil:
		return exitOK
	case ctx.Err() != nil:
		return exitInterrupted
	case !errors.As(err, &reportedError{}):
		a.console.report(err.Error())
	}
	if errors.As(err, &usageError{}) || errors.Is(err, file.ErrOption) || !a.parsed {
		return exitUsage
	}
	return exitFailure
}
