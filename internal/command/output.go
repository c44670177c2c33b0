package command

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/dataio/arrow"
	"github.com/ascfast/ascfast/dataio/parquet"
	"github.com/ascfast/ascfast/internal/show/plot"
)

// standardStream, given as a path, is standard input or standard output.
const standardStream = "-"

// output is a file that [session.exit] will publish or discard.
type output struct {
	flag, path string
	file       *dataio.File
}

// create opens the output that a flag names, or returns nil if its path is empty.
// Call it before reading the inputs, so that a bad path costs no work.
func (s *session) create(flag, path string, inputs []string) (*dataio.File, error) {
	if path == "" {
		return nil, nil
	}
	if at := slices.IndexFunc(inputs, isRedirectTarget); at >= 0 && path == standardStream {
		return nil, usagef("standard output goes into the input %s; send it to another file", inputs[at])
	}
	for _, other := range s.outputs {
		if isStdout(path) && isStdout(other.path) {
			return nil, usagef("%s and %s would both write to standard output; give one of them a file", other.flag, flag)
		} else if dataio.SameFile(path, other.path) {
			return nil, usagef("%s and %s both name %s; give each its own file", other.flag, flag, path)
		}
	}
	if next := s.swallowedInput(path, inputs); next != "" {
		return nil, usagef("%s would replace %s, which has the columns of the input %s; if a pattern followed %s, give the output's name first, and otherwise remove the file", flag, path, next, flag)
	}
	file := dataio.Stream(stdoutWriter{s})
	if path != standardStream {
		// Opening a named pipe can block, so the lock is not held yet.
		var err error
		if file, err = dataio.Create(path, inputs...); err != nil {
			return nil, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outputs = append(s.outputs, output{flag, path, file})
	return file, nil
}

// swallowedInput catches -o p*.csv, where the shell makes the first of the inputs the output.
// It returns the input that follows path on the command line, if both are files of one kind with the same columns.
func (s *session) swallowedInput(path string, inputs []string) string {
	at := slices.Index(os.Args, path) + 1
	if at == 0 || at == len(os.Args) || !slices.Contains(inputs, os.Args[at]) || os.Args[at] == path || filepath.Ext(os.Args[at]) != filepath.Ext(path) {
		return ""
	}
	for _, name := range [...]string{path, os.Args[at]} {
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			return ""
		}
	}
	if dataio.SameColumns(s.ctx, path, os.Args[at], dataio.Options{Parquet: parquet.Format{}, Arrow: arrow.Format{}}) {
		return os.Args[at]
	}
	return ""
}

func isStdout(path string) bool { return path == standardStream || isRedirectTarget(path) }

// isRedirectTarget reports whether a path names the file or pipe that the shell sends standard output to.
func isRedirectTarget(path string) bool {
	stdout, err := os.Stdout.Stat()
	if err != nil || stdout.Mode()&os.ModeDevice != 0 {
		return false
	}
	named, err := os.Stat(path)
	return err == nil && os.SameFile(stdout, named)
}

// createTable is create for a table, whose extension picks its format.
func (s *session) createTable(flag, path string, inputs []string) (*dataio.File, error) {
	if path != "" && path != standardStream {
		if err := dataio.CheckFormat(path); err != nil {
			return nil, err
		}
	}
	return s.create(flag, path, inputs)
}

func isNPY(path string) bool { return strings.EqualFold(filepath.Ext(path), ".npy") }

// pictureFile is where a figure goes.
type pictureFile struct {
	file   *dataio.File
	format plot.Format
}

// createPicture is create for a PNG or SVG file.
func (s *session) createPicture(flag, path string, inputs []string) (*pictureFile, error) {
	if path == "" {
		return nil, nil
	}
	format, err := plot.FormatOf(path)
	if err != nil {
		return nil, usagef("%s %v", flag, err)
	}
	file, err := s.create(flag, path, inputs)
	return &pictureFile{file, format}, err
}

func (p *pictureFile) draw(figure plot.Figure) error { return figure.Write(p.file, p.format) }

// stdoutWriter takes the progress bar off the screen before results appear on it.
type stdoutWriter struct{ s *session }

func (w stdoutWriter) Write(p []byte) (int, error) {
	w.s.progress.stop()
	return w.s.stdout.Write(p)
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
