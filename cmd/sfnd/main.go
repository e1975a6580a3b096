// Command sfnd is a language server, checker and compiler for Sailfin.
package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/sfnd-dev/sfnd/diagnostics/render"
)

// exitStatus is an error that ends sfnd with a status and no further message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// statusFailure is for bad usage, a bad set-up and internal errors.
const statusFailure = 2

func main() {
	// With a handler, a write to a closed pipe is an error to report, not a silent death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	// Definitions that each name the next are followed by recursion, and a file can hold half a million.
	debug.SetMaxStack(math.MaxInt)

	err := newRootCommand().Execute()
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "sfnd:", render.Printable(err.Error()))
		os.Exit(statusFailure)
	}
}
