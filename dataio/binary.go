package dataio

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// mapInput returns all bytes of the input, which is read in place if it can be.
func (l *loader) mapInput(in *input) (store.Region, int64, error) {
	file, size, err := l.seekable(in)
	if err != nil {
		return store.Region{}, 0, err
	}
	if in.file != nil {
		l.current().mapped, in.closers = true, nil // The store takes the file over.
		l.done += size
	}
	data, err := l.store.Map(file, size)
	return data, size, err
}

func (l *loader) readNPY(in *input) error {
	data, size, err := l.mapInput(in)
	if err != nil {
		return err
	}
	header, err := array.ReadHeader(io.NewSectionReader(&data, 0, size), size)
	if err != nil {
		return err
	}
	shape := header.Shape
	if len(shape) == 1 {
		shape = append(shape, 1)
	}
	switch {
	case len(shape) != 2:
		return fmt.Errorf("the array has shape %v, not rows and columns; reshape it, as with x.reshape(len(x), -1)", header.Shape)
	case header.Bytes == 0:
		return ErrEmpty
	case header.Type.IsText() && !l.labelsOnly:
		return errors.New("the array holds text; convert it with astype(\"float64\")")
	}
	a := array.New(data, header.Type, shape[0], shape[1], header.Fortran)
	a.Start = header.Size
	if l.graph && l.listsEdges(a.Rows, a.Columns(), a.Type) {
		return l.readArrayOfEdges(in, a)
	}
	return l.addArray(a)
}

// readVectors reads .fvecs and .bvecs, where each vector follows its length.
func (l *loader) readVectors(in *input) error {
	data, size, err := l.mapInput(in)
	if err != nil {
		return err
	}
	var lead [4]byte
	if _, err := io.ReadFull(io.NewSectionReader(&data, 0, size), lead[:]); err != nil {
		return err
	}
	t := array.TypeOf[float32]().LittleEndian()
	if in.format == "bvecs" {
		t = array.TypeOf[uint8]()
	}
	length := int32(binary.LittleEndian.Uint32(lead[:]))
	stride := 4 + int64(length)*int64(t.Size)
	if length <= 0 || size%stride != 0 {
		return fmt.Errorf("%d bytes do not make whole vectors of %d values, so the file is truncated or is no .%s; copy or save it again", size, length, in.format)
	}
	a := array.New(data, t, int(size/stride), int(length), false)
	a.Start, a.RowStride, a.Prefix = 4, stride, length
	return l.addArray(a)
}

// addArray adds the rows of an array whose columns have no names.
func (l *loader) addArray(a *array.Array) error {
	if l.needsLevels() {
		return errNoLevels
	}
	p, err := l.plan(schema{width: a.Columns()})
	if err != nil {
		return err
	}
	l.inputRows += a.Rows
	if p.weight >= 0 {
		l.weights.Add(a.Pick(p.weight))
	}
	if p.id >= 0 {
		err = l.cellsOf(a, p.id, func(ids *column.Texts) error { return l.ids.add(l.store, ids) })
	}
	if err == nil && p.label >= 0 {
		err = l.cellsOf(a, p.label, l.addClasses)
	}
	if err != nil || l.labelsOnly {
		return err
	}
	return l.addFeatures(a.Pick(p.features...))
}

// addFeatures adds an array in place, unless each of its rows is strewn over
// more of a file than may stay in memory: then it stores the rows one by one.
func (l *loader) addFeatures(a *array.Array) error {
	const fewColumns = 8
	if !a.ByColumn() || a.Columns() <= fewColumns || a.Data.Resident() != nil {
		l.features.Add(a)
		return nil
	}
	if a.Type.FitsFloat32() {
		return storeByRow[float32](l, a)
	}
	return storeByRow[float64](l, a)
}

func storeByRow[T float32 | float64](l *loader, a *array.Array) error {
	const blockBytes = 4 << 20
	t := array.TypeOf[T]()
	rowBytes := a.Columns() * t.Size
	data, err := l.store.Reserve(int64(a.Rows) * int64(rowBytes))
	if err != nil {
		return err
	}
	l.features.Add(array.New(data, t, a.Rows, a.Columns(), false))
	var stack array.Stack
	stack.Add(a)
	pool, size := l.boundedPool(), max(1, blockBytes/rowBytes)
	scratches, blocks := make([]rows.Scratch, pool.Threads()), make([][]T, pool.Threads())
	return pool.Try(parallel.BlockCount(a.Rows, size), func(worker, task int) error {
		if blocks[worker] == nil {
			blocks[worker] = make([]T, min(size, a.Rows)*a.Columns())
		}
		block := blocks[worker][:min(size, a.Rows-task*size)*a.Columns()]
		if err := array.Fill(&stack, block, task*size, &scratches[worker]); err != nil {
			return err
		}
		return data.Put(store.Bytes(block), int64(task*size)*int64(rowBytes))
	})
}

// boundedPool returns a pool for tasks that each hold megabytes.
func (l *loader) boundedPool() *parallel.Pool {
	const most = 8
	if l.pool.Threads() <= most {
		return l.pool
	}
	return parallel.New(l.pool.Context(), most)
}

// cellsOf emits one column of an array as text.
func (l *loader) cellsOf(a *array.Array, j int, emit func(*column.Texts) error) error {
	var cells column.Texts
	for first := 0; first < a.Rows; first += blockValues {
		cells.Reset()
		for row := first; row < min(a.Rows, first+blockValues); row++ {
			var err error
			if cells.Bytes, err = a.AppendText(cells.Bytes, row, j); err != nil {
				return err
			}
			cells.Ends = append(cells.Ends, uint32(len(cells.Bytes)))
		}
		if err := cmp.Or(l.pool.Err(), emit(&cells)); err != nil {
			return err
		}
	}
	return nil
}
