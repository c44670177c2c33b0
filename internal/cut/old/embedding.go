package cut

import (
	"math"
	"math/rand/v2"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// UnitRows returns the first len(weights) columns of a row-major matrix, each
// times its weight, with every row then scaled to unit length. A zero row stays zero.
func UnitRows(vectors []float64, columns int, weights []float64) kernel.Points {
	points := kernel.NewPoints(len(vectors)/columns, len(weights))
	FillUnitRows(points, vectors, columns, weights)
	return points
}

// FillUnitRows is [UnitRows] into points that are all zero.
func FillUnitRows(points kernel.Points, vectors []float64, columns int, weights []float64) {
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

// Sketch projects points of very many dimensions on random directions, so that
// k-means does not cost k² for each point. It returns other points as they are.
func Sketch(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, seed uint64) (kernel.Points, error) {
	if points.Dim <= sketchDim+sketchDim/2 {
		return points, nil
	}
	random, basis := rand.New(rand.NewPCG(seed, 0)), make([]float32, points.Dim*sketchDim)
	for i := range basis {
		basis[i] = float32(2*random.IntN(2)-1) / float32(math.Sqrt(sketchDim))
	}
	sketch := kernel.NewPoints(points.Len(), sketchDim)
	return sketch, pool.Blocks(points.Len(), 96, func(_, lo, hi int) {
		level.Project(sketch.Slice(lo, hi).Values, points.Slice(lo, hi).Values, points.Dim, basis, sketchDim)
	})
}
