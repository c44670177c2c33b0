package eigen

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/machine/linalg"
)

// startFrom turns the first columns of a block of noise towards the given
// vectors, of any scale. A trace of the noise stays, so that the columns are
// independent even if the vectors are not, and hold a little of every eigenvector.
func (b *block[T]) startFrom(vectors linalg.Matrix[float64]) error {
	gains := make([]float64, vectors.Columns)
	for i, mass := range b.mass {
		root := math.Sqrt(float64(mass))
		for j, v := range vectors.Row(i) {
			if size := root * math.Abs(v); size > gains[j] {
				gains[j] = size
			}
		}
	}
	for j, size := range gains {
		gains[j] = 1 / max(size, 1e-300)
	}
	trace := T(16 * roundoff[T]())
	return b.Pool.Blocks(b.n, rowBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			row := b.x.Row(i)
			for j, v := range vectors.Row(i) {
				row[j] = T(gains[j]*v) + trace*row[j]
			}
		}
	})
}

// warmCut guesses the cut of the first filter from the Rayleigh quotients of a
// start's count vectors, since the spare columns of noise say nothing yet.
func (b *block[T]) warmCut(count int, most float64) (float64, error) {
	if err := b.apply(b.spare, b.x); err != nil {
		return 0, err
	}
	quotients, err := b.dots(b.x, b.spare)
	if err != nil {
		return 0, err
	}
	squares, err := b.dots(b.x, b.x)
	for j, square := range squares {
		quotients[j] /= square
	}
	cut := slices.Max(quotients[:count]) * float64(b.x.Columns) / float64(count)
	if !(cut < most) {
		return most, err
	}
	return max(cut, most/100), err
}
