package method

import (
	"math"
	"slices"
	"sync"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/kernel"
)

// Fencing is the constants of the fence round a cluster, each with what it buys. A row's score is how far its
// sparsity lies above its cluster's median, in spreads of the denser half, which noise does not reach.
type Fencing struct {
	// Probes is the most rows that a fence is read from.
	Probes int
	// Rows is how many a radius holds. Fewer are noisy, and more blur a cluster's edge.
	Rows float64
	// Prior is the rows that the spread of all clusters counts as in that of one.
	Prior float32
	// Tail is the share of the rows that may be outliers where the clusters only thin out.
	Tail float32
	// Near and Far bound the score of that fence. Even shapes end before the one, and normal tails before the other.
	Near, Far float32
	// Excess is how many times more rows than the clusters' tails explain make a background. The tails of real tables have less.
	Excess float64
	// Allowance is the factor by which a tail may fall more slowly, with each spread, than it began.
	Allowance float64
	// Background is the fewest rows that can show one.
	Background int
}

// fence returns the fence of a table's clusters. Strays that are no sparser than the clusters, and more than a tail,
// are groups that the data has and not outliers, unless the caller's bounds left them out.
func (s *survey) fence(found *cut.Clustering, table *assign.Table, by Fencing, bounded bool) *assign.Fence {
	labels := table.AnchorLabels()
	usual, spreads := s.spreads(labels, found.Stray, table.K(), by)
	f := &assign.Fence{Radii: s.radii, Stray: make([]byte, len(labels)), Usual: usual, Limit: make([]float32, len(usual))}
	scores, strays := make([]float32, len(s.nearest)), 0
	for i, anchor := range s.nearest {
		scores[i] = (s.sparsity[i] - usual[labels[anchor]]) / spreads[labels[anchor]]
		if found.Stray != nil && found.Stray[anchor] && scores[i] < by.Near {
			strays++
		}
	}
	tail := int(by.Tail * float32(len(scores)))
	if strays <= tail || bounded {
		for anchor, stray := range found.Stray {
			if stray {
				f.Stray[anchor] = 1
			}
		}
		tail = max(tail-strays, 0)
	}
	limit := min(max(kernel.Select(scores, len(scores)-1-tail), by.Near), by.Far, by.backgroundFrom(scores))
	for cluster := range usual {
		f.Limit[cluster] = usual[cluster] + limit*spreads[cluster]
	}
	return f
}

// spreads returns each cluster's median sparsity, and how far that lies above its first decile. Strays do not count.
func (s *survey) spreads(labels []int32, stray []bool, k int, by Fencing) (medians, spreads []float32) {
	const least = 0.01
	within := make([][]float32, k)
	for i, anchor := range s.nearest {
		if stray == nil || !stray[anchor] {
			within[labels[anchor]] = append(within[labels[anchor]], s.sparsity[i])
		}
	}
	medians, spreads = make([]float32, k), make([]float32, k)
	of := func(values []float32) (median, spread float32) {
		median = kernel.Select(values, len(values)/2)
		return median, median - kernel.Select(values, len(values)/10)
	}
	// Among thousands of clusters, most have no probe.
	ofAll := sync.OnceValues(func() (float32, float32) { return of(slices.Clone(s.sparsity)) })
	measure := func(cluster int) {
		if len(within[cluster]) == 0 {
			medians[cluster], spreads[cluster] = ofAll()
		} else {
			medians[cluster], spreads[cluster] = of(within[cluster])
		}
	}
	for cluster := range k {
		measure(cluster)
	}
	// A background can outnumber the cluster that it joined. That is then measured by its rows that are as dense as the others.
	sparsest, ceiling := slices.Index(medians, slices.Max(medians)), float32(math.Inf(-1))
	for cluster := range k {
		if cluster != sparsest {
			ceiling = max(ceiling, medians[cluster]+by.Near*spreads[cluster])
		}
	}
	if medians[sparsest] > ceiling && medians[sparsest]-spreads[sparsest] < ceiling {
		within[sparsest] = slices.DeleteFunc(within[sparsest], func(sparsity float32) bool { return sparsity > ceiling })
		measure(sparsest)
	}
	var sum, count float32
	for cluster, values := range within {
		sum, count = sum+spreads[cluster]*float32(len(values)), count+float32(len(values))
	}
	for cluster, values := range within {
		n := float32(len(values))
		spreads[cluster] = max((n*spreads[cluster]+by.Prior*sum/max(count, 1))/(n+by.Prior), least)
	}
	return medians, spreads
}

// backgroundFrom returns the score from which rows are mostly background, or infinity if there is none.
// The tail of a cluster loses the same share of its rows with every spread, so two near its start foretell the rest.
func (by Fencing) backgroundFrom(scores []float32) float32 {
	const steps = 8
	// above counts the scores past each step of a spread.
	above := make([]float64, steps*int(by.Far+1)+1)
	for _, score := range scores {
		if score > 0 {
			above[int(min(score*steps, float32(len(above)-1)))]++
		}
	}
	for i := len(above) - 2; i >= 0; i-- {
		above[i] += above[i+1]
	}
	within := func(step int) float64 { return above[step] - above[step+steps] }
	const first = steps / 2
	kept := by.Allowance * within(first+steps) / max(within(first), 1)
	for step := 2 * steps; step+steps < len(above) && above[step] >= float64(by.Background); step++ {
		score := float64(step) / steps
		if seen := within(step); seen-math.Sqrt(seen) > by.Excess*within(first)*math.Pow(kept, float64(step-first)/steps) {
			return float32(score)
		}
	}
	return float32(math.Inf(1))
}
