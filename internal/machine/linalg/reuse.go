package linalg

// scratch is the memory that an engine's calls reuse. In a short run, fresh
// memory costs more in page faults than the arithmetic that is done in it.
type scratch struct {
	parts   buffer
	workers []workerScratch
}

type workerScratch struct{ weighted, product, factors, lent buffer }

// buffer is room for a matrix in either precision.
type buffer struct {
	single []float32
	double []float64
}

// reuse returns a matrix with undefined entries.
func reuse[T Float](b *buffer, rows, columns int) Matrix[T] {
	values, ok := any(&b.single).(*[]T)
	if !ok {
		values = any(&b.double).(*[]T)
	}
	if len(*values) < rows*columns {
		*values = make([]T, rows*columns)
	}
	return Wrap(rows, columns, *values)
}

// Borrow returns a matrix with undefined entries, which is the worker's own until it borrows again.
func Borrow[T Float](e Engine, worker, rows, columns int) Matrix[T] {
	return reuse[T](&e.scratch.workers[worker].lent, rows, columns)
}
