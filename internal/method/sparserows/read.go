package sparserows

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// entry is a nonzero of a row.
type entry struct {
	column int32
	value  float64
}

// reader gives the rows of any source in one form, so that equal rows give equal results.
type reader struct {
	scratch rows.Scratch
	entries []entry
}

// blockValues bounds what is read from a dense source at a time.
const blockValues = 1 << 16

// each visits count rows from first on, as their nonzeros by ascending column.
func (r *reader) each(data rows.Source, first, count int, visit func(i int, row []entry) error) error {
	matrix, _ := rows.AsSparse(data)
	if matrix == nil {
		return r.eachDense(data, first, count, visit)
	}
	for i := first; i < first+count; i++ {
		r.entries = r.entries[:0]
		columns, values := matrix.Row(i)
		for at, value := range values {
			if value != 0 {
				r.entries = append(r.entries, entry{columns[at], float64(value)})
			}
		}
		if !slices.IsSorted(columns) {
			slices.SortFunc(r.entries, func(a, b entry) int { return cmp.Compare(a.column, b.column) })
		}
		if err := visit(i, r.entries); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) eachDense(data rows.Source, first, count int, visit func(i int, row []entry) error) error {
	_, width := data.Dims()
	for end, step := first+count, max(1, blockValues/width); first < end; first += step {
		block, err := data.Read(first, min(step, end-first), &r.scratch)
		for i := 0; i < min(step, end-first) && err == nil; i++ {
			r.entries = r.entries[:0]
			for j := range width {
				if value := block.At(i*width + j); value*0 != 0 {
					return &rows.Error{Row: first + i, Column: j, Err: fmt.Errorf("%v is %w", value, rows.ErrNotFinite)}
				} else if value != 0 {
					r.entries = append(r.entries, entry{int32(j), value})
				}
			}
			err = visit(first+i, r.entries)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Sample is the rows that a frame and its anchors are learned from.
type Sample struct {
	*sample.Sample
	columns int
	rows    [][]entry
}

// Draw returns at most size rows, in proportion to their weights if they have any.
func Draw(pool *parallel.Pool, data rows.Source, size int, seed uint64) (*Sample, error) {
	drawn, err := sample.Draw(pool, WeightsOf(data), size, seed)
	if err != nil {
		return nil, err
	}
	return Collect(pool, data, drawn)
}

// WeightsOf returns a source with the rows and weights of data that is cheap to read, however wide data is.
func WeightsOf(data rows.Source) rows.Source {
	matrix, weights := rows.AsSparse(data)
	if matrix == nil {
		return data
	}
	narrow := rows.Float32(make([]float32, matrix.Rows), 1)
	if weights == nil {
		return narrow
	}
	return rows.Weighted(narrow, weights)
}

// Collect copies the chosen rows.
func Collect(pool *parallel.Pool, data rows.Source, chosen *sample.Sample) (*Sample, error) {
	const block = 256
	n, _ := chosen.Dims()
	s := &Sample{Sample: chosen, rows: make([][]entry, n)}
	_, s.columns = data.Dims()
	readers := make([]reader, pool.Threads())
	return s, pool.Try(parallel.BlockCount(n, block), func(worker, task int) (err error) {
		for i := task * block; i < min(n, (task+1)*block) && err == nil; i++ {
			err = readers[worker].each(data, chosen.Position(i), 1, func(_ int, row []entry) error {
				s.rows[i] = slices.Clone(row)
				return nil
			})
		}
		return err
	})
}

func (s *Sample) weight(i int) float64 {
	if s.Weights == nil {
		return 1
	}
	return float64(s.Weights[i])
}

// HoldsCounts reports whether every value is a positive whole number, and some are above 1.
func (s *Sample) HoldsCounts() (counts bool) {
	for _, row := range s.rows {
		for _, e := range row {
			if e.value < 1 || e.value != float64(int64(e.value)) {
				return false
			}
			counts = counts || e.value > 1
		}
	}
	return counts
}
