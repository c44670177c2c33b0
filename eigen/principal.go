package eigen

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// Principal returns the count top principal directions of points that are
// already centred. Vectors is Dim × Count and orthonormal, and Values holds the
// variances along the directions, descending. Count is at most the number of
// points or columns, and less where a few wide points span fewer directions.
//
// Past a hundred or so points and columns the directions are approximate: they
// hold nearly all the variance that the exact ones do. Method, Tolerance and
// Residual play no part. Sums of squares must fit in float32.
func (s Solver) Principal(points kernel.Points, count int) (pairs *Pairs, err error) {
	defer parallel.Recover(&err)
	if err := s.prepare(count, 0); err != nil {
		return nil, err
	}
	if points.Dim < 1 || points.Len() == 0 || len(points.Values)%points.Dim != 0 {
		return nil, fmt.Errorf("%d values are not one or more points of %d columns", len(points.Values), points.Dim)
	}
	x := linalg.Wrap(points.Len(), points.Dim, points.Values)
	count = min(count, x.Rows, x.Columns)
	switch exact := 3 * blockWidth(count); {
	case x.Columns <= exact:
		pairs, err = s.fewColumnPairs(x, count)
	case x.Rows <= exact:
		pairs, err = s.fewPointPairs(x, count)
	default:
		pairs, err = s.randomizedPairs(x, count)
	}
	if errors.Is(err, linalg.ErrNotFinite) {
		return nil, errors.New("the points are not finite, or too large to square in float32; rescale them")
	}
	if err != nil {
		return nil, err
	}
	scaleBy(pairs.Values, 1/float64(x.Rows))
	return pairs, nil
}

// fewColumnPairs returns the top pairs of xᵀx.
func (s Solver) fewColumnPairs(x linalg.Matrix[float32], count int) (*Pairs, error) {
	squares, vectors, err := linalg.RightSingular(s.engine, x, count)
	if err != nil {
		return nil, err
	}
	return newPairs(s.Backend.Eigensolver(), squares, vectors), nil
}

// fewPointPairs solves the small problem between the points, and maps its vectors to the columns.
func (s Solver) fewPointPairs(x linalg.Matrix[float32], count int) (*Pairs, error) {
	pairs, err := spanningPairs(s, x.Transposed(), count, 1e-6)
	if err != nil {
		return nil, err
	}
	for j, value := range pairs.Values {
		pairs.Values[j] = value * value
	}
	return pairs, nil
}

// spanningPairs returns the top singular values of a tall matrix and their left
// vectors, but for those whose squares are below least times the largest. A
// matrix of zeros gets the first axis.
func spanningPairs[T linalg.Float](s Solver, tall linalg.Matrix[T], count int, least float64) (*Pairs, error) {
	left := linalg.NewMatrix[T](tall.Rows, linalg.Padded(count))
	values, err := linalg.LeftSingular(s.engine, left, tall, count, least)
	if err != nil {
		return nil, err
	}
	if values[0] == 0 {
		left.Values[0] = 1
	}
	if rank := slices.Index(values, 0); rank >= 0 {
		values = values[:max(rank, 1)]
	}
	return newPairs(s.Backend.Eigensolver(), values, left), nil
}

// randomizedPairs is subspace iteration on xᵀx from a random start (Halko,
// Martinsson and Tropp, 2011). The first round needs only some of the points.
func (s Solver) randomizedPairs(x linalg.Matrix[float32], count int) (*Pairs, error) {
	e, width := s.engine, blockWidth(count)
	b, err := newBlock(plainSpace(e, nil, x.Columns), width, s.Seed)
	if err != nil {
		return nil, err
	}
	var lift float64
	scores := linalg.NewMatrix[float32](x.Rows, width)
	for _, every := range []int{min(4, x.Rows/(3*width)), 1, 1} {
		w, err := b.whitening()
		if err != nil {
			return nil, err
		}
		if err := b.rotate(w); err != nil {
			return nil, err
		}
		some := linalg.Matrix[float32]{Rows: x.Rows / every, Columns: x.Columns, Stride: every * x.Stride, Values: x.Values}
		if lift, err = multiplyCovariance(e, b.x, some, scores.RowRange(0, some.Rows)); err != nil {
			return nil, err
		}
	}
	pairs, err := spanningPairs(s, b.x, count, 0)
	if err != nil {
		return nil, err
	}
	for j, value := range pairs.Values {
		pairs.Values[j] = max(0, value-lift)
	}
	pairs.Solver = "randomized"
	return pairs, nil
}

// multiplyCovariance replaces the orthonormal q by (xᵀx + lift·I)q. The small
// lift, which it returns, keeps the columns independent where x has a low rank.
func multiplyCovariance(e linalg.Engine, q linalg.Matrix[float64], x, scores linalg.Matrix[float32]) (lift float64, err error) {
	if err := linalg.Mul(e, scores, x, linalg.Converted[float32](q)); err != nil {
		return 0, err
	}
	product, err := linalg.Cross(e, x, scores, nil)
	if err != nil {
		return 0, err
	}
	var squares float64
	for _, v := range product.Values {
		squares += v * v
	}
	lift = max(1e-6*math.Sqrt(squares), 1e-100)
	for at, v := range product.Values {
		q.Values[at] = v + lift*q.Values[at]
	}
	return lift, nil
}
