package graph

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/parallel"
)

// chooseK reads the number of clusters from the spectra, with a score for each from 1 up.
//
// Groups that are nearly detached show as a jump in the ratio of eigenvalues.
// Communities with many edges between them do not: they stand clear of the
// band of eigenvalues that a random graph with the same weights would have.
func (ss spectra) chooseK(pool *parallel.Pool, maxK int) (int, []float64, error) {
	mu, _ := ss.lowest(maxK + 1)
	k, scores := cut.ChooseK(mu, maxK)
	detached := len(ss)
	if k > detached || detached >= len(scores) {
		return max(k, detached), scores, nil
	}
	gaps := make([]float64, len(scores))
	// From μ = 1 on, eigenvectors part neighbours rather than communities.
	for i := detached; i < len(gaps) && mu[i] < 1; i++ {
		gaps[i] = mu[i+1] - mu[i]
	}
	widest := slices.Index(gaps, slices.Max(gaps))
	band, err := ss[0].noiseBand(pool)
	if widest >= detached && partsCommunities(mu[widest], mu[widest+1], band, ss[0].Nodes()) {
		return widest + 1, gaps, err
	}
	return detached, scores, err
}

// partsCommunities reports whether a gap between eigenvalues is more than noise, and more than the shape of one group.
func partsCommunities(before, after, band float64, nodes int) bool {
	// The band's edge varies by about this much from one random graph to the next (Tracy and Widom).
	blur := band * math.Pow(float64(nodes), -2.0/3)
	clearOfNoise := 1-before > band-blur && after-before > 3*blur || 1-before > 1.1*band+blur/2
	onlyNoiseFollows := 1-after < 1.1*band
	return clearOfNoise && (onlyNoiseFollows || after > 2*before)
}

// noiseBand returns the largest 1 - μ that randomly placed weights would give: the edge of the Kesten-McKay law.
func (s *spectrum) noiseBand(pool *parallel.Pool) (float64, error) {
	total, err := s.sumOver(pool, func(i int) (sum float64) {
		neighbors, weights := s.row(i)
		for at, j := range neighbors {
			sum += weights[at] / s.mass[i] * weights[at] / s.mass[j]
		}
		return sum
	})
	variance := min(total/float64(s.Nodes()), 0.5)
	return 2 * math.Sqrt(variance*(1-variance)) / s.top, err
}
