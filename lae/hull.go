package lae

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/kernel"
)

// noise is the relative size below which a float64 result counts as rounding.
const noise = 1e-11

// hull finds the closest point of a convex hull by Wolfe's method ("Finding the
// nearest point in a polytope", 1976). It keeps a face of affinely independent
// corners, adds the corner that leads most towards the target, and drops those
// whose weights would turn negative.
//
// The face's edges, from its first corner to the others, are kept as a QR
// factorisation, which unlike their Gram matrix survives thin faces.
type hull struct {
	dim     int
	corners []float64 // a row for each anchor, relative to the first
	target  []float64 // likewise relative
	gap     []float64 // from the face to the target

	face           []int
	weights, trial []float64   // one for each corner of the face
	q, r           [][]float64 // edge i is Σ r[i][j] q[j], for j ≤ i
}

func newHull(s, dim int) *hull {
	edges := min(s-1, dim)
	h := &hull{
		dim:     dim,
		corners: make([]float64, s*dim),
		target:  make([]float64, dim),
		gap:     make([]float64, dim),
		face:    make([]int, 0, edges+1),
		weights: make([]float64, 0, edges+1),
		trial:   make([]float64, edges+1),
	}
	for i := range edges {
		h.q, h.r = append(h.q, make([]float64, dim)), append(h.r, make([]float64, i+1))
	}
	return h
}

func (h *hull) corner(i int) []float64 { return h.corners[i*h.dim:][:h.dim] }

func (h *hull) closest(dst, point []float32, anchors kernel.Points, near []int32) {
	origin := anchors.At(int(near[0]))
	subtract(h.target, point, origin)
	for i, anchor := range near {
		subtract(h.corner(i), anchors.At(int(anchor)), origin)
	}
	h.face, h.weights = append(h.face[:0], 0), append(h.weights[:0], 1)
	// Every step gets closer, so only rounding could reach this bound.
	for range 16 * len(near) {
		if len(h.face) > h.dim || !h.admit(h.mostPromising(len(near))) {
			break
		}
	}
	clear(dst)
	for i, corner := range h.face {
		dst[corner] = float32(h.weights[i])
	}
}

func subtract(dst []float64, a, b []float32) {
	a, b = a[:len(dst)], b[:len(dst)]
	for j := range dst {
		dst[j] = float64(a[j]) - float64(b[j])
	}
}

// mostPromising returns the corner that lies furthest beyond the face in the
// target's direction, or -1 if none does.
func (h *hull) mostPromising(count int) int {
	copy(h.gap, h.target)
	for i, corner := range h.face {
		floats.AddScaled(h.gap, -h.weights[i], h.corner(corner))
	}
	best, furthest := -1, floats.Dot(h.gap, h.corner(h.face[0]))
	for corner := range count {
		if reach := floats.Dot(h.gap, h.corner(corner)); reach > furthest && !slices.Contains(h.face, corner) {
			best, furthest = corner, reach
		}
	}
	return best
}

// admit adds a corner to the face and moves to the closest point of the result.
// It reports whether that was progress.
func (h *hull) admit(corner int) bool {
	if corner < 0 {
		return false
	}
	last := len(h.face)
	h.face, h.weights = append(h.face, corner), append(h.weights, 0)
	if !h.factor(last) || !(h.project()[last] > 0) {
		h.face, h.weights = h.face[:last], h.weights[:last]
		return false
	}
	for dropped := h.advance(); dropped >= 0; dropped = h.advance() {
		h.drop(dropped)
		if !h.factor(max(dropped, 1)) {
			return false
		}
		h.project()
	}
	return true
}

// drop removes the corner at a place in the face. The nearest of the rest takes
// over from a first corner, since edges from a remote one would lose precision.
func (h *hull) drop(place int) {
	h.face, h.weights = slices.Delete(h.face, place, place+1), slices.Delete(h.weights, place, place+1)
	if place == 0 {
		i := slices.Index(h.face, slices.Min(h.face))
		h.face[0], h.face[i], h.weights[0], h.weights[i] = h.face[i], h.face[0], h.weights[i], h.weights[0]
	}
}

// factor orthogonalises the edges to the face's corners from the given one on,
// and reports whether they are independent.
func (h *hull) factor(from int) bool {
	for i := from; i < len(h.face); i++ {
		q, r := h.q[i-1], h.r[i-1]
		floats.SubTo(q, h.corner(h.face[i]), h.corner(h.face[0]))
		length := floats.Dot(q, q)
		h.removeSpan(q, r[:i-1])
		height := floats.Dot(q, q)
		if !(height > noise*noise*length) {
			return false
		}
		r[i-1] = math.Sqrt(height)
		floats.Scale(1/r[i-1], q)
	}
	return true
}

// removeSpan takes the first len(parts) directions of q out of v, and records how much of each.
func (h *hull) removeSpan(v, parts []float64) {
	for j := range parts {
		parts[j] = floats.Dot(h.q[j], v)
		floats.AddScaled(v, -parts[j], h.q[j])
	}
}

// project sets trial to the weights of the closest point in the face's affine span.
func (h *hull) project() []float64 {
	trial := h.trial[:len(h.face)]
	along := trial[1:]
	h.removeSpan(floats.SubTo(h.gap, h.target, h.corner(h.face[0])), along)
	trial[0] = 1
	for i := len(along) - 1; i >= 0; i-- {
		along[i] /= h.r[i][i]
		floats.AddScaled(along[:i], -along[i], h.r[i][:i])
		trial[0] -= along[i]
	}
	return trial
}

// advance moves the weights towards trial until one reaches zero, and returns
// its place in the face, or -1 on arrival.
func (h *hull) advance() int {
	blocked, step := -1, 1.0
	for i, w := range h.weights {
		if t := h.trial[i]; t < 0 && w <= step*(w-t) {
			blocked, step = i, w/(w-t)
		}
	}
	for i, w := range h.weights {
		h.weights[i] = max(0, w+step*(h.trial[i]-w))
	}
	return blocked
}
