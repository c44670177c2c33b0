package kmeans

import (
	"math"
	"sort"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// maxBatch bounds the centres that are drawn between two passes over the points.
const maxBatch = 32

// Seed adds k-means++ centres until there are k, or every point is one.
//
// Several are drawn from one pass's distances. Each is kept with the ratio of
// its true distance to that stale one, which leaves the distribution exact.
func (r *Run) Seed(pool *parallel.Pool, k int) error {
	for r.centres.Len() < k && r.Inertia() > 0 {
		first := r.centres.Len()
		for range min(first, maxBatch) {
			i := r.draw()
			if r.centres.Len() < k && r.staysFar(i, first) {
				r.centres.Values = append(r.centres.Values, r.data.at(i)...)
			}
		}
		if err := r.improve(pool, first); err != nil {
			return err
		}
		r.accumulate()
	}
	return nil
}

func (r *Run) staysFar(i, firstNew int) bool {
	needed := r.random.Float32() * r.distance[i]
	for c := firstNew; c < r.centres.Len(); c++ {
		if r.data.level.SquaredDistance(r.data.at(i), r.centres.At(c)) <= needed {
			return false
		}
	}
	return true
}

// SeedGreedily is Seed that draws several points for each centre and keeps the
// one that lowers the inertia most. It costs more and lands in better optima.
func (r *Run) SeedGreedily(pool *parallel.Pool, k int) error {
	trials := make([]int32, 2+int(math.Log(float64(k))))
	gains := make([]float64, len(trials))
	for r.centres.Len() < k && r.Inertia() > 0 {
		for t := range trials {
			trials[t], gains[t] = r.data.ids[r.draw()], 0
		}
		r.data.panels.Distances(0, len(r.label), r.data.points, trials, func(first int, block []float32) {
			now := (*[kernel.Lanes]float32)(r.distance[first:])
			weights := (*[kernel.Lanes]float32)(r.data.weights[first:])
			for t := range gains {
				var gain float32
				for lane, distance := range (*[kernel.Lanes]float32)(block[t*kernel.Lanes:]) {
					gain += weights[lane] * positivePart(now[lane]-distance)
				}
				gains[t] += float64(gain)
			}
		})
		best := 0
		for t, gain := range gains {
			if gain > gains[best] {
				best = t
			}
		}
		r.centres.Values = append(r.centres.Values, r.data.points.At(int(trials[best]))...)
		if err := r.improve(pool, r.centres.Len()-1); err != nil {
			return err
		}
		r.accumulate()
	}
	return nil
}

// positivePart is max(x, 0) without a branch or the care for NaN.
func positivePart(x float32) float32 {
	bits := int32(math.Float32bits(x))
	return math.Float32frombits(uint32(bits &^ (bits >> 31)))
}

// draw picks a point in proportion to weight × distance.
func (r *Run) draw() int {
	return sort.SearchFloat64s(r.cumulative, (1-r.random.Float64())*r.Inertia())
}
