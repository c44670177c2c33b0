package ascfast

import (
	"errors"
	"fmt"

	"github.com/ascfast/ascfast/rows"
)

// DataError is a fault in the data, with its place. Its cause matches one of the Err values.
type DataError = rows.Error

// The causes of a [DataError], for errors.Is.
var (
	ErrNotFinite  = rows.ErrNotFinite
	ErrNegative   = rows.ErrNegative
	ErrZeroRow    = rows.ErrZeroRow
	ErrBadWeight  = rows.ErrBadWeight
	ErrEmpty      = errors.New("there are no rows")
	ErrTooFewRows = errors.New("more clusters than rows")
	ErrShape      = rows.ErrShape
	ErrTooLarge   = errors.New("too large")
)

// OptionError is an option that is out of range or does not fit the others.
type OptionError struct {
	// Option is the name that the command's flag has, without its dashes.
	Option string
	// Problem continues the sentence that the option's name begins.
	Problem string
}

func (e *OptionError) Error() string { return fmt.Sprintf("%s %s", e.Option, e.Problem) }

func shapeError(format string, args ...any) error {
	return &DataError{Row: -1, Column: -1, Err: fmt.Errorf("%w: %s", ErrShape, fmt.Sprintf(format, args...))}
}
