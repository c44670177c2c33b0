package kmeans

import (
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// Lloyd moves each centre to the mean of its points and reassigns them, until
// nothing changes or the steps are used up. An empty cluster restarts at the
// point that its own centre serves worst.
func (r *Run) Lloyd(pool *parallel.Pool, steps int) error {
	means := newMeans(r.data.level, r.centres.Len(), r.centres.Dim)
	counted := slices.Repeat([]int32{-1}, len(r.data.ids))
	r.trace(0)
	for step := range steps {
		if !r.recount(means, counted) {
			break
		}
		for c := range r.centres.Len() {
			if means.members[c] > 0 {
				means.write(r.centres.At(c), c)
			} else {
				r.repair(c)
			}
		}
		if err := r.reassign(pool); err != nil {
			return err
		}
		r.trace(step + 1)
	}
	r.accumulate()
	return nil
}

// reassign gives every point its nearest centre. Many wide centres are searched
// by a shortlist, if the run has all the points.
func (r *Run) reassign(pool *parallel.Pool) error {
	d := r.data
	if len(d.ids) < d.points.Len() || !kernel.ShortlistPays(d.level, r.centres) {
		r.forget()
		return r.improve(pool, 0)
	}
	list, err := kernel.NewShortlist(pool, r.centres)
	if err != nil {
		return err
	}
	near, err := list.Nearest(pool, d.level, d.points, 1)
	for i, id := range d.ids {
		r.label[i], r.distance[i] = near.Index[id], near.Distance[id]
	}
	return err
}

// recount brings the means up to date with the points that changed cluster, and reports whether any did.
func (r *Run) recount(means *means, counted []int32) (changed bool) {
	// Listing them first, without a branch, lets the reads of their rows overlap.
	var moved [256]int32
	for lo := 0; lo < len(counted); lo += len(moved) {
		block, n := counted[lo:min(lo+len(moved), len(counted))], 0
		for at, now := range r.label[lo:][:len(block)] {
			if moved[uint8(n)] = int32(lo + at); now != block[at] {
				n++
			}
		}
		for _, i := range moved[:n] {
			point, weight := r.data.at(int(i)), r.data.weights[i]
			if before := counted[i]; before >= 0 {
				means.add(before, point, -weight, -1)
			}
			means.add(r.label[i], point, weight, 1)
			counted[i], changed = r.label[i], true
		}
	}
	return changed
}

func (r *Run) repair(empty int) {
	worst := 0
	for i, weight := range r.data.weights {
		if weight*r.distance[i] > r.data.weights[worst]*r.distance[worst] {
			worst = i
		}
	}
	copy(r.centres.At(empty), r.data.at(worst))
	r.distance[worst] = 0
}

// means holds the running sums of each cluster.
type means struct {
	level        kernel.SIMD
	dim          int
	sums, weight []float64
	members      []int
}

func newMeans(level kernel.SIMD, k, dim int) *means {
	return &means{level, dim, make([]float64, k*dim), make([]float64, k), make([]int, k)}
}

func (m *means) add(c int32, point []float32, weight float32, members int) {
	m.level.AddWidened(m.sums[int(c)*m.dim:][:len(point)], point, weight)
	m.weight[c] += float64(weight)
	m.members[c] += members
}

func (m *means) write(centre []float32, c int) {
	// Rounding can cancel the weight of a light point that a heavy one has left.
	if m.weight[c] <= 0 {
		return
	}
	share := 1 / m.weight[c]
	for j, sum := range m.sums[c*m.dim : (c+1)*m.dim] {
		centre[j] = float32(sum * share)
	}
}
