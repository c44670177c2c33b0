package column

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/rows"
)

// Opener reads files that are stored by column.
type Opener interface {
	Open(file io.ReaderAt, size int64) (Reader, error)
}

// Format also writes them.
type Format interface {
	Opener
	Create(out io.Writer, schema Schema) Writer
}

// Field is a column of a file that is read.
type Field struct {
	Name string
	// Type is that of the column's numbers. It is zero for any other column.
	Type array.Type
	// Length is that of each row's list, or 0 for a column of single values.
	Length int
	// Time says that the numbers are seconds since 1970, and Bool that they are false and true.
	Time, Bool bool
	// Category says that the file calls the column one, whatever its values.
	Category bool
	// Sparse says that the lists are stored without their zeros. The reader is then a [SparseReader].
	Sparse bool
}

// Reader is an open file. Its methods may be called from several goroutines.
type Reader interface {
	Fields() []Field
	// Groups returns the number of rows in each part of the file.
	Groups() []int
	// Pandas returns the JSON in which pandas describes the frame, or "".
	Pandas() string
	// Numbers emits a field's values in one group, piece by piece. A missing value is NaN.
	Numbers(group, field int, emit func(data []byte, t array.Type) error) error
	// Texts emits a field's values as text. A missing value is empty.
	Texts(group, field int, emit func(*Texts) error) error
}

// SparseReader gives a field of vectors row by row, as the places and values of their nonzeros.
type SparseReader interface {
	Vectors(group, field int, emit func(places []int32, values []float64) error) error
}

// TimeLayout is how Texts spells a moment.
const TimeLayout = "2006-01-02 15:04:05.999999999"

// Seconds returns a moment as a feature has it.
func Seconds(moment time.Time) float64 {
	return float64(moment.Unix()) + float64(moment.Nanosecond())/1e9
}

// UnevenList is the fault of a row whose list is not as long as the first.
func UnevenList(row, length int) error {
	return &rows.Error{Row: row, Column: -1, Err: fmt.Errorf("the list does not have %d values, as the first one does; give all lists one length", length)}
}

// ErrNested reports a column of records or lists where single values are needed.
var ErrNested = errors.New("the column is nested; flatten it, or leave it out with --drop-columns")

// Schema names the columns of a table that is written.
type Schema struct {
	// IDs says that an id column comes first, and WholeIDs that all its cells are int64.
	IDs, WholeIDs bool
	Ints, Floats  []string
	// FloatsFirst puts the floats before the ints.
	FloatsFirst bool
}

// Batch is rows of a table that is written. Ints and Floats lie row after row.
type Batch struct {
	Rows   int
	IDs    Texts
	Ints   []int32
	Floats []float32
}

// Writer encodes a table. Close ends the encoding and leaves the output open.
type Writer interface {
	Write(*Batch) error
	Close() error
}

// Texts is a list of strings in two allocations.
type Texts struct {
	Bytes []byte
	Ends  []uint32
}

// Len returns the number of strings.
func (t *Texts) Len() int { return len(t.Ends) }

// At returns the i-th string.
func (t *Texts) At(i int) []byte {
	if i == 0 {
		return t.Bytes[:t.Ends[0]]
	}
	return t.Bytes[t.Ends[i-1]:t.Ends[i]]
}

// Add appends a string.
func (t *Texts) Add(text []byte) {
	t.Bytes = append(t.Bytes, text...)
	t.Ends = append(t.Ends, uint32(len(t.Bytes)))
}

// Reset empties the list and keeps its memory.
func (t *Texts) Reset() { t.Bytes, t.Ends = t.Bytes[:0], t.Ends[:0] }
