package kmeans

import (
	"math"
	"slices"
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
	r.reserve(k)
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

// reserve makes room for k centres.
func (r *Run) reserve(k int) {
	missing := min(k, len(r.data.ids)) - r.centres.Len()
	r.centres.Values = slices.Grow(r.centres.Values, max(missing, 0)*r.centres.Dim)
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
	r.reserve(k)
	trials := make([]int32, 2+int(math.Log(float64(k))))
	n, stride := len(r.label), len(trials)*kernel.Lanes
	offered, savings := make([]float32, n*len(trials)), make([]float32, parallel.BlockCount(n, assignBlock)*len(trials))
	try := func(_, lo, hi int) {
		part := offered[lo*len(trials):]
		r.data.panels.Measure(part, lo, hi, r.data.points, trials)
		for t := range trials {
			savings[lo/assignBlock*len(trials)+t] = r.data.level.Savings(r.distance[lo:hi], r.data.weights[lo:hi], part[t*kernel.Lanes:], stride)
		}
	}
	for r.centres.Len() < k && r.Inertia() > 0 {
		for t := range trials {
			trials[t] = r.data.ids[r.draw()]
		}
		if err := pool.Blocks(n, assignBlock, try); err != nil {
			return err
		}
		best := largestColumn(savings, len(trials))
		r.adopt(r.data.points.At(int(trials[best])), offered[best*kernel.Lanes:], stride)
	}
	return nil
}

// largestColumn returns the first column of a row-major table that has the largest sum.
func largestColumn(table []float32, columns int) (best int) {
	var most float64
	for column := range columns {
		var sum float64
		for at := column; at < len(table); at += columns {
			sum += float64(table[at])
		}
		if sum > most {
			best, most = column, sum
		}
	}
	return best
}

// adopt adds a centre whose squared distances are known. Their panels lie stride apart.
func (r *Run) adopt(centre, offered []float32, stride int) {
	label := int32(r.centres.Len())
	r.centres.Values = append(r.centres.Values, centre...)
	for first := 0; first < len(r.label); first += kernel.Lanes {
		distance, labels := (*[kernel.Lanes]float32)(r.distance[first:]), (*[kernel.Lanes]int32)(r.label[first:])
		for lane, d := range (*[kernel.Lanes]float32)(offered[first/kernel.Lanes*stride:]) {
			// Distances order as their bits do, which needs no branch.
			offer, now, holder := math.Float32bits(d), math.Float32bits(distance[lane]), labels[lane]
			if offer < now {
				now, holder = offer, label
			}
			distance[lane], labels[lane] = math.Float32frombits(now), holder
		}
	}
	r.accumulate()
}

// draw picks a point in proportion to weight × distance.
func (r *Run) draw() int {
	return sort.SearchFloat64s(r.cumulative, (1-r.random.Float64())*r.Inertia())
}
