package plot

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/kernel"
)

const (
	// projectionRows is plenty to find two directions, and keeps wide data quick.
	projectionRows  = 2000
	projectionSteps = 25
)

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
	first := leadingDirection(sample)
	for _, p := range sample {
		floats.AddScaled(p, -floats.Dot(p, first), first)
	}
	second := leadingDirection(sample)

	x, y = make([]float64, len(points)), make([]float64, len(points))
	offset := make([]float64, len(middle))
	for i, p := range points {
		floats.SubTo(offset, p, middle)
		x[i], y[i] = floats.Dot(offset, first), floats.Dot(offset, second)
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

// leadingDirection runs power iteration from the longest point.
func leadingDirection(points [][]float64) []float64 {
	direction := slices.Clone(slices.MaxFunc(points, func(a, b []float64) int {
		return cmp.Compare(floats.Dot(a, a), floats.Dot(b, b))
	}))
	next := make([]float64, len(direction))
	for range projectionSteps {
		clear(next)
		for _, p := range points {
			floats.AddScaled(next, floats.Dot(p, direction), p)
		}
		size := floats.Norm(next, 2)
		if size == 0 {
			break
		}
		floats.ScaleTo(direction, 1/size, next)
	}
	return direction
}
