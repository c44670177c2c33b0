package lae

import "github.com/ascfast/ascfast/kernel"

// MaxAnchors is the largest number of anchors that a point may be combined from.
const MaxAnchors = 256

// Solver finds the weights of one point at a time. It holds scratch memory, so
// each goroutine needs its own.
type Solver struct {
	level   kernel.SIMD
	anchors kernel.Points
	hull    *hull // nil where the closed forms suffice
}

// NewSolver returns a solver for combinations of up to s of the anchors.
func NewSolver(level kernel.SIMD, anchors kernel.Points, s int) *Solver {
	solver := &Solver{level: level, anchors: anchors}
	if s > 3 {
		solver.hull = newHull(s, anchors.Dim)
	}
	return solver
}

// Weights sets dst[i] to the weight of anchor near[i] in the convex combination
// closest to point. near lists 1 to s anchors, nearest first, and
// squaredDistance has the point's distance from each, as a search returns them.
// It does not allocate, and its result does not depend on earlier calls.
func (s *Solver) Weights(dst, point []float32, near []int32, squaredDistance []float32) {
	var t triangle
	switch len(near) {
	case 1:
		dst[0] = 1
	case 2:
		b := s.anchor(near[1])
		t.measure(point, s.anchor(near[0]), b, b)
		share, _ := closestOnEdge(t.abab, t.apab)
		dst[0], dst[1] = float32(1-share), float32(share)
	case 3:
		a, b, c := s.anchor(near[0]), s.anchor(near[1]), s.anchor(near[2])
		if len(point) < wide || !t.triangulate(s.level, a, b, c, squaredDistance) {
			t.measure(point, a, b, c)
		}
		wa, wb, wc := t.closest()
		dst[0], dst[1], dst[2] = float32(wa), float32(wb), float32(wc)
	default:
		s.hull.closest(dst[:len(near)], point, s.anchors, near)
	}
}

func (s *Solver) anchor(i int32) []float32 { return s.anchors.At(int(i)) }
