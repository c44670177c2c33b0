package rows

import (
	"errors"
	"fmt"
)

// The faults that a single row can have.
var (
	ErrNotFinite = errors.New("not a finite number")
	ErrNegative  = errors.New("negative")
	ErrZeroRow   = errors.New("the row is all zero, so it has no direction for the cosine metric; remove it or use the euclidean metric")
	ErrBadWeight = errors.New("a weight must be finite and not negative")
)

// ErrTooLarge is the cause of an error where the data is past a limit.
var ErrTooLarge = errors.New("too large")

// ErrShape is the cause of an error where lengths do not fit each other.
var ErrShape = errors.New("wrong shape")

// ShapeError returns an [*Error] with no place, whose cause is [ErrShape].
func ShapeError(format string, args ...any) error {
	return &Error{Row: -1, Column: -1, Err: fmt.Errorf("%w: %s", ErrShape, fmt.Sprintf(format, args...))}
}

// Error is a fault in the data, with its place.
type Error struct {
	// Row and Column count from 0, and are -1 where the fault has none. The message counts from 1.
	Row, Column int
	Err         error
}

func (e *Error) Error() string {
	switch {
	case e.Row >= 0 && e.Column >= 0:
		return fmt.Sprintf("row %d, column %d: %v", e.Row+1, e.Column+1, e.Err)
	case e.Row >= 0:
		return fmt.Sprintf("row %d: %v", e.Row+1, e.Err)
	case e.Column >= 0:
		return fmt.Sprintf("column %d: %v", e.Column+1, e.Err)
	}
	return e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }
