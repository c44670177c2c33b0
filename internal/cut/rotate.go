package cut

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// maxRotations bounds the discretisation, which mostly settles within ten.
const maxRotations = 50

// byRotation turns the embedding until its rows lie near the axes, and labels each by its nearest axis.
//
// The first turn aims the axes at the pivots of a QR decomposition (Damle,
// Minden and Ying). Discretisation (Yu and Shi) goes on to aim them at the
// sums of their clusters, until no label changes.
func (s *spectrum) byRotation(o Options, points kernel.Points) ([]int32, error) {
	aims, err := s.pivots(o.Pool, points.Dim)
	if err != nil {
		return nil, err
	}
	labels, err := nearestAxis(o, points, aims)
	for turn := 0; o.Assign == Discretize && turn < maxRotations && err == nil; turn++ {
		aims.Zero()
		for i, label := range labels {
			sum, count := aims.RawRowView(int(label)), s.graph.Count(i)
			for j, x := range points.At(i) {
				sum[j] += count * float64(x)
			}
		}
		before := labels
		if labels, err = nearestAxis(o, points, aims); slices.Equal(labels, before) {
			break
		}
	}
	return labels, err
}

// pivots returns the k rows of the orthonormal eigenvectors that column-pivoted
// QR of their transpose picks: each the furthest from the span of those before.
func (s *spectrum) pivots(pool *parallel.Pool, k int) (*mat.Dense, error) {
	remaining, err := s.leverage(pool, k)
	pivots, basis := mat.NewDense(k, k, nil), make([][]float64, 0, k)
	for c := 0; c < k && err == nil; c++ {
		node := floats.MaxIdx(remaining)
		direction := slices.Clone(floats.ScaleTo(pivots.RawRowView(c), math.Sqrt(s.mass[node]), s.vectorsAt(node)[:k]))
		for _, earlier := range basis {
			floats.AddScaled(direction, -floats.Dot(earlier, direction), earlier)
		}
		if length := floats.Norm(direction, 2); length > 0 {
			floats.Scale(1/length, direction)
		}
		basis = append(basis, direction)
		err = pool.Blocks(s.graph.Nodes(), nodeBlock, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				along := floats.Dot(direction, s.vectorsAt(i)[:k])
				remaining[i] -= s.mass[i] * along * along
			}
		})
	}
	return pivots, err
}

// nearestAxis labels points by the orthonormal axes that lie closest to the rows of aims: their polar factor.
func nearestAxis(o Options, points kernel.Points, aims *mat.Dense) ([]int32, error) {
	var svd mat.SVD
	if !svd.Factorize(aims, mat.SVDThin) {
		return nil, errors.New("the embedding could not be rotated; assign labels by k-means instead")
	}
	var u, v, polar mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	polar.Mul(&u, v.T())
	axes := kernel.NewPoints(points.Dim, points.Dim)
	for at, x := range polar.RawMatrix().Data {
		axes.Values[at] = float32(x)
	}
	near, err := kernel.Nearest(o.Pool, o.SIMD, points, axes, 1)
	return near.Index, err
}
