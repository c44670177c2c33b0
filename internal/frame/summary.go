package frame

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// summary describes a column x. Its sums are of (x - centre)·gain, which neither cancels nor overflows.
type summary struct{ low, high, weight, sum, squares float64 }

func (s summary) plus(o summary) summary {
	return summary{min(s.low, o.low), max(s.high, o.high), s.weight + o.weight, s.sum + o.sum, s.squares + o.squares}
}

func (s summary) variance() float64 {
	mean := s.sum / s.weight
	return max(s.squares/s.weight-mean*mean, 0)
}

// summarize describes each column. It leaves out the values further than bounds from the
// centre where they are sentinels: few, far past the others, and squeezing those together.
// A heavy tail reaches up to the bound, and stays.
func summarize(pool *parallel.Pool, source rows.Source, weights []float32, centre, bounds []float64, gain float64) ([]summary, error) {
	const few, apart, squeeze = 0.05, 8, 1.5
	n, columns := source.Dims()
	empty := slices.Repeat([]summary{{low: math.Inf(1), high: math.Inf(-1)}}, 2*columns) // near values, then far ones
	all := slices.Clone(empty)
	size := max(chunkValues/columns, 32)
	scratch, parts := make([]rows.Scratch, pool.Threads()), make([][]summary, pool.Threads())
	err := pool.Ordered(parallel.BlockCount(n, size), func(worker, task int) error {
		first, count := task*size, min(size, n-task*size)
		block, err := source.Read(first, count, &scratch[worker])
		if err != nil {
			return err
		}
		part := append(parts[worker][:0], empty...)
		parts[worker] = part
		for i := range count {
			weight := 1.0
			if weights != nil {
				weight = float64(weights[first+i])
			}
			if row := block.Slice(i, i+1, columns); row.Float32 != nil {
				addRow(part, row.Float32, weight, centre, bounds, gain)
			} else {
				addRow(part, row.Float64, weight, centre, bounds, gain)
			}
		}
		if slices.ContainsFunc(part, func(s summary) bool { return s.sum-s.sum != 0 }) {
			if fault := checkFinite(block, columns); fault != nil {
				fault.Row += first
				return fault
			}
		}
		return nil
	}, func(worker, _ int) error {
		for j, p := range parts[worker] {
			all[j] = all[j].plus(p)
		}
		return nil
	})
	for j, far := range all[columns:] {
		near, whole := all[j], all[j].plus(far)
		heavyTail := apart*max(near.high-centre[j], centre[j]-near.low) > bounds[j]
		if heavyTail || far.weight > few*whole.weight || whole.variance() < squeeze*near.variance() {
			all[j] = whole
		}
	}
	return all[:columns], err
}

func addRow[T float32 | float64](columns []summary, row []T, weight float64, centre, bounds []float64, gain float64) {
	centre, bounds = centre[:len(row)], bounds[:len(row)]
	for j, value := range row {
		s, x := &columns[j], float64(value)
		if math.Abs(x-centre[j]) > bounds[j] {
			s = &columns[len(row)+j]
		}
		if x < s.low {
			s.low = x
		}
		if x > s.high {
			s.high = x
		}
		y := (x - centre[j]) * gain
		s.weight += weight
		s.sum += weight * y
		s.squares += weight * y * y
	}
}

// scale returns the value that the scaling sends to 0, and the step that it sends to 1.
func (s summary) scale(scaling Scale, centre, gain float64) (origin, size float64) {
	deviation := math.Sqrt(s.variance()) / gain
	if scaling == MinMax || deviation-deviation != 0 || s.sum-s.sum != 0 {
		return s.low, s.high - s.low
	}
	return centre + s.sum/s.weight/gain, deviation
}
