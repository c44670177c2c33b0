package frame

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// A lattice is a field whose values repeat: a flag, a rating, a count, a rounded number or a category.
// It is known only to half a step, yet its rows lie in sheets that a neighbour graph takes for groups.
// So the rows that a model is learned from are spread over their steps. Those that it labels are not.
type lattice struct {
	field
	step float64
	// middle, unless NaN, is what values are spread towards: halfway for a flag, and
	// the usual value where nearly all rows have it, so that those gain no noise.
	middle float64
	// values, ascending, are those of an uneven lattice, such as the logarithms of counts.
	values []float64
}

func findLattices(fields []field, columns []profile) (found []lattice) {
	for _, f := range fields {
		switch c := columns[f.at]; {
		case len(f.levels) > 1:
			found = append(found, lattice{field: f, step: math.Sqrt2})
		case !f.isNumber() || c.step == 0 || c.uneven && c.distinct > mostUneven:
		case c.sorted[len(c.sorted)/20] == c.sorted[len(c.sorted)-1-len(c.sorted)/20]:
			found = append(found, lattice{field: f, step: c.step, middle: c.sorted[len(c.sorted)/2]})
		case c.distinct == 2:
			found = append(found, lattice{field: f, step: c.step, middle: c.sorted[0] + c.step/2})
		case c.uneven:
			found = append(found, lattice{field: f, step: c.step, middle: math.NaN(), values: slices.Compact(slices.Clone(c.sorted))})
		default:
			found = append(found, lattice{field: f, step: c.step, middle: math.NaN()})
		}
	}
	return found
}

// resolved returns the lattices whose steps are wider than the spacing of points but no real gap, given k clusters.
func (f *Frame) resolved(solver eigen.Solver, points kernel.Points, k int) ([]lattice, error) {
	if f.lattices == nil || f.shift != nil {
		return nil, nil
	}
	// About as many points as there will be anchors.
	few := evenly(points, 2048)
	near, err := kernel.Nearest(solver.Pool, solver.SIMD, evenly(few, 32), few, 2)
	if err != nil || near.Count < 2 {
		return nil, err
	}
	spacings := make([]float64, near.Len())
	for i := range spacings {
		spacings[i] = math.Sqrt(float64(near.Distance[2*i+1]))
	}
	// The margin keeps rounding from deciding where the spacing is the step.
	spacing := 1.05 * median(spacings)
	total := f.variance(0, f.width)
	wide := slices.DeleteFunc(slices.Clone(f.lattices), func(l lattice) bool {
		// A lone column has nothing to be a gap beside.
		step, beside := l.step*f.gain[l.at], math.Sqrt(max(total-f.variance(l.at, l.at+l.width()), 0))
		return !(step > spacing && (step <= latticeReach*beside || f.width == 1))
	})
	enough := cmp.Or(latticeRows*k, min(latticeRowsAnyK*f.width, mostUneven))
	if len(wide) == 0 || distinct(pilot{rows.Block{Float32: few.Values}, few.Len(), few.Dim}, enough).rows < enough {
		return nil, nil
	}
	return wide, nil
}

// variance returns that of the coordinates [lo, hi), in points.
func (f *Frame) variance(lo, hi int) (sum float64) {
	for j := lo; j < hi; j++ {
		deviation := f.deviations[j] * f.gain[j]
		sum += deviation * deviation
	}
	return sum
}

// evenly returns at most count of the points, spread over them.
func evenly(points kernel.Points, count int) kernel.Points {
	positions := sample.Positions(points.Len(), count, 0)
	if positions == nil {
		return points
	}
	ids := make([]int32, count)
	for i, position := range positions {
		ids[i] = int32(position)
	}
	return points.Pick(ids)
}

// spread returns the source of coordinates with each lattice spread over its step.
func spread(source rows.Source, lattices []lattice, seed uint64) rows.Source {
	_, width := source.Dims()
	return rewrite(source, width, func(dst []float64, block rows.Block, first int) *rows.Error {
		for i := range dst {
			dst[i] = block.At(i)
		}
		for i := range len(dst) / width {
			for j := range lattices {
				l := &lattices[j]
				l.move(dst[i*width+l.at:][:l.width()], sample.Uniform(seed+1, (first+i)*len(lattices)+j))
			}
		}
		return nil
	})
}

// move takes a field's coordinates part of the way towards a neighbouring value, both chosen by u in [0, 1).
func (l *lattice) move(coordinates []float64, u float64) {
	switch {
	case len(coordinates) > 1:
		if own := slices.Index(coordinates, 1); own >= 0 {
			ahead, way := math.Modf(u * float64(len(coordinates)-1))
			coordinates[own] -= way / 2
			coordinates[(own+1+int(ahead))%len(coordinates)] += way / 2
		}
	case math.IsNaN(l.middle):
		below, above := l.gaps(coordinates[0])
		coordinates[0] = finite(coordinates[0] + u*above/2 - (1-u)*below/2)
	default:
		coordinates[0] += u * min(max(l.middle-coordinates[0], -l.step), l.step)
	}
}

// gaps returns the distances from a value to its neighbours, up to a few steps.
func (l *lattice) gaps(x float64) (below, above float64) {
	const most = 5 // The first gap between the logarithms of counts is about this many.
	at, found := slices.BinarySearch(l.values, x)
	if !found {
		return l.step, l.step
	}
	// The first and last values take their one gap for both.
	gap := func(i int) float64 {
		i = min(max(i, 1), len(l.values)-1)
		return min(l.values[i]-l.values[i-1], finite(most*l.step))
	}
	return gap(at), gap(at + 1)
}
