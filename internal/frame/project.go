package frame

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// Width returns the most coordinates that wide rows are projected to for k clusters.
func Width(k int) int {
	return min(max(wholeLanes(k+k/4), 32), 128)
}

// train fits the frame to a neighbour graph of its sample, as [Options.Width] says, and returns the points to learn from.
func (f *Frame) train(solver eigen.Solver, source rows.Source, k, width int) (points kernel.Points, moved bool, err error) {
	source = f.over(source)
	if f.width > width || f.denoise && f.width > leastNoise {
		if err := f.learnBasis(solver, source, width); err != nil {
			return points, moved, err
		}
	}
	if points, err = f.pointsOf(solver.Pool, solver.SIMD, source); err != nil {
		return points, moved, err
	}
	lattices, err := f.resolved(solver, points, k)
	if err != nil {
		return points, moved, err
	}
	added, err := f.cover(solver, source, points)
	if moved = lattices != nil; moved {
		source = spread(source, lattices, solver.Seed)
	}
	if err == nil && (added || moved) {
		points, err = f.pointsOf(solver.Pool, solver.SIMD, source)
	}
	return points, moved, err
}

// maxBasisValues bounds the memory of the rows that components are learned from.
const maxBasisValues = 1 << 25

// learnBasis makes the frame end in principal components, unless all directions are needed and fit in width.
func (f *Frame) learnBasis(solver eigen.Solver, source rows.Source, width int) error {
	const rowsPerComponent = 64
	n, _ := source.Dims()
	pca, err := f.components(solver, source, min(rowsPerComponent*width, max(maxBasisValues/f.width, width)), width-1)
	if err != nil {
		return err
	}
	count := 0
	if f.denoise {
		count = pca.signal()
	}
	if more := min(n, sharpRows); count > 0 && more >= 2*pca.points.Len() && f.width <= maxExact && pca.weak(count) {
		// Asking for a third of all directions makes them exact.
		if pca, err = f.components(solver, source, more, max(width-1, f.width/3)); err != nil {
			return err
		}
		count = pca.signal()
	}
	if count > 0 && count < width {
		if noise, err := pca.restIsNoise(solver, count); err != nil {
			return err
		} else if noise {
			f.setBasis(pca, count, count+1)
			return nil
		}
	}
	if f.width > width {
		count = min(pca.Count, width-1)
		f.setBasis(pca, count, width)
		f.Unexplained = 1 - floats.Sum(pca.Values[:count])/pca.total
	}
	return nil
}

// maxExact is the widest table whose whole covariance is worth its cost.
const maxExact = 512

// components is the principal components of a pilot.
type components struct {
	*eigen.Pairs
	// points is the pilot, moved by shift to its mean.
	points kernel.Points
	shift  []float32
	// total is the variance in all directions, of which varied is the number that can have any.
	total  float64
	varied int
}

func (f *Frame) components(solver eigen.Solver, source rows.Source, size, count int) (*components, error) {
	n, _ := source.Dims()
	few := sample.Of(source, sample.Positions(n, size, 0))
	points, err := f.pointsOf(solver.Pool, solver.SIMD, few)
	if err != nil {
		return nil, few.Locate(err)
	}
	pullIn(solver.SIMD, points)
	c := &components{points: points, shift: subtractMean(solver.SIMD, points)}
	squared := make([]float32, points.Len())
	solver.SIMD.SquaredNorms(squared, points.Values, points.Dim)
	for _, length := range squared {
		c.total += float64(length) / float64(points.Len())
	}
	for j, first := range points.At(0) {
		for at := j; at < len(points.Values); at += points.Dim {
			if points.Values[at] != first {
				c.varied++
				break
			}
		}
	}
	c.Pairs, err = solver.Principal(points, count)
	return c, err
}

// basis returns the components [lo, hi) as the first columns of a matrix of the given width.
func (c *components) basis(lo, hi, width int) []float32 {
	basis := make([]float32, c.points.Dim*width)
	for j := range c.points.Dim {
		for k, x := range c.Vectors[j*c.Count:][lo:hi] {
			basis[j*width+k] = float32(x)
		}
	}
	return basis
}

// setBasis makes the frame end in the first count components, about their mean, in points of dim coordinates.
func (f *Frame) setBasis(c *components, count, dim int) {
	f.basis, f.dim = c.basis(0, count, wholeLanes(dim)), dim
	if f.shift != nil {
		f.shift = c.shift
		return
	}
	for j := range f.centre {
		f.centre[j] = finite(f.centre[j] - float64(c.shift[j%f.width])/f.gain[j])
	}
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

// subtractMean moves the points to their mean, and returns what it added.
func subtractMean(level kernel.SIMD, points kernel.Points) []float32 {
	shift := make([]float32, points.Dim)
	for i := range points.Len() {
		level.AddScaled(shift, points.At(i), -1/float32(points.Len()))
	}
	for i := range points.Len() {
		level.AddScaled(points.At(i), shift, 1)
	}
	return shift
}

// wholeLanes rounds a width up to what the projection kernel takes.
func wholeLanes(width int) int { return (width + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes }
