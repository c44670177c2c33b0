package cut

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// UnitRows returns the first len(weights) columns of a row-major matrix, each
// times its weight, with every row then scaled to unit length. A zero row stays zero.
func UnitRows(vectors []float64, columns int, weights []float64) kernel.Points {
	points := kernel.NewPoints(len(vectors)/columns, len(weights))
	fillUnitRows(points, vectors, columns, weights)
	return points
}

// fillUnitRows is [UnitRows] into points that are all zero.
func fillUnitRows(points kernel.Points, vectors []float64, columns int, weights []float64) {
	for i := range points.Len() {
		row := vectors[i*columns:][:len(weights)]
		var squared float64
		for j, x := range row {
			squared += x * x * weights[j] * weights[j]
		}
		if squared == 0 {
			continue
		}
		point, gain := points.At(i), 1/math.Sqrt(squared)
		for j, x := range row {
			// Entries that would be subnormal once squared slow the kernels a hundredfold.
			if y := x * weights[j] * gain; math.Abs(y) > 1e-10 {
				point[j] = float32(y)
			}
		}
	}
}

// sketchDim keeps distances to within about a tenth, where clusters in the embedding are at right angles.
const sketchDim = 128

// sketch projects points of very many dimensions on random directions, so that
// k-means does not cost k² for each point. It returns other points as they are.
func sketch(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, seed uint64) (kernel.Points, error) {
	if points.Dim <= sketchDim+sketchDim/2 {
		return points, nil
	}
	random, basis := rand.New(rand.NewPCG(seed, 0)), make([]float32, points.Dim*sketchDim)
	for i := range basis {
		basis[i] = float32(2*random.IntN(2)-1) / float32(math.Sqrt(sketchDim))
	}
	narrow := kernel.NewPoints(points.Len(), sketchDim)
	return narrow, pool.Blocks(points.Len(), 96, func(_, lo, hi int) {
		level.Project(narrow.Slice(lo, hi).Values, points.Slice(lo, hi).Values, points.Dim, basis, sketchDim)
	})
}

// unitRows returns the nodes' entries of the first eigenvectors, each times its gain, as points of unit length.
func (s *spectrum) unitRows(o Options, gains []float64) (kernel.Points, error) {
	points := kernel.NewPoints(s.graph.Nodes(), len(gains))
	return points, o.Pool.Blocks(points.Len(), nodeBlock, func(_, lo, hi int) {
		fillUnitRows(points.Slice(lo, hi), s.Vectors[lo*s.Count:], s.Count, gains)
	})
}

// scaledColumns returns U: the first eigenvectors, each scaled to a mean square of 1.
func (s *spectrum) scaledColumns(count int) kernel.Points {
	u, gain := kernel.NewPoints(s.graph.Nodes(), count), math.Sqrt(floats.Sum(s.mass))
	for node := range u.Len() {
		for j, x := range s.vectorsAt(node)[:count] {
			u.At(node)[j] = float32(x * gain)
		}
	}
	return u
}
