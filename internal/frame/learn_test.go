package frame

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

func TestScalingFollowsItsDefinitionButForSentinels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, test := range map[string]struct {
		draw      func() float64
		sentinels []float64
	}{
		"normal":     {func() float64 { return 1e9 + random.NormFloat64() }, nil},
		"heavy tail": {func() float64 { return math.Exp(3 * random.NormFloat64()) }, nil},
		"rare ones":  {func() float64 { return float64(random.IntN(500) / 499) }, nil},
		"sentinels":  {random.NormFloat64, []float64{-9999, -9999, 1e300}},
	} {
		column := make([]float64, 5000)
		for i := range column {
			column[i] = test.draw()
		}
		_, deviation := stat.PopMeanStdDev(column, nil)
		for scaling, size := range map[Scale]float64{Standard: deviation, MinMax: slices.Max(column) - slices.Min(column)} {
			f, err := learnDense(eigen.Solver{Pool: parallel.New(t.Context(), 2)}, rows.Float64(slices.Concat(column, test.sentinels), 1), nil, Options{Scale: scaling})
			if err != nil {
				t.Fatal(err)
			}
			if math.Abs(f.gain[0]*size-1) > 1e-6 {
				t.Errorf("%s, scaling %s: divided by %v, want %v", name, scaling, 1/f.gain[0], size)
			}
		}
	}
}
