package anchor

import (
	"math"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// Weighting is the constants of the learned graph, each with what it buys.
type Weighting struct {
	// Decay is how much less than the nearest anchor the furthest is tied, as a logarithm.
	Decay float32
	// Fade is how steeply a link fades beyond its anchor's reach, so that a remote group comes loose however few anchors it has.
	Fade float32
	// Void is how many times more points than were passed the space of a link must have room for, before it fades. That frees groups of under t anchors.
	Void float32
	// Steep is the least power of the distance by which it then fades. The room alone grows too slowly in few dimensions.
	Steep float32
	// Pile is the power by which a point ties other anchors less, the more points its own has than t usual ones. That frees a pile of equal rows.
	Pile float32
	// Density is the power of the spacing by which points in sparse places count less, so that noise builds no bridges.
	Density float32
	// Faint is the share of the strongest link at both its ends below which a link is dropped, for speed.
	Faint float64
}

// links returns Z, which ties each point to its t nearest anchors with the
// weights exp(-Decay (d - d₁) / (dₜ - d₁)), faded and then scaled to sum to 1. They have no
// width to tune and ignore units. Its rows follow s.order, which keeps ZᵀZ in the cache.
func (s *Set) links(pool *parallel.Pool, level kernel.SIMD, t int, by Weighting) (*sparse.CSR[float32], error) {
	// A link across a void stays, however faintly, to say which groups are neighbours.
	const severed, deepestVoid = 1000, 12
	decay, fade := by.Decay, by.Fade
	n, order := s.Near.Len(), s.order()
	limit, usual := s.linkLimits(t)
	// Even a curve has some width.
	spacing, dim := s.spacings(), float32(max(s.Dimension(), min(2, float64(s.Anchors().Dim))))
	// The ball that reaches the j-th anchor has room for (d/spacing)^dim points.
	voids := make([]float32, t)
	for j := range voids {
		voids[j] = float32(math.Pow(float64(by.Void)*float64(j+1), 2/float64(dim)))
	}
	piles := s.piles(t, by.Pile)
	slope := fade / decay / (1 - usual)
	z := sparse.FixedWidth(s.Anchors().Len(), t, make([]int32, n*t), make([]float32, n*t), nil)
	err := pool.Blocks(n, 512, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			index, squared := s.Near.At(int(order[i]))
			anchors, powers := z.Indices[i*t:][:t], z.Values[i*t:][:t]
			var gain float32
			nearest := kernel.Sqrt(squared[0])
			if width := kernel.Sqrt(squared[t-1]) - nearest; width > 0 {
				gain = 1 / width
			}
			for j, anchor := range index[:t] {
				anchors[j], powers[j] = anchor, (kernel.Sqrt(squared[j])-nearest)*gain+piles[index[0]]/decay
				if void := voids[j]; squared[j] > void*spacing[index[0]] && squared[j] > void*spacing[anchor] {
					powers[j] += min(max(by.Steep, dim)/2*roughLog(squared[j]/(void*max(spacing[index[0]], spacing[anchor]))), deepestVoid) / decay
				}
				if squared[j] > usual*limit[anchor] && fade > 0 {
					if powers[j] += slope * (squared[j]/limit[anchor] - usual); squared[j] > limit[anchor] {
						powers[j] = severed
					}
				}
			}
			powers[0] = 0
		}
		level.Exp(z.Values[lo*t:hi*t], -decay)
		for i := lo; i < hi; i++ {
			weights := z.Values[i*t:][:t]
			var sum float32
			for _, weight := range weights {
				sum += weight
			}
			for j, gain := 0, 1/sum; j < len(weights); j++ {
				weights[j] *= gain
			}
		}
	})
	return &z, err
}

// trust returns how much each row of Z counts: its point's weight, lessened
// where the points are sparse. The links ignore distance, so a few stragglers
// could otherwise bridge a wide gap as firmly as a crowd bridges a narrow one.
// In many dimensions sparseness marks whole classes instead, so the effect fades.
func (s *Set) trust(pool *parallel.Pool, level kernel.SIMD, weights []float32, t int, power float32) ([]float32, error) {
	const fullDim, sparsest, sureMembers = 4, 1e6, 4
	n, order, dim := s.Near.Len(), s.order(), float32(s.Anchors().Dim)
	// The spacing of anchors with one or two points is mostly chance.
	power *= (1 + min(float32(n)/float32(sureMembers*s.Anchors().Len()), 1)) / 2
	power = min(power, max(power*fullDim/(dim*dim), fullDim/dim))
	radius := func(i int) float32 { return s.Near.Distance[i*s.Near.Count+t-1] }
	var radii []float32
	for i := 0; i < n; i += 1 + n/probes {
		radii = append(radii, radius(i))
	}
	usual := max(kernel.Select(radii, len(radii)/2), 1e-30)
	trust := make([]float32, n)
	return trust, pool.Blocks(n, 2048, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			trust[i] = roughLog(1 + min(radius(int(order[i]))/usual, sparsest))
		}
		level.Exp(trust[lo:hi], -power)
		for i := lo; i < hi && weights != nil; i++ {
			trust[i] *= weights[order[i]]
		}
	})
}

// roughLog is ln x to within 0.06, read from the bits of x.
func roughLog(x float32) float32 {
	return float32(int32(math.Float32bits(x)-math.Float32bits(1))) * (math.Ln2 / (1 << 23))
}

// probes is the number of points that a quantile is read from.
const probes = 512

// linkLimits returns the squared distance up to which each anchor takes links,
// and the share of it that nine links in ten stay within.
//
// An anchor's reach is the mean dₜ² of its own points. Distances spread widely
// round it in few dimensions and hardly at all in many, so the fence is read
// from the data: some steps past the ninth decile, a step being that decile's
// ratio to the median.
func (s *Set) linkLimits(t int) (limits []float32, usual float32) {
	const steps, least, most = 3, 2, 25
	n, m := s.Near.Len(), s.Anchors().Len()
	reach, members := make([]float32, m), make([]float32, m)
	for i := range n {
		own := s.Near.Index[i*s.Near.Count]
		members[own]++
		reach[own] += s.Near.Distance[i*s.Near.Count+t-1]
	}
	for a := range reach {
		reach[a] /= max(members[a], 1)
	}
	var ratios []float32
	for i := 0; i < n; i += 1 + n/probes {
		index, distance := s.Near.At(i)
		for j := 1; j < t; j++ {
			if reach[index[j]] > 0 && distance[j] > 0 {
				ratios = append(ratios, distance[j]/reach[index[j]])
			}
		}
	}
	fence, usual := float64(least), 0.5
	if len(ratios) > 0 {
		median, high := float64(kernel.Select(ratios, len(ratios)/2)), float64(kernel.Select(ratios, len(ratios)*9/10))
		if wide := high * math.Pow(high/median, steps); wide > fence {
			fence = min(wide, most)
		}
		usual = float32(min(high/fence, 0.9))
	}
	for a := range reach {
		reach[a] *= float32(fence)
	}
	return reach, usual
}

// Members returns the weight of the points that each anchor is nearest to. A point counts
// at least once, since even a light one is evidence that a group exists.
func (s *Set) Members(weights []float32) []float64 {
	members := make([]float64, s.Anchors().Len())
	for i := range s.Near.Len() {
		weight := 1.0
		if weights != nil {
			weight = max(float64(weights[i]), 1)
		}
		members[s.Near.Index[i*s.Near.Count]] += weight
	}
	return members
}
