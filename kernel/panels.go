package kernel

import "github.com/ascfast/ascfast/internal/simd"

// Lanes is the number of points that the kernel handles at once.
const Lanes = simd.Lanes

// Panels holds points in the kernel's own layout, for those that are searched many times.
type Panels struct {
	level  SIMD
	dim    int
	values []float32
}

// NewPanels packs the listed points.
func NewPanels(level SIMD, points Points, ids []int32) Panels {
	p := Panels{level, points.Dim, make([]float32, (len(ids)+Lanes-1)/Lanes*Lanes*points.Dim)}
	for lo := 0; lo < len(ids); lo += Lanes {
		level.Pack(p.panel(lo), points.Values, p.dim, ids[lo:min(lo+Lanes, len(ids))])
	}
	return p
}

// Len returns the number of points, rounded up to whole panels by repeats of the last.
func (p Panels) Len() int { return len(p.values) / p.dim }

func (p Panels) panel(first int) []float32 { return p.values[first*p.dim : (first+Lanes)*p.dim] }

// Improve replaces distance[i] and index[i] wherever a candidate is nearer to
// point i, for i in [lo, hi). Both bounds are multiples of Lanes.
func (p Panels) Improve(distance []float32, index []int32, lo, hi int, targets Points, candidates []int32) {
	checkCandidates(targets, candidates)
	for ; lo < hi; lo += Lanes {
		p.level.Nearest(distance[lo:lo+Lanes], index[lo:lo+Lanes], p.panel(lo), targets.Values, p.dim, candidates)
	}
}

// Distances calls visit for each panel in [lo, hi) with the squared distance
// from candidate c to point first+lane at block[c*Lanes+lane].
func (p Panels) Distances(lo, hi int, targets Points, candidates []int32, visit func(first int, block []float32)) {
	checkCandidates(targets, candidates)
	block := make([]float32, len(candidates)*Lanes)
	for ; lo < hi; lo += Lanes {
		p.level.Distances(block, p.panel(lo), targets.Values, p.dim, candidates)
		visit(lo, block)
	}
}

// Measure is [Panels.Distances] that stores the blocks in dst, one after another.
func (p Panels) Measure(dst []float32, lo, hi int, targets Points, candidates []int32) {
	checkCandidates(targets, candidates)
	for first := lo; first < hi; first += Lanes {
		p.level.Distances(dst[(first-lo)*len(candidates):], p.panel(first), targets.Values, p.dim, candidates)
	}
}

// checkCandidates stands in for the bounds checks that the assembly lacks.
func checkCandidates(targets Points, candidates []int32) {
	n := uint32(targets.Len())
	for _, c := range candidates {
		if uint32(c) >= n {
			panic("kernel: candidate out of range")
		}
	}
}
