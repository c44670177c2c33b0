package frame

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// Width returns the number of coordinates that wide rows are projected to for k clusters.
func Width(k int) int {
	return min(max((k+k/4+kernel.Lanes-1)/kernel.Lanes*kernel.Lanes, 32), 128)
}

// Pilot returns the points of a few rows, spread over the source.
func (f *Frame) Pilot(solver eigen.Solver, source rows.Source, width int) (kernel.Points, error) {
	const rowsPerComponent, maxValues = 64, 1 << 25
	n, _ := source.Dims()
	few := sample.Of(source, sample.Positions(n, min(rowsPerComponent*width, max(maxValues/f.columns, width)), 0))
	points, err := f.Points(solver.Pool, solver.SIMD, few)
	return points, few.Locate(err)
}

// Project makes the frame end in the principal components of a pilot, which it overwrites.
func (f *Frame) Project(solver eigen.Solver, pilot kernel.Points, width int) error {
	level := solver.SIMD
	pullIn(level, pilot)
	f.subtractMean(level, pilot)
	pairs, err := solver.Principal(pilot, width-1)
	if err != nil {
		return err
	}
	f.basis = make([]float32, f.columns*width)
	for j := range f.columns {
		for c, x := range pairs.Vectors[j*pairs.Count:][:pairs.Count] {
			f.basis[j*width+c] = float32(x)
		}
	}
	return nil
}

// pullIn shortens points that lie far out, so that an outlier takes no component for itself.
func pullIn(level kernel.SIMD, points kernel.Points) {
	// Far is three times the length at the ninth decile, or ten times the frame's unit in every column.
	const farOut, farStep = 9, 100
	squared := make([]float32, points.Len())
	level.SquaredNorms(squared, points.Values, points.Dim)
	limit := min(farOut*kernel.Select(slices.Clone(squared), (len(squared)-1)*9/10), farStep*float32(points.Dim))
	for i, length := range squared {
		if length > limit && limit > 0 {
			gain := float32(math.Sqrt(float64(limit) / float64(length)))
			for j := range points.At(i) {
				points.At(i)[j] *= gain
			}
		}
	}
}

// subtractMean moves the frame's origin, and the points with it, to their mean.
func (f *Frame) subtractMean(level kernel.SIMD, points kernel.Points) {
	shift := make([]float32, f.columns)
	for i := range points.Len() {
		level.AddScaled(shift, points.At(i), -1/float32(points.Len()))
	}
	for i := range points.Len() {
		level.AddScaled(points.At(i), shift, 1)
	}
	if f.shift != nil {
		f.shift = shift
		return
	}
	for j := range f.centre {
		f.centre[j] -= float64(shift[j%f.columns]) / f.gain[j]
	}
}
