package graph

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/cut/old"
	"github.com/ascfast/ascfast/parallel"
)

// cutAuto reads the number of clusters from the spectra, and cuts the graph into that many.
//
// Groups that are nearly detached show as a leap in the eigenvalues, as they do
// for rows. Communities with many edges between them leave only a step, as does
// the mere shape of one group. So a step counts only if a random graph would
// not have it, and its clusters are about as good as the eigenvalues promise.
func (c *cutter) cutAuto(ss spectra) (*trial, error) {
	mu, _ := ss.lowest(c.MaxK + 1)
	k, scores := cut.ChooseK(mu, c.MaxK)
	if k <= len(ss) {
		if t, err := c.findCommunities(ss, mu); t != nil || err != nil {
			return t, err
		}
	}
	t, err := c.cutInto(ss, max(k, len(ss)))
	if err == nil {
		t.Scores = scores
	}
	return t, err
}

// findCommunities returns the clusters of the steepest step, or nil if they are
// not communities. Those of the widest step replace them if they leak less.
func (c *cutter) findCommunities(ss spectra, mu []float64) (*trial, error) {
	steepness := stepScores(mu, len(ss), func(before, after float64) float64 { return math.Log((after + zero) / (before + zero)) })
	width := stepScores(mu, len(ss), func(before, after float64) float64 { return after - before })
	steepest, err := c.cutAtStep(ss, mu, steepness)
	if steepest == nil || err != nil || winner(width) == steepest.Wanted {
		return steepest, err
	}
	widest, err := c.cutAtStep(ss, mu, width)
	if widest != nil && widest.excess() < steepest.excess() {
		return widest, err
	}
	return steepest, err
}

// zero is the size of an eigenvalue that differs from 0 only by rounding.
const zero = 1e-9

// stepScores scores the step after each k, from 1 up, that splits a group and parts more than neighbours.
func stepScores(mu []float64, groups int, score func(before, after float64) float64) []float64 {
	scores := make([]float64, max(1, len(mu)-1))
	for i := groups; i < len(scores) && mu[i] < flat; i++ {
		scores[i] = score(mu[i], mu[i+1])
	}
	return scores
}

func winner(scores []float64) (k int) { return slices.Index(scores, slices.Max(scores)) + 1 }

const (
	// Halving a Gaussian keeps 2/π of the association that its eigenvector has. Communities keep nearly all.
	leastKept = 0.8
	// Cutting a continuous shape leaks about the root of its eigenvalue, and so many times that value.
	mostExcess = 2.5
)

// cutAtStep returns the clusters of the best-scoring step, or nil if they are not communities.
func (c *cutter) cutAtStep(ss spectra, mu, scores []float64) (*trial, error) {
	k := winner(scores)
	if k <= len(ss) {
		return nil, nil
	}
	if noise, err := ss[0].couldBeNoise(c.Solver.Pool, mu[k-1], mu[k]); noise || err != nil {
		return nil, err
	}
	t, err := c.cutInto(ss, k)
	if err != nil {
		return nil, err
	}
	t.Scores = scores
	err = c.judge(t)
	if splits := float64(k - len(ss)); err != nil || splits-t.leak < leastKept*(splits-t.bound) || t.excess() > mostExcess {
		return nil, err
	}
	return t, nil
}

// couldBeNoise reports whether a graph with the same weights, placed at random, might have such a step.
func (s *spectrum) couldBeNoise(pool *parallel.Pool, before, after float64) (bool, error) {
	total, err := s.sumOver(pool, func(i int) (sum float64) {
		neighbors, weights := s.row(i)
		for at, j := range neighbors {
			if int(j) != i {
				sum += weights[at] / s.mass[i] * weights[at] / s.mass[j]
			}
		}
		return sum
	})
	// Its eigenvalues 1 - μ end at the edge of the Kesten-McKay law, give or take the blur of Tracy and Widom.
	variance := min(total/float64(s.Nodes()), 0.5)
	edge := 2 * math.Sqrt(variance*(1-variance)) / s.top
	blur := edge * math.Pow(float64(s.Nodes()), -2.0/3)
	return 1-before < 1.1*edge && after-before < 3*blur, err
}
