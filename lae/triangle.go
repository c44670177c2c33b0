package lae

import "github.com/ascfast/ascfast/kernel"

// wide is the dimension from which triangulate beats measure in BenchmarkWeights.
const wide = 16

// triangle holds the inner products that place a point p against the corners
// a, b and c: abac is (b-a)·(c-a), and so on.
type triangle struct{ abab, abac, acac, apab, apac float64 }

// measure takes the inner products from the coordinates.
func (t *triangle) measure(p, a, b, c []float32) {
	var abab, abac, acac, apab, apac float64
	a, b, c = a[:len(p)], b[:len(p)], c[:len(p)]
	for j, x := range p {
		origin := float64(a[j])
		ab, ac, ap := float64(b[j])-origin, float64(c[j])-origin, float64(x)-origin
		abab += ab * ab
		abac += ab * ac
		acac += ac * ac
		apab += ap * ab
		apac += ap * ac
	}
	t.abab, t.abac, t.acac, t.apab, t.apac = abab, abac, acac, apab, apac
}

// triangulate takes the inner products from squared lengths by the law of
// cosines. It declines where the float32 rounding of the longest would blur the
// shortest, or where that is near underflow.
func (t *triangle) triangulate(level kernel.SIMD, a, b, c, toCorner []float32) bool {
	const spread, tiny = 128, 1e-30
	ab, ac, bc := level.SquaredDistance(a, b), level.SquaredDistance(a, c), level.SquaredDistance(b, c)
	pa, pb, pc := toCorner[0], toCorner[1], toCorner[2]
	least := (pa+pb+pc+ab+ac+bc)/spread + tiny
	if !(pa > least && ab > least && ac > least && bc > least) {
		return false
	}
	t.abab, t.acac = float64(ab), float64(ac)
	t.abac = (t.abab + t.acac - float64(bc)) / 2
	t.apab = (t.abab + float64(pa) - float64(pb)) / 2
	t.apac = (t.acac + float64(pa) - float64(pc)) / 2
	return true
}

// closest returns the corners' weights at the triangle's closest point to p.
func (t *triangle) closest() (a, b, c float64) {
	// A triangle thinner than this is its edges, to within float32 rounding.
	const flat = 1e-13
	area := t.abab*t.acac - t.abac*t.abac
	u, v := t.acac*t.apab-t.abac*t.apac, t.abab*t.apac-t.abac*t.apab
	if u > 0 && v > 0 && u+v < area && area > flat*t.abab*t.acac {
		scale := 1 / area
		return (area - (u + v)) * scale, u * scale, v * scale
	}
	u, viaB := closestOnEdge(t.abab, t.apab)
	v, viaC := closestOnEdge(t.acac, t.apac)
	w, across := closestOnEdge(t.abab-2*t.abac+t.acac, t.apac-t.apab+t.abab-t.abac)
	across += t.abab - 2*t.apab
	switch {
	case across < viaB && across < viaC && w > 0 && w < 1:
		return 0, 1 - w, w
	case viaC < viaB:
		return 1 - v, 0, v
	}
	return 1 - u, u, 0
}

// closestOnEdge takes an edge's squared length and its inner product with the
// way from its start to p. It returns how far along the edge the closest point
// lies, and the change in squared distance from going there.
func closestOnEdge(length, reach float64) (share, change float64) {
	switch {
	case !(reach > 0):
		return 0, 0
	case reach >= length:
		return 1, length - 2*reach
	}
	share = reach / length
	return share, -share * reach
}
