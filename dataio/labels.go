package dataio

import (
	"cmp"
	"context"
	"slices"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/internal/machine/pages"
)

// labelBudget is how many bytes of results stay in memory until they are written.
const labelBudget = 48 << 20

// LabelWriter collects the results for a data set's rows, in any order, and writes them as a table.
type LabelWriter struct {
	table  *tableWriter
	labels []*Labels
	extra  []store.Region
	// inPlace is set where the labels go straight to their places in the output.
	inPlace *store.Combiner
}

// NewLabelWriter begins a table with a row for each row of the input: its id
// if it has one, its labels, and any extra values. A dropped row gets -1 and NaN.
func NewLabelWriter(out *File, data *Dataset, options WriteOptions) (*LabelWriter, error) {
	schema := column.Schema{Ints: options.Columns, Floats: options.Extra}
	if len(schema.Ints) == 0 {
		schema.Ints = []string{"cluster"}
	}
	format, _ := extensions(out.path)
	if format == ".npy" && len(schema.Floats) > 0 {
		return nil, inFile(out.path, optionErrorf("a .npy file holds only the labels, not %s; write .csv or .parquet", list(schema.Floats)))
	}
	table, err := newTableWriter(out, data, schema, options)
	if err != nil {
		return nil, err
	}
	w := &LabelWriter{table: table}
	size := 4 * int64(data.Rows())
	if format == ".npy" && out.target != "" && data.kept == nil && len(schema.Ints) == 1 {
		header := npyHeader(schema, data.inputRows, options.Matrix)
		w.inPlace = store.NewCombiner(draftAt{out}, int64(len(header))+size)
		w.labels = []*Labels{{data, w.inPlace, int64(len(header))}}
		return w, cmp.Or(out.fail(preallocate(out.file, int64(len(header))+size)), w.inPlace.Put(header, 0))
	}
	spool := store.New(0)
	out.mu.Lock()
	out.spool = spool
	out.mu.Unlock()
	for i := range len(schema.Ints) + len(schema.Floats) {
		var region store.Region
		if int64(i+1)*size <= labelBudget {
			region = store.Memory(pages.Make[byte](int(size)))
		} else if region, err = spool.Reserve(size); err != nil {
			return nil, err
		}
		if i < len(schema.Ints) {
			w.labels = append(w.labels, &Labels{data: data, bytes: &region})
		} else {
			w.extra = append(w.extra, region)
		}
	}
	return w, nil
}

// draftAt reads and writes anywhere in an output's draft.
type draftAt struct{ *File }

func (d draftAt) ReadAt(data []byte, offset int64) (int, error) { return d.file.ReadAt(data, offset) }

func (d draftAt) WriteAt(data []byte, offset int64) (int, error) {
	n, err := d.file.WriteAt(data, offset)
	return n, d.describe(err)
}

// Labels is one column of labels. It is safe for concurrent use on different rows.
type Labels struct {
	data  *Dataset
	bytes interface {
		Put(data []byte, offset int64) error
		Copy(dst []byte, offset int64) error
	}
	start int64
}

// Put stores the labels of the rows from first on.
func (l *Labels) Put(first int, labels []int32) error {
	if err := l.data.checkRange(first, len(labels)); err != nil {
		return err
	}
	return l.bytes.Put(store.Bytes(labels), l.start+4*int64(first))
}

// Get fills dst with the labels that were put for the rows from first on.
func (l *Labels) Get(first int, dst []int32) error {
	if err := l.data.checkRange(first, len(dst)); err != nil {
		return err
	}
	return l.bytes.Copy(store.Bytes(dst), l.start+4*int64(first))
}

// Store returns a column of labels. It lasts until the output is committed or closed.
func (w *LabelWriter) Store(column int) *Labels { return w.labels[column] }

// PutExtra stores an extra column's values for the rows from first on.
func (w *LabelWriter) PutExtra(column, first int, values []float32) error {
	if err := w.table.data.checkRange(first, len(values)); err != nil {
		return err
	}
	return w.extra[column].Put(store.Bytes(values), 4*int64(first))
}

// Finish writes the table. The output is then ready to be committed.
func (w *LabelWriter) Finish(ctx context.Context) error {
	data := w.table.data
	if err := cmp.Or(ctx.Err(), data.verify()); err != nil {
		return err
	}
	if w.inPlace != nil {
		return w.inPlace.Flush()
	}
	var (
		ints   interleaver[int32]
		floats interleaver[float32]
	)
	for first, size := 0, w.table.batchRows(); first < data.Rows(); first += size {
		count := min(size, data.Rows()-first)
		err := cmp.Or(ctx.Err(), ints.read(len(w.labels), count, func(j int, dst []int32) error { return w.labels[j].Get(first, dst) }),
			floats.read(len(w.extra), count, func(j int, dst []float32) error { return w.extra[j].Copy(store.Bytes(dst), 4*int64(first)) }))
		if err == nil {
			err = w.table.write(count, ints.rows, floats.rows)
		}
		if err != nil {
			return err
		}
	}
	return w.table.finish()
}

// interleaver turns columns into rows.
type interleaver[T any] struct{ rows, column []T }

func (m *interleaver[T]) read(width, count int, get func(j int, dst []T) error) error {
	m.rows = slices.Grow(m.rows[:0], width*count)[:width*count]
	if width == 1 {
		return get(0, m.rows)
	}
	for j := range width {
		m.column = slices.Grow(m.column[:0], count)[:count]
		if err := get(j, m.column); err != nil {
			return err
		}
		for i, value := range m.column {
			m.rows[i*width+j] = value
		}
	}
	return nil
}
