package dataio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/dataio/internal/text"
)

// The causes that callers may want to tell apart, for errors.Is.
var (
	// ErrOption matches a wrong call, as opposed to bad data.
	ErrOption  = errors.New("wrong option")
	ErrEmpty   = text.ErrEmpty
	ErrChanged = store.ErrChanged
)

// Error is a fault in a file, with its place.
type Error struct {
	Path string
	// Row counts the rows of data and Line the lines of text, from 1. They are 0 where unknown.
	Row, Line int
	// Column is the column's quoted name or its number, or is empty.
	Column string
	Err    error
}

func (e *Error) Error() string {
	var place []string
	switch {
	case e.Row > 0 && e.Line > 0 && e.Row != e.Line:
		place = append(place, fmt.Sprintf("row %d (line %d)", e.Row, e.Line))
	case e.Row > 0:
		place = append(place, fmt.Sprintf("row %d", e.Row))
	case e.Line > 0:
		place = append(place, fmt.Sprintf("line %d", e.Line))
	}
	if e.Column != "" {
		place = append(place, "column "+e.Column)
	}
	return fmt.Sprintf("%s: %v", strings.Join(append([]string{e.Path}, place...), ", "), e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// after moves an error in a chunk down by the lines before the chunk. It keeps nil.
func (e *Error) after(lines int) error {
	if e == nil {
		return nil
	}
	e.Line += lines
	return e
}

// inFile gives an error the path of its file.
func inFile(path string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	switch e := err.(type) {
	case *Error:
		if e.Path == "" {
			e.Path = path
		}
		return e
	case *text.Error:
		return &Error{Path: path, Line: e.Line, Err: e.Err}
	case *fs.PathError:
		err = e.Err
	}
	if err == io.ErrUnexpectedEOF {
		err = errors.New("the file is truncated; copy or save it again")
	}
	return &Error{Path: path, Err: err}
}

type optionError struct{ error }

func (optionError) Is(target error) bool { return target == ErrOption }

func optionErrorf(format string, args ...any) error { return optionError{fmt.Errorf(format, args...)} }

// quote shows a cell or a name in a message.
func quote[T string | []byte](cell T) string {
	const longest = 40
	if len(cell) > longest {
		return strconv.Quote(strings.ToValidUTF8(string(cell[:longest]), "") + "...")
	}
	return strconv.Quote(string(cell))
}

// list shows the first few of some names in a message.
func list(names []string) string {
	const most = 12
	shown := make([]string, min(most, len(names)))
	for i := range shown {
		shown[i] = quote(names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}
