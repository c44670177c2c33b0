package frame

import (
	"math"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// cover adds to the basis the directions in which several rows lie far from it, and reports whether
// there were any. A rare group has too little variance for a component, and the residual alone
// cannot tell two such groups apart.
func (f *Frame) cover(solver eigen.Solver, source rows.Source, points kernel.Points) (bool, error) {
	if f.basis == nil {
		return false, nil
	}
	positions := uncovered(points)
	if len(positions) < 2 {
		return false, nil
	}
	residuals, err := f.residuals(solver, sample.Of(source, positions), points, positions)
	if err != nil {
		return false, err
	}
	pairs, err := solver.Principal(residuals, mostAdded)
	if err != nil {
		return false, err
	}
	// Residuals of length one in random directions stay near the Marchenko-Pastur edge.
	n := float64(len(positions))
	edge := math.Pow(1+math.Sqrt(n/float64(max(f.width-f.dim+1, 1))), 2)
	count := 0
	for count < pairs.Count && pairs.Values[count]*n > 1.4*edge {
		count++
	}
	if count > 0 {
		f.extend(pairs, count)
	}
	return count > 0, nil
}

// uncovered returns, ascending, some of the points whose residuals stand far out.
func uncovered(points kernel.Points) (positions []int) {
	const most, deviations = 512, 9
	few := evenly(points, 256)
	lengths := make([]float64, few.Len())
	for i := range lengths {
		lengths[i] = float64(few.At(i)[few.Dim-1])
	}
	usual := median(lengths)
	for i, length := range lengths {
		lengths[i] = math.Abs(length - usual)
	}
	// Points are about 1 apart, so the least limit is past rounding.
	limit := float32(max(uncoveredRatio*usual, usual+deviations*median(lengths), 0.01))
	for i := range points.Len() {
		if points.Values[(i+1)*points.Dim-1] > limit {
			positions = append(positions, i)
		}
	}
	return atMost(positions, most)
}

// atMost returns up to count of the positions, spread over them.
func atMost(positions []int, count int) []int {
	chosen := sample.Positions(len(positions), count, 0)
	if chosen == nil {
		return positions
	}
	for i, at := range chosen {
		chosen[i] = positions[at]
	}
	return chosen
}

// residuals returns the directions in which some rows leave the basis. Their points are at the given positions.
func (f *Frame) residuals(solver eigen.Solver, some rows.Source, points kernel.Points, positions []int) (kernel.Points, error) {
	unprojected := *f
	unprojected.basis, unprojected.dim = nil, f.width
	residuals, err := unprojected.pointsOf(solver.Pool, solver.SIMD, some)
	axes := linalg.Wrap(f.width, len(f.basis)/f.width, f.basis).Transposed()
	for i, position := range positions {
		point, residual := points.At(position), residuals.At(i)
		for k, x := range point[:f.dim-1] {
			solver.SIMD.AddScaled(residual, axes.Row(k)[:f.width], -x)
		}
		for j := range residual {
			residual[j] /= point[f.dim-1]
		}
	}
	return residuals, err
}

// extend appends the first count of some directions, which are at right angles to the basis.
func (f *Frame) extend(directions *eigen.Pairs, count int) {
	old, padded := len(f.basis)/f.width, wholeLanes(f.dim+count)
	basis := make([]float32, f.width*padded)
	for j := range f.width {
		row := basis[j*padded:]
		copy(row, f.basis[j*old:][:f.dim-1])
		for k, x := range directions.Vectors[j*directions.Count:][:count] {
			row[f.dim-1+k] = float32(x)
		}
	}
	f.basis, f.dim = basis, f.dim+count
}
