package parquet

import (
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/text"
)

// groupBytes bounds a row group, which is held in memory until it is complete.
const groupBytes = 32 << 20

type writer struct {
	file   *parquet.GenericWriter[any]
	schema column.Schema
	values []parquet.Value
	held   int
}

// ordered is a group whose fields keep their order, where parquet.Group sorts them by name.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o *ordered) Fields() []parquet.Field { return o.fields }

func (o *ordered) add(node parquet.Node, names ...string) {
	for _, name := range names {
		o.Group[name] = node
		o.fields = append(o.fields, parquet.Group{name: node}.Fields()...)
	}
}

// Create begins a file.
func (Format) Create(out io.Writer, schema column.Schema) column.Writer {
	root := &ordered{Group: parquet.Group{}}
	if schema.WholeIDs {
		root.add(parquet.Encoded(parquet.Int(64), &parquet.Plain), "id")
	} else if schema.IDs {
		root.add(parquet.Encoded(parquet.String(), &parquet.Plain), "id")
	}
	if schema.FloatsFirst {
		root.add(parquet.Leaf(parquet.FloatType), schema.Floats...)
	}
	root.add(parquet.Encoded(parquet.Int(32), &parquet.RLEDictionary), schema.Ints...)
	if !schema.FloatsFirst {
		root.add(parquet.Leaf(parquet.FloatType), schema.Floats...)
	}
	// Each column buffers a page.
	pageBytes := min(256<<10, max(4<<10, groupBytes/4/len(root.fields)))
	return &writer{schema: schema, file: parquet.NewGenericWriter[any](out, parquet.NewSchema("table", root),
		parquet.Compression(&parquet.Snappy), parquet.PageBufferSize(pageBytes))}
}

func (w *writer) Write(batch *column.Batch) error {
	const step = 1024
	for lo := 0; lo < batch.Rows; lo += step {
		w.values = slices.Grow(w.values[:0], step)[:min(step, batch.Rows-lo)]
		for j, stored := range w.file.ColumnWriters() {
			w.fill(batch, lo, j)
			if _, err := stored.WriteRowValues(w.values); err != nil {
				return err
			}
		}
	}
	if w.held += 4*(len(batch.Ints)+len(batch.Floats)+batch.IDs.Len()) + len(batch.IDs.Bytes); w.held < groupBytes {
		return nil
	}
	w.held = 0
	return w.file.Flush()
}

// fill sets the values to those of the j-th stored column, from a row on.
func (w *writer) fill(batch *column.Batch, lo, j int) {
	ints, floats := len(w.schema.Ints), len(w.schema.Floats)
	if w.schema.IDs {
		j--
	}
	if w.schema.FloatsFirst && j >= 0 {
		j = (j + ints) % (ints + floats)
	}
	for i := range w.values {
		switch row := lo + i; {
		case j >= ints:
			w.values[i] = parquet.FloatValue(batch.Floats[row*floats+j-ints])
		case j >= 0:
			w.values[i] = parquet.Int32Value(batch.Ints[row*ints+j])
		case w.schema.WholeIDs:
			id, _ := text.ParseWhole(batch.IDs.At(row))
			w.values[i] = parquet.Int64Value(id)
		default:
			w.values[i] = parquet.ByteArrayValue(validText(batch.IDs.At(row)))
		}
	}
}

// validText keeps an id in another encoding from making the whole file unreadable.
func validText(id []byte) []byte {
	if utf8.Valid(id) {
		return id
	}
	quoted := strconv.AppendQuote(nil, string(id))
	return quoted[1 : len(quoted)-1]
}

func (w *writer) Close() error { return w.file.Close() }
