package dataio

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// The limits of a sparse matrix. A row costs memory even when it is empty, so
// there may be only spareRows more of them than entries.
const (
	MaxSparseColumns = 1 << 27
	spareRows        = 1 << 24
)

// checkSparseShape refuses a shape before anything is allocated for it.
func checkSparseShape(rowCount, columns, entries int64) error {
	switch {
	case rowCount < 0 || columns < 0 || entries < 0:
		return errors.New("the matrix has a negative size, so the file is damaged; save it again")
	case rowCount == 0 || columns == 0:
		return ErrEmpty
	case columns > MaxSparseColumns:
		return fmt.Errorf("%d columns are more than the limit of %d; remove the empty ones", columns, MaxSparseColumns)
	case rowCount > math.MaxInt32 || rowCount-spareRows > entries:
		return fmt.Errorf("%d rows for %d entries are past the limit of %d rows more than entries, or %d in all; remove the empty ones", rowCount, entries, spareRows, math.MaxInt32)
	}
	return nil
}

// entries is a list of a sparse matrix's entries.
type entries[T sparse.Float] struct {
	rows, columns []int32
	values        []T
}

func (e *entries[T]) reset() { e.rows, e.columns, e.values = e.rows[:0], e.columns[:0], e.values[:0] }

func (e *entries[T]) add(row, column int32, value T) {
	e.rows, e.columns, e.values = append(e.rows, row), append(e.columns, column), append(e.values, value)
}

// entryPieces collects lists without the spare room and the copies of a growing slice.
type entryPieces[T sparse.Float] struct {
	rows, columns [][]int32
	values        [][]T
	count         int
}

func (p *entryPieces[T]) add(e *entries[T]) {
	p.rows, p.columns = append(p.rows, slices.Clone(e.rows)), append(p.columns, slices.Clone(e.columns))
	p.values, p.count = append(p.values, slices.Clone(e.values)), p.count+len(e.rows)
}

// matrix sums the entries, and empties the pieces.
func (p *entryPieces[T]) matrix(pool *parallel.Pool, rowCount, columns int) (*sparse.CSR[T], error) {
	var all entries[T]
	err := pool.For(3, func(_, task int) {
		switch task {
		case 0:
			all.values, p.values = slices.Concat(p.values...), nil
		case 1:
			all.rows, p.rows = slices.Concat(p.rows...), nil
		case 2:
			all.columns, p.columns = slices.Concat(p.columns...), nil
		}
	})
	if err != nil {
		return nil, err
	}
	const many = 1 << 22
	if p.count > many {
		runtime.GC() // The matrix can then take the place of the pieces.
	}
	return interruptible(pool.Context(), func() (*sparse.CSR[T], error) {
		return sparse.FromTriplets(rowCount, columns, all.rows, all.columns, all.values)
	})
}

// interruptible returns once ctx is done, and leaves work that cannot be stopped to end on its own.
func interruptible[T any](ctx context.Context, work func() (*T, error)) (*T, error) {
	var (
		result *T
		err    error
		done   = make(chan struct{})
	)
	go func() {
		defer close(done)
		defer parallel.Recover(&err)
		result, err = work()
	}()
	select {
	case <-done:
		return result, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// hasDistinctColumns reports whether every row's columns differ and lie within the matrix.
func hasDistinctColumns[T sparse.Float](pool *parallel.Pool, a *sparse.CSR[T]) (bool, error) {
	if pool.Threads()*a.Columns > len(a.Indices) {
		return a.Validate() == nil, nil // It needs only a bit for each column.
	}
	var broken atomic.Bool
	lastRows := make([][]int32, pool.Threads())
	err := pool.Blocks(a.Rows, 4096, func(worker, lo, hi int) {
		if lastRows[worker] == nil {
			lastRows[worker] = make([]int32, a.Columns)
		}
		lastRow := lastRows[worker]
		for i := lo; i < hi; i++ {
			for _, j := range a.Indices[a.Offsets[i]:a.Offsets[i+1]] {
				if uint(j) >= uint(len(lastRow)) || lastRow[j] == int32(i+1) {
					broken.Store(true)
					return
				}
				lastRow[j] = int32(i + 1)
			}
		}
	})
	return !broken.Load(), err
}

// canonical returns a matrix with sound offsets, with its columns checked and its repeated entries summed.
func canonical[T sparse.Float](pool *parallel.Pool, a *sparse.CSR[T]) (*sparse.CSR[T], error) {
	if ok, err := hasDistinctColumns(pool, a); ok || err != nil {
		return a, err
	}
	rowOf := make([]int32, len(a.Indices))
	for i := range a.Rows {
		for at := a.Offsets[i]; at < a.Offsets[i+1]; at++ {
			rowOf[at] = int32(i)
		}
	}
	return sparse.FromTriplets(a.Rows, a.Columns, rowOf, a.Indices, a.Values)
}

// addSparse puts a file's rows below those so far. Unless the width is open, it must be theirs.
func (l *loader) addSparse(a *sparse.CSR[float32], openWidth bool) error {
	all := l.Sparse
	switch l.inputRows += a.Rows; {
	case l.features.Rows() > 0:
		return errMixed
	case all == nil:
		l.Sparse = a
		return nil
	case all.Columns != a.Columns && !openWidth:
		return fmt.Errorf("there are %d columns where the first file has %d; give all files the same columns", a.Columns, all.Columns)
	}
	for _, offset := range a.Offsets[1:] {
		all.Offsets = append(all.Offsets, int64(len(all.Indices))+offset)
	}
	all.Rows, all.Columns = all.Rows+a.Rows, max(all.Columns, a.Columns)
	if l.exact != nil {
		l.exact = widened(l.exact, a.Values)
	}
	all.Indices, all.Values = append(all.Indices, a.Indices...), append(all.Values, a.Values...)
	return nil
}

// addMatrix adds a sparse matrix as features or, in float64, as a graph. Its first row has the given id in a graph.
func addMatrix[T sparse.Float](l *loader, a *sparse.CSR[T], firstID int) error {
	if features, ok := any(a).(*sparse.CSR[float32]); ok {
		return l.addSparse(features, false)
	}
	if !l.graph {
		return l.addDoubles(any(a).(*sparse.CSR[float64]), false)
	}
	if l.inputRows > 0 {
		return errOneGraph
	}
	l.Graph, l.inputRows = any(a).(*sparse.CSR[float64]), a.Rows
	l.ids.addCounting(firstID, a.Rows)
	return nil
}
