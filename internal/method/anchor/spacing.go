package anchor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast/kernel"
)

// spacings returns, for each anchor, the squared distance from one of its points to the next:
// to the second anchor or, where its points lie much closer together than that, to one another.
func (s *Set) spacings() []float32 {
	n, m, t := s.Near.Len(), s.Anchors().Len(), s.Near.Count
	spacing, radius, members := make([]float32, m), make([]float32, m), make([]float32, m)
	for i := 0; i < n && t > 1; i++ {
		own := s.Near.Index[i*t]
		members[own]++
		radius[own] += s.Near.Distance[i*t]
		spacing[own] += s.Near.Distance[i*t+1]
	}
	for a := range spacing {
		spacing[a] /= max(members[a], 1)
		// Copies of one row say nothing of the spacing.
		if members[a] > 1 && radius[a] > 1e-8*spacing[a] {
			spacing[a] = min(spacing[a], 2*radius[a]/(members[a]-1))
		}
	}
	return spacing
}

// Dimension returns about how many dimensions the points fill, or 0 if they have too few
// neighbours to tell. In the median, the ball that reaches the third anchor has √2 times the volume of that to the second.
func (s *Set) Dimension() float64 {
	// Even along a line one ratio in a hundred is so large. It is the leap to another group, and says nothing of this one.
	const leap = 100
	var ratios []float32
	var nearest []float64
	for i, n := 0, s.Near.Len(); i < n && s.Near.Count > 2; i += 1 + n/probes {
		if _, squared := s.Near.At(i); squared[1] > 0 {
			nearest = append(nearest, math.Log(float64(squared[1]))/2)
			if ratio := squared[2] / squared[1]; ratio < leap {
				ratios = append(ratios, ratio)
			}
		}
	}
	if nearest == nil {
		return 0
	} else if ratios == nil {
		return float64(s.Anchors().Dim)
	}
	dim := math.Ln2 / math.Log(float64(kernel.Select(ratios, len(ratios)/2)))
	if s.Near.Len() == s.Anchors().Len() && len(nearest) > 1 {
		// Among a handful of points there are too few neighbours for that. The nearest distances spread by Gumbel's law.
		dim = max(dim, math.Pi/math.Sqrt(6)/stat.StdDev(nearest, nil))
	}
	return min(float64(s.Anchors().Dim), dim)
}

// piles returns, for each anchor, the logarithm of its points over those of t usual anchors, times the power, or 0 if they are fewer.
func (s *Set) piles(t int, power float32) []float32 {
	members := s.Members(nil)
	usual, piles := float64(t)*max(kernel.Select(slices.Clone(members), len(members)/2), 1), make([]float32, len(members))
	for a, count := range members {
		if count > usual {
			piles[a] = power * float32(math.Log(count/usual))
		}
	}
	return piles
}
