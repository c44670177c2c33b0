package linalg

import (
	"errors"

	"github.com/ascfast/ascfast/parallel"
)

// ErrNotFinite is returned for a matrix with NaN or an infinity, on which LAPACK may hang.
var ErrNotFinite = errors.New("the matrix has an entry that is not finite")

// errEigensolve is returned when a dense eigensolver gives up.
var errEigensolve = errors.New("the dense eigensolver did not converge; try the other backend")

// Lowest returns the count lowest eigenvalues of the symmetric matrix a,
// ascending, and their orthonormal eigenvectors as columns. It destroys a.
func (e Engine) Lowest(a Matrix[float64], count int) ([]float64, Matrix[float64], error) {
	if !a.Finite() {
		return nil, Matrix[float64]{}, ErrNotFinite
	}
	if count == 0 {
		return nil, NewMatrix[float64](a.Rows, 0), nil
	}
	return e.Backend.library().lowest(e, a, count)
}

// Whiten overwrites the symmetric matrix g with the upper triangular W for
// which WᵀgW = I. It reports false, leaving junk, unless g is positive definite.
func (e Engine) Whiten(g Matrix[float64]) (bool, error) {
	if !g.Finite() {
		return false, ErrNotFinite
	}
	ok, err := interruptible(e.Pool, g.Rows, func() bool { return e.Backend.library().inverseCholesky(g) })
	if ok {
		for i := range g.Rows {
			clear(g.Row(i)[:i])
		}
	}
	return ok, err
}

// briefOrder is the order up to which a factorisation takes a few hundredths of a second.
const briefOrder = 300

// interruptible returns the result of work on a matrix of the given order, or
// the pool's error as soon as it is cancelled. A library call cannot be
// stopped, so it then runs on unheeded: work must own all that it touches.
func interruptible[T any](pool *parallel.Pool, order int, work func() T) (result T, err error) {
	if err := pool.Err(); err != nil {
		return result, err
	}
	if order <= briefOrder {
		return work(), nil
	}
	var late T
	done := make(chan error, 1)
	go func() {
		var failure error
		defer func() { done <- failure }()
		defer parallel.Recover(&failure)
		late = work()
	}()
	select {
	case err := <-done:
		return late, err
	case <-pool.Context().Done():
		return result, pool.Err()
	}
}
