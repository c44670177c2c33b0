package eigen

import (
	"math"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
)

// lanczosSteps finds the ends of a spectrum within a few percent of its width.
const lanczosSteps = 10

// spectrumEnds estimates the lowest and the highest eigenvalue by the Lanczos
// method, and moves each outwards by its residual. The space must be plain.
func spectrumEnds(s *space[float64], seed uint64) (lower, upper float64, err error) {
	// Only the first column is used, but no kernel takes fewer.
	v, next := linalg.NewMatrix[float64](s.n, simd.BlockColumns), linalg.NewMatrix[float64](s.n, simd.BlockColumns)
	if err := s.randomize(v, seed); err != nil {
		return 0, 0, err
	}
	dot := func(a, b linalg.Matrix[float64]) (sum float64) {
		for i := range s.n {
			sum += a.Row(i)[0] * b.Row(i)[0]
		}
		return sum
	}
	scaleBy(v.Values, 1/math.Sqrt(dot(v, v)))
	t := linalg.NewMatrix[float64](lanczosSteps+1, lanczosSteps+1)
	steps, beta := 0, 0.0
	for steps == 0 || steps < lanczosSteps && beta > 1e-10 {
		if err := s.sweep(next, v, next, simd.Step[float64]{A: 1, Z: -beta}); err != nil {
			return 0, 0, err
		}
		alpha := dot(v, next)
		for at, value := range v.Values {
			next.Values[at] -= alpha * value
		}
		beta = math.Sqrt(dot(next, next))
		scaleBy(next.Values, 1/max(beta, 1e-10))
		t.Row(steps)[steps], t.Row(steps)[steps+1], t.Row(steps + 1)[steps] = alpha, beta, beta
		v, next, steps = next, v, steps+1
	}
	values, vectors, err := s.Lowest(t.RowRange(0, steps).ColumnRange(0, steps), steps)
	if err != nil {
		return 0, 0, err
	}
	last := vectors.Row(steps - 1)
	return values[0] - beta*math.Abs(last[0]), values[steps-1] + beta*math.Abs(last[steps-1]), nil
}
