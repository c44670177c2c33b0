package dataio

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// maxStripBytes bounds what each worker holds of a strip of columns.
const maxStripBytes = 16 << 20

// decoding is the numbers of some fields on their way into one array.
type decoding struct {
	*columnFile
	fields []int
	// coders has those of the fields that are read as text.
	coders []*coder
	t      array.Type
	data   store.Region
	// size is the bytes to report as progress.
	size      int64
	workers   *parallel.Pool
	scratches []rows.Scratch
}

// numbers decodes fields, all groups and fields at once, into one array.
func (f *columnFile) numbers(fields []int, coders []*coder, size int64) (_ *array.Array, err error) {
	width, t := 0, array.TypeOf[float32]()
	for slot, j := range fields {
		field := f.Fields()[j]
		if field.Type.Size == 0 && coders[slot] == nil {
			coders[slot] = f.newCoder(numbers)
		}
		if c := coders[slot]; c == nil && !field.Type.FitsFloat32() || c != nil && c.holds != levels {
			t = array.TypeOf[float64]()
		}
		width += max(1, field.Length)
	}
	if width > MaxColumns {
		return nil, tooWide(width)
	}
	d := &decoding{columnFile: f, fields: fields, coders: coders, t: t, size: size, workers: f.boundedPool()}
	d.scratches = make([]rows.Scratch, d.workers.Threads())
	if d.data, err = f.store.Reserve(int64(f.rowCount()) * int64(width*t.Size)); err != nil {
		return nil, err
	}
	// Few rows of a wide table make a block, and fetching them from every column would miss the cache at each.
	if len(fields) > 4*array.StripColumns && d.data.InMemory() && slices.Max(f.Groups())*array.StripColumns*t.Size <= maxStripBytes {
		byStrip := decodeStrips[float32]
		if t.Size == 8 {
			byStrip = decodeStrips[float64]
		}
		return array.New(d.data, t, f.rowCount(), width, false), byStrip(d)
	}
	return array.New(d.data, t, f.rowCount(), width, width == len(fields)), d.inStoredOrder(width / len(fields))
}

// inStoredOrder lays the fields one after another. Each has length values in a row.
func (d *decoding) inStoredOrder(length int) error {
	groups := len(d.Groups())
	return d.workers.Try(len(d.fields)*groups, func(worker, task int) error {
		slot, group := task/groups, task%groups
		return d.chunk(worker, group, slot, length, &d.data, slot*d.rowCount()+d.starts[group]*length)
	})
}

// decodeStrips lays the values out by row, a strip of columns at a time.
func decodeStrips[T float32 | float64](d *decoding) error {
	values, width := store.Values[T](d.data.Resident()), len(d.fields)
	// Every strip touches every page. Workers that met on a new page would each have it cleared.
	const pageValues, pagesAtOnce = 512, 4096
	err := d.workers.Blocks(len(values), pageValues*pagesAtOnce, func(_, lo, hi int) {
		for ; lo < hi; lo += pageValues {
			values[lo] = 0
		}
	})
	strips, held := parallel.BlockCount(width, array.StripColumns), make([]rows.Scratch, d.workers.Threads())
	return cmp.Or(err, d.workers.Try(strips*len(d.Groups()), func(worker, task int) error {
		first, group := task%strips*array.StripColumns, task/strips
		count, columns := d.Groups()[group], min(array.StripColumns, width-first)
		stride := array.StripStride(count)
		strip := store.Memory(held[worker].Bytes(stride * columns * d.t.Size))
		for j := range columns {
			if err := d.chunk(worker, group, first+j, 1, &strip, j*stride); err != nil {
				return err
			}
		}
		if count > 0 {
			array.Transpose(values[d.starts[group]*width+first:], width, store.Values[T](strip.Resident()), stride, count, columns)
		}
		return nil
	}))
}

// chunk decodes one field of one group into a region, from its value number at on.
func (d *decoding) chunk(worker, group, slot, length int, to *store.Region, at int) error {
	left := d.Groups()[group] * length
	err := d.values(group, slot, func(values []byte, from array.Type) error {
		count := len(values) / from.Size
		if left -= count; left < 0 {
			return errRowCount
		}
		at += count
		return cmp.Or(d.workers.Err(), to.Put(convert(values, from, d.t, &d.scratches[worker]), int64(at-count)*int64(d.t.Size)))
	})
	if err == nil && left > 0 {
		err = errRowCount
	}
	d.advance(d.size / int64(len(d.fields)*len(d.Groups())))
	return d.inColumn(group, d.fields[slot], err)
}

// values emits the numbers of a field in one group.
func (d *decoding) values(group, slot int, emit func([]byte, array.Type) error) error {
	c := d.coders[slot]
	if c == nil {
		return d.Numbers(group, d.fields[slot], emit)
	}
	var (
		set    cellSet
		values []float64
		done   int
	)
	return d.Texts(group, d.fields[slot], func(texts *column.Texts) error {
		set.reset()
		for i := range texts.Len() {
			set.add(texts.At(i))
		}
		values = slices.Grow(values[:0], texts.Len())[:texts.Len()]
		if row, err := c.encode(values, 1, &set, spelling{exact: true}); err != nil {
			return &rows.Error{Row: done + row, Column: -1, Err: err}
		}
		done += len(values)
		return emit(store.Bytes(values), array.TypeOf[float64]())
	})
}

// convert returns values as float32 or float64.
func convert(values []byte, from, to array.Type, scratch *rows.Scratch) []byte {
	if from == to {
		return values
	}
	room := scratch.Bytes(len(values) / from.Size * to.Size)
	if to.Size == 4 {
		array.Decode(store.Values[float32](room), values, from)
	} else {
		array.Decode(store.Values[float64](room), values, from)
	}
	return room
}
