package affinity

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/kernel"
)

// Draw lists count distinct points at random, in proportion to their weights, which may be nil.
// It lists fewer only if there are no more.
func Draw(points kernel.Points, weights []float32, count int, seed uint64) []int32 {
	// Each point arrives after an exponential wait, and the earliest are drawn.
	random, arrival := rand.New(rand.NewPCG(seed, 1)), make([]float64, points.Len())
	for i := range arrival {
		if arrival[i] = random.ExpFloat64(); weights != nil {
			arrival[i] /= float64(weights[i])
		}
	}
	for wanted := 2 * count; ; wanted *= 8 {
		last := kernel.Select(slices.Clone(arrival), min(wanted, len(arrival))-1)
		early := slices.DeleteFunc(kernel.Sequence(len(arrival)), func(i int32) bool { return arrival[i] > last })
		slices.SortFunc(early, func(a, b int32) int { return cmp.Compare(arrival[a], arrival[b]) })
		drawn, _ := neighbors.Distinct(points.Pick(early))
		if len(drawn) >= count || wanted >= len(arrival) {
			for i, at := range drawn {
				drawn[i] = early[at]
			}
			return drawn[:min(count, len(drawn))]
		}
	}
}
