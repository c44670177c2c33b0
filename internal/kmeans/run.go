package kmeans

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// Data is weighted points, packed for the kernel. Any number of runs may share it.
type Data struct {
	level   kernel.SIMD
	points  kernel.Points
	ids     []int32
	panels  kernel.Panels
	weights []float32 // zero for the padding of the last panel
}

// NewData packs the points listed in ids, which must not be empty. Weights has
// a positive entry for each of all the points, or is nil where they are equal.
func NewData(level kernel.SIMD, points kernel.Points, weights []float32, ids []int32) *Data {
	d := &Data{level: level, points: points, ids: ids, panels: kernel.NewPanels(level, points, ids)}
	d.weights = make([]float32, d.panels.Len())
	for i, id := range ids {
		d.weights[i] = 1
		if weights != nil {
			d.weights[i] = weights[id]
		}
	}
	return d
}

func (d *Data) at(i int) []float32 { return d.points.At(int(d.ids[i])) }

// Run is one k-means in progress: centres, and each point's nearest among them.
type Run struct {
	data     *Data
	random   *rand.Rand
	centres  kernel.Points
	distance []float32
	label    []int32
	// cumulative is the running sum of weight × distance, which seeding draws from.
	cumulative []float64
	trace      func(step int)
}

// NewRun starts a run with one centre, drawn by weight. Seed and stream key its random numbers.
func NewRun(data *Data, seed, stream uint64) *Run {
	n := data.panels.Len()
	r := &Run{
		data:       data,
		random:     rand.New(rand.NewPCG(seed, stream)),
		centres:    kernel.Points{Dim: data.points.Dim},
		distance:   slices.Repeat([]float32{1}, n),
		label:      make([]int32, n),
		cumulative: make([]float64, n),
		trace:      func(int) {},
	}
	r.accumulate()
	r.centres.Values = slices.Clone(data.at(r.draw()))
	r.forget()
	data.panels.Improve(r.distance, r.label, 0, n, r.centres, []int32{0})
	r.accumulate()
	return r
}

// Centres returns the current centres, without a copy.
func (r *Run) Centres() kernel.Points { return r.centres }

// Labels returns the nearest centre of each point, in the order of the data's ids.
func (r *Run) Labels() []int32 { return r.label[:len(r.data.ids)] }

// Inertia returns the weighted sum of squared distances to the nearest centres.
func (r *Run) Inertia() float64 { return r.cumulative[len(r.cumulative)-1] }

func (r *Run) forget() {
	for i := range r.distance {
		r.distance[i] = float32(math.Inf(1))
	}
}

func (r *Run) accumulate() {
	var sum float64
	for i, weight := range r.data.weights {
		sum += float64(weight) * float64(r.distance[i])
		r.cumulative[i] = sum
	}
}

// assignBlock is the number of points in one task of an assignment.
const assignBlock = 1024

// improve lets each point switch to one of the centres from first on.
func (r *Run) improve(pool *parallel.Pool, first int) error {
	candidates := kernel.Sequence(r.centres.Len())[first:]
	return pool.Blocks(len(r.label), assignBlock, func(_, lo, hi int) {
		r.data.panels.Improve(r.distance, r.label, lo, hi, r.centres, candidates)
	})
}
