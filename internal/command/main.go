package command

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/ascfast/ascfast/internal/machine/heap"
	"github.com/ascfast/ascfast/internal/machine/linalg"
)

// Main runs the command line of the process, and ends the process.
func Main() {
	s := newSession(context.Background())
	heap.DelayCollection()
	linalg.ClaimProcess()
	// A closed pipe must come back as an error, so that the other outputs are discarded.
	signal.Ignore(syscall.SIGPIPE)
	go stopOnSignal(s)
	s.exit(dispatch(s, os.Args[1:]))
}

// stopOnSignal ends the process as soon as it is told to, whatever the work is
// waiting for. Outputs are published only at the end, so there is nothing to unwind.
func stopOnSignal(s *session) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	s.exit(signalError((<-signals).(syscall.Signal)))
}
