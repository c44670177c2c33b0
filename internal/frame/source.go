package frame

import (
	"fmt"
	"sync"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/rows"
)

// read is [rows.Source.Read], with the length of the block checked.
func read(source rows.Source, first, count int, scratch *rows.Scratch) (rows.Block, error) {
	block, err := source.Read(first, count, scratch)
	if _, columns := source.Dims(); err == nil && block.Len() != count*columns {
		err = fmt.Errorf("the source gave %d values for %d rows of %d columns", block.Len(), count, columns)
	}
	return block, err
}

// checkFinite returns the first value of a block that is NaN or infinite.
func checkFinite(block rows.Block, columns int) *rows.Error {
	for i := range block.Len() {
		if x := block.At(i); x-x != 0 {
			return &rows.Error{Row: i / columns, Column: i % columns, Err: fmt.Errorf("%v is %w; remove the row or fill the value in", x, rows.ErrNotFinite)}
		}
	}
	return nil
}

// rewritten is a source whose rows are computed from another's.
type rewritten struct {
	source rows.Source
	width  int
	// write fills dst from the block of rows from first on. A fault's row counts from the block's start.
	write   func(dst []float64, block rows.Block, first int) *rows.Error
	scratch sync.Pool
}

func rewrite(source rows.Source, width int, write func(dst []float64, block rows.Block, first int) *rows.Error) rows.Source {
	return &rewritten{source: source, width: width, write: write, scratch: sync.Pool{New: func() any { return new(rows.Scratch) }}}
}

func (r *rewritten) Dims() (n, columns int) {
	n, _ = r.source.Dims()
	return n, r.width
}

func (r *rewritten) Read(first, count int, scratch *rows.Scratch) (rows.Block, error) {
	inner := r.scratch.Get().(*rows.Scratch)
	defer r.scratch.Put(inner)
	block, err := read(r.source, first, count, inner)
	if err != nil {
		return block, err
	}
	values := scratch.Float64(count * r.width)
	if fault := r.write(values, block, first); fault != nil {
		fault.Row += first
		return block, fault
	}
	return rows.Block{Float64: values}, nil
}

// pilot is a few finite rows, spread over a source.
type pilot struct {
	rows.Block
	rows, columns int
}

func readPilot(source rows.Source, count int) (pilot, error) {
	n, columns := source.Dims()
	few := sample.Of(source, sample.Positions(n, count, 0))
	block, err := read(few, 0, min(n, count), new(rows.Scratch))
	if err != nil {
		return pilot{}, few.Locate(err)
	}
	if fault := checkFinite(block, columns); fault != nil {
		return pilot{}, few.Locate(fault)
	}
	return pilot{block, min(n, count), columns}, nil
}

// column returns a copy of a column.
func (p pilot) column(j int) []float64 {
	values := make([]float64, p.rows)
	for i := range values {
		values[i] = p.At(i*p.columns + j)
	}
	return values
}
