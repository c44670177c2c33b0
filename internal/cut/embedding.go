package cut

import (
	"math"

	"github.com/ascfast/ascfast/kernel"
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
