package plot

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/kernel"
)

// projectionRows is plenty to find two directions, and keeps wide data quick.
const projectionRows = 2000

// Project returns the coordinates of points along their two directions of greatest spread.
// Remote points count no more than typical ones, so an outlier cannot pick the view.
func Project(points [][]float64) (x, y []float64) {
	if len(points) == 0 {
		return nil, nil
	}
	var sample [][]float64
	for i := 0; i < len(points); i += 1 + len(points)/projectionRows {
		sample = append(sample, slices.Clone(points[i]))
	}
	middle := centreAndClip(sample)
	directions := leadingDirections(sample)

	x, y = make([]float64, len(points)), make([]float64, len(points))
	offset := make([]float64, len(middle))
	for i, p := range points {
		floats.SubTo(offset, p, middle)
		x[i], y[i] = floats.Dot(offset, directions[0]), floats.Dot(offset, directions[1])
	}
	return x, y
}

// centreAndClip moves the columns' medians, which it returns, to the origin and
// draws the points into the unit ball, which holds nine in ten of them unbent.
func centreAndClip(points [][]float64) []float64 {
	middle, values := make([]float64, len(points[0])), make([]float64, len(points))
	for j := range middle {
		for i, p := range points {
			values[i] = p[j]
		}
		middle[j] = quantile(values, 0.5)
	}
	for i, p := range points {
		floats.Sub(p, middle)
		values[i] = floats.Norm(p, 2)
	}
	radius := quantile(values, 0.9)
	for _, p := range points {
		if size := max(radius, floats.Norm(p, 2)); size > 0 {
			floats.Scale(1/size, p)
		}
	}
	return middle
}

func quantile(values []float64, share float64) float64 {
	return kernel.Select(values, int(share*float64(len(values))))
}

// leadingDirections returns the two principal directions of centred points. One that they do not span is zero.
func leadingDirections(points [][]float64) (directions [2][]float64) {
	narrow := kernel.NewPoints(len(points), len(points[0]))
	for i, p := range points {
		for j, x := range p {
			narrow.At(i)[j] = float32(x)
		}
	}
	// Only points that are not finite can fail, and they have no picture.
	pairs, err := eigen.Solver{SIMD: kernel.BestSIMD()}.Principal(narrow, len(directions))
	for c := range directions {
		directions[c] = make([]float64, narrow.Dim)
		for j := 0; err == nil && c < pairs.Count && j < narrow.Dim; j++ {
			directions[c][j] = pairs.Vectors[j*pairs.Count+c]
		}
	}
	return directions
}
