package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/ascfast/ascfast/dataio"
)

// session is one run of the command.
type session struct {
	ctx      context.Context
	started  time.Time
	stdin    io.Reader
	stdout   io.Writer
	stderr   io.Writer
	progress *progressBar
	quiet    bool

	// mu keeps a signal from cutting in while files are created or published.
	mu      sync.Mutex
	outputs []output
	summary []string
}

func newSession(ctx context.Context) *session {
	return &session{ctx: ctx, started: time.Now(), stdin: os.Stdin, stdout: dataio.Printable(os.Stdout), stderr: os.Stderr}
}

// say adds a line to the summary, which appears once the run has succeeded.
func (s *session) say(format string, args ...any) {
	if !s.quiet {
		s.summary = append(s.summary, fmt.Sprintf(format, args...))
	}
}

// remark adds notes and warnings to the summary. --quiet leaves the warnings in.
func (s *session) remark(notes, warnings []string) {
	for _, note := range notes {
		s.say("Note: %s", note)
	}
	for _, warning := range warnings {
		s.summary = append(s.summary, "Warning: "+warning)
	}
}

// exit publishes the outputs of a run that succeeded or discards those of one
// that failed, says how it went, and ends the process.
func (s *session) exit(err error) {
	s.mu.Lock()
	s.progress.stop()
	var files []*dataio.File
	named := false
	for _, out := range s.outputs {
		files, named = append(files, out.file), named || out.path != standardStream
	}
	if err == nil {
		err = dataio.Commit(files...)
	}
	for _, file := range files {
		file.Close()
	}
	var lines []string
	switch {
	case err == nil:
		lines = s.summary
	case errors.Is(err, syscall.EPIPE) && !named:
		// The reader, such as head, has all it wants, and nothing is lost.
	default:
		lines = []string{"ascfast: " + explain(err)}
	}
	io.WriteString(s.stderr, printable(lines))
	os.Exit(exitCode(err))
}
