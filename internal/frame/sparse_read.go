package frame

import (
	"cmp"
	"errors"
	"math"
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

// sparseReader gives the rows of any source in one form, so that equal rows give equal results.
type sparseReader struct {
	scratch rows.Scratch
	entries []entry
}

// each visits count rows from first on, as their nonzeros by ascending column.
func (r *sparseReader) each(data rows.Source, first, count int, visit func(i int, row []entry) error) error {
	matrix, _ := rows.AsSparse(data)
	if matrix == nil {
		return r.eachDense(data, first, count, visit)
	}
	exact := rows.ExactValues(data)
	for i := first; i < first+count; i++ {
		r.entries = r.entries[:0]
		columns, values := matrix.Row(i)
		for at, value := range values {
			e := entry{columns[at], float64(value)}
			if exact != nil {
				e.value = exact[matrix.Offsets[i]+int64(at)]
			}
			if e.value != 0 {
				r.entries = append(r.entries, e)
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

func (r *sparseReader) eachDense(data rows.Source, first, count int, visit func(i int, row []entry) error) error {
	_, width := data.Dims()
	for end, step := first+count, max(1, chunkValues/width); first < end; first += step {
		block, err := read(data, first, min(step, end-first), &r.scratch)
		if err != nil {
			return err
		}
		if fault := checkFinite(block, width); fault != nil {
			fault.Row += first
			return fault
		}
		for i := range min(step, end-first) {
			r.entries = r.entries[:0]
			for j := range width {
				if value := block.At(i*width + j); value != 0 {
					r.entries = append(r.entries, entry{int32(j), value})
				}
			}
			if err := visit(first+i, r.entries); err != nil {
				return err
			}
		}
	}
	return nil
}

// sparseSample is the rows that a sparse frame is learned from.
type sparseSample struct {
	*sample.Sample
	columns int
	rows    [][]entry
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

// collect copies the chosen rows.
func collect(pool *parallel.Pool, data rows.Source, chosen *sample.Sample) (*sparseSample, error) {
	const block = 256
	n, _ := chosen.Dims()
	s := &sparseSample{Sample: chosen, rows: make([][]entry, n)}
	_, s.columns = data.Dims()
	readers := make([]sparseReader, pool.Threads())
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

// holdsCounts reports whether every nonzero is a positive whole number.
func (s *sparseSample) holdsCounts() bool {
	for _, row := range s.rows {
		for _, e := range row {
			if e.value < 1 || e.value != math.Trunc(e.value) {
				return false
			}
		}
	}
	return true
}

// covering returns the sample with the rows of data that it does not cover.
func (s *sparseSample) covering(pool *parallel.Pool, data rows.Source) (*sparseSample, error) {
	positions, err := s.uncovered(pool, data)
	if err != nil || len(positions) == 0 {
		return s, err
	}
	wider, err := s.With(positions)
	if err != nil {
		return nil, err
	}
	return collect(pool, data, wider)
}

// uncovered returns the rows of data that lie largely in columns which the sample lacks, unless such rows
// are commonplace. They may be a group of their own that is too rare for the sample to hold together.
func (s *sparseSample) uncovered(pool *parallel.Pool, data rows.Source) (positions []int, err error) {
	const block = 1024
	known := map[int32]bool{}
	for _, row := range s.rows {
		for _, e := range row {
			known[e.column] = true
		}
	}
	n, _ := data.Dims()
	readers, found := make([]sparseReader, pool.Threads()), make([][]int, pool.Threads())
	err = pool.Ordered(parallel.BlockCount(n, block), func(worker, task int) error {
		found[worker] = found[worker][:0]
		return readers[worker].each(data, task*block, min(block, n-task*block), func(i int, row []entry) error {
			var outside float64
			for _, e := range row {
				if !known[e.column] {
					outside++
				}
			}
			if outside > uncoveredShare*float64(len(row)) {
				found[worker] = append(found[worker], i)
			}
			return nil
		})
	}, func(worker, _ int) error {
		if positions = append(positions, found[worker]...); float64(len(positions)) > commonplace*float64(len(s.rows)) {
			return errCommonplace
		}
		return nil
	})
	if errors.Is(err, errCommonplace) {
		return nil, nil
	}
	return positions, err
}

var errCommonplace = errors.New("uncovered rows are commonplace")
