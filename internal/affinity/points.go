package affinity

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/ascfast/ascfast/kernel"
)

// Distinct lists the first of each set of equal points, and gives every point's place in that list.
func Distinct(points kernel.Points) (firsts, place []int32) {
	order := kernel.Sequence(points.Len())
	compare := func(a, b int32) int { return slices.Compare(points.At(int(a)), points.At(int(b))) }
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(compare(a, b), cmp.Compare(a, b)) })
	place = make([]int32, len(order))
	for at, i := range order {
		if place[i] = i; at > 0 && compare(order[at-1], i) == 0 {
			place[i] = place[order[at-1]]
		}
	}
	for i, first := range place {
		if int(first) == i {
			place[i], firsts = int32(len(firsts)), append(firsts, first)
		} else {
			place[i] = place[first]
		}
	}
	return firsts, place
}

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
		drawn, _ := Distinct(points.Pick(early))
		if len(drawn) >= count || wanted >= len(arrival) {
			for i, at := range drawn {
				drawn[i] = early[at]
			}
			return drawn[:min(count, len(drawn))]
		}
	}
}
