package kmeans

import (
	"slices"

	"github.com/ascfast/ascfast/parallel"
)

// Lloyd moves each centre to the mean of its points and reassigns them, until
// nothing changes or the steps are used up. An empty cluster restarts at the
// point that its own centre serves worst.
func (r *Run) Lloyd(pool *parallel.Pool, steps int) error {
	means := newMeans(r.centres.Len(), r.centres.Dim)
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
		r.forget()
		if err := r.improve(pool, 0); err != nil {
			return err
		}
		r.trace(step + 1)
	}
	r.accumulate()
	return nil
}

// recount brings the means up to date with the points that changed cluster, and reports whether any did.
func (r *Run) recount(means means, counted []int32) (changed bool) {
	for i, before := range counted {
		if now := r.label[i]; now != before {
			point, weight := r.data.at(i), float64(r.data.weights[i])
			if before >= 0 {
				means.add(before, point, -weight, -1)
			}
			means.add(now, point, weight, 1)
			counted[i], changed = now, true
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
	dim          int
	sums, weight []float64
	members      []int
}

func newMeans(k, dim int) means {
	return means{dim, make([]float64, k*dim), make([]float64, k), make([]int, k)}
}

func (m means) add(c int32, point []float32, weight float64, members int) {
	sum := m.sums[int(c)*m.dim:][:len(point)]
	for j, x := range point {
		sum[j] += weight * float64(x)
	}
	m.weight[c] += weight
	m.members[c] += members
}

func (m means) write(centre []float32, c int) {
	// Rounding can cancel the weight of a light point that a heavy one has left.
	if m.weight[c] <= 0 {
		return
	}
	share := 1 / m.weight[c]
	for j, sum := range m.sums[c*m.dim : (c+1)*m.dim] {
		centre[j] = float32(sum * share)
	}
}
