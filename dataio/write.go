package dataio

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
)

// WriteOptions describe a table that is written.
type WriteOptions struct {
	// Columns name the labels of a [LabelWriter], by default "cluster", or the floats of a [MatrixWriter].
	Columns []string
	// Extra names the floats of a [LabelWriter], or the one column of ints that a [MatrixWriter] may have.
	Extra []string
	// Matrix gives a .npy file two dimensions even for one column of labels.
	Matrix bool
	// Threads of 0 means all cores.
	Threads int
	Parquet Columnar
}

// tableWriter gives rows their ids, and puts the dropped rows back among them.
type tableWriter struct {
	data         *Dataset
	encoder      column.Writer
	ints, floats int
	// written counts the rows of the output, and taken those that were not dropped.
	written, taken int
	batch          column.Batch
}

func newTableWriter(out *File, data *Dataset, schema column.Schema, options WriteOptions) (*tableWriter, error) {
	format, _ := extensions(out.path)
	schema.IDs = data.ids.rows > 0 && format != ".npy"
	schema.WholeIDs = schema.IDs && !data.ids.words
	encoder, err := newEncoder(out, schema, data.inputRows, options)
	return &tableWriter{data: data, encoder: encoder, ints: len(schema.Ints), floats: len(schema.Floats)}, err
}

func (w *tableWriter) batchRows() int { return max(1, blockValues/(w.ints+w.floats)) }

// write adds the next rows that were not dropped.
func (w *tableWriter) write(count int, ints []int32, floats []float32) error {
	if count > w.data.Rows()-w.taken {
		return fmt.Errorf("more than the %d announced rows are written", w.data.Rows())
	}
	end := w.data.inputRows
	if w.taken += count; w.taken < w.data.Rows() {
		end = w.data.kept.input(w.taken)
	}
	for w.written < end {
		n := min(end-w.written, w.batchRows())
		used := n
		if w.batch.Rows = n; w.data.kept == nil {
			w.batch.Ints, w.batch.Floats = ints[:n*w.ints], floats[:n*w.floats]
		} else {
			w.batch.Ints, _ = spread(w, w.batch.Ints[:0], ints, w.ints, -1)
			w.batch.Floats, used = spread(w, w.batch.Floats[:0], floats, w.floats, float32(math.NaN()))
		}
		if w.data.ids.rows > 0 {
			if err := w.data.ids.read(&w.batch.IDs, w.written, n); err != nil {
				return err
			}
		}
		if err := w.encoder.Write(&w.batch); err != nil {
			return err
		}
		w.written, ints, floats = w.written+n, ints[used*w.ints:], floats[used*w.floats:]
	}
	return nil
}

// spread appends the batch's rows to dst, with filler for the dropped ones. It returns how many were not dropped.
func spread[T any](w *tableWriter, dst, values []T, width int, filler T) (_ []T, used int) {
	for row := w.written; row < w.written+w.batch.Rows; row++ {
		if w.data.kept.has(row) {
			dst, used = append(dst, values[used*width:][:width]...), used+1
			continue
		}
		for range width {
			dst = append(dst, filler)
		}
	}
	return dst, used
}

func (w *tableWriter) finish() error {
	if w.taken != w.data.Rows() {
		return fmt.Errorf("only %d of the %d announced rows are written", w.taken, w.data.Rows())
	}
	return cmp.Or(w.data.verify(), w.encoder.Close())
}

// MatrixWriter writes rows of floats as they come.
type MatrixWriter struct{ table *tableWriter }

// NewMatrixWriter begins a matrix of rowCount rows. If data is not nil, the
// rows are its own: they get its ids, and its dropped rows are filled with NaN.
// A .npy file has only the floats.
func NewMatrixWriter(out *File, rowCount int, data *Dataset, options WriteOptions) (*MatrixWriter, error) {
	if data == nil {
		data = Blank(rowCount)
	}
	if len(options.Columns) == 0 || len(options.Extra) > 1 || rowCount < 0 || rowCount != data.Rows() {
		return nil, optionErrorf("a matrix needs named columns, at most one extra, and as many rows as its data")
	}
	table, err := newTableWriter(out, data, column.Schema{Floats: options.Columns, Ints: options.Extra, FloatsFirst: true}, options)
	if err != nil {
		return nil, err
	}
	return &MatrixWriter{table}, nil
}

// Append adds rows. classes has one value a row, and is ignored without an extra column.
func (w *MatrixWriter) Append(values []float32, classes []int32) error {
	count := len(values) / w.table.floats
	if len(values)%w.table.floats != 0 || w.table.ints > 0 && len(classes) != count {
		return fmt.Errorf("%d values and %d classes do not fill rows of %d columns", len(values), len(classes), w.table.floats)
	}
	return w.table.write(count, classes, values)
}

// Finish ends the matrix. The output is then ready to be committed.
func (w *MatrixWriter) Finish() error { return w.table.finish() }

// WriteGrid writes labels that lie row after row as a .npy array of int32 with the given width.
func WriteGrid(out io.Writer, labels []uint8, width int) error {
	if width <= 0 || len(labels)%width != 0 {
		return fmt.Errorf("%d labels do not fill rows of %d", len(labels), width)
	}
	header := array.EncodeHeader(array.TypeOf[int32](), len(labels)/width, width)
	wide := make([]int32, min(len(labels), blockValues))
	for piece := range slices.Chunk(labels, blockValues) {
		array.Decode(wide[:len(piece)], piece, array.TypeOf[uint8]())
		if err := writeAfter(out, &header, store.Bytes(wide[:len(piece)])); err != nil {
			return err
		}
	}
	return writeAfter(out, &header)
}
