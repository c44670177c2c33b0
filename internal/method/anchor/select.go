package anchor

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// Options says how anchors are chosen.
type Options struct {
	SIMD kernel.SIMD
	Seed uint64
	// Count is the number of anchors. There are fewer only if the points have fewer distinct values.
	Count int
	// Steps is the number of Lloyd steps. With none, the anchors are data points.
	Steps int
	// Neighbors is the number of nearest anchors that each point is given.
	Neighbors int
	// Exact compares every point with every anchor, in the k-means++ sampling
	// and in the search. Otherwise large problems are worked cell by cell.
	Exact bool
}

// Set is anchors, searchable, with the nearest of them for each point.
type Set struct {
	Index *kernel.Index
	Near  kernel.Neighbors

	// cells is the points by their cell of the index, and nil where that is exact.
	cells *kernel.Partition
}

// Anchors returns the anchors, without a copy.
func (s *Set) Anchors() kernel.Points { return s.Index.Targets() }

// Narrowed returns the set whose search compares a point with at most about
// most anchors, with each point's count nearest among those. It is s if that already does.
func (s *Set) Narrowed(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, count, most int) (*Set, error) {
	if s.cells == nil {
		return s, nil
	}
	index, err := s.Index.Narrowed(pool, s.cells, s.Near, max(most, count))
	if err != nil || index == s.Index {
		return s, err
	}
	near, err := index.Search(pool, level, points, s.cells, count)
	return &Set{index, near, s.cells}, err
}

// order lists the points so that near ones come together, as far as that is known.
func (s *Set) order() []int32 {
	if s.cells == nil {
		return kernel.Sequence(s.Near.Len())
	}
	return s.cells.Order()
}

// Count returns the default number of anchors for n rows and k clusters: 16√n
// where that leaves four rows for each, but from 12√n to 3000, and at least 4k.
func Count(n, k int) int {
	root := math.Sqrt(float64(n))
	return min(n, max(min(int(16*root), max(n/4, int(12*root)), 3000), 4*k))
}

const (
	// fewAnchors is the number up to which cells save less than they cost.
	fewAnchors = 256
	// recall is the share of true neighbours that the pruned search aims to find.
	recall = 0.99
)

// Select draws anchors by k-means++ and finds each point's nearest. Weights are positive, or nil.
func Select(pool *parallel.Pool, points kernel.Points, weights []float32, opts Options) (*Set, error) {
	if opts.Exact || opts.Count <= fewAnchors {
		anchors, err := centres(pool, points, weights, kernel.Sequence(points.Len()), opts.Count, opts)
		if err != nil {
			return nil, err
		}
		near, err := kernel.Nearest(pool, opts.SIMD, points, anchors, opts.Neighbors)
		return &Set{kernel.ExactIndex(anchors), near, nil}, err
	}
	cells, err := partition(pool, points, weights, opts)
	if err != nil {
		return nil, err
	}
	anchors, err := fillCells(pool, points, weights, cells, opts)
	if err != nil {
		return nil, err
	}
	count := min(opts.Neighbors, anchors.Len())
	index, err := kernel.BuildIndex(pool, opts.SIMD, anchors, points, cells, count, recall)
	if err != nil {
		return nil, err
	}
	near, err := index.Search(pool, opts.SIMD, points, cells, count)
	return &Set{index, near, cells}, err
}

func centres(pool *parallel.Pool, points kernel.Points, weights []float32, ids []int32, count int, opts Options) (kernel.Points, error) {
	run := kmeans.NewRun(kmeans.NewData(opts.SIMD, points, weights, ids), opts.Seed, 0)
	if err := run.Seed(pool, count); err != nil {
		return kernel.Points{}, err
	}
	err := run.Lloyd(pool, opts.Steps)
	return run.Centres(), err
}

// partition cuts the points into about 2√m cells, which balances the cost of
// finding a point's cell against that of searching it and its neighbours.
func partition(pool *parallel.Pool, points kernel.Points, weights []float32, opts Options) (*kernel.Partition, error) {
	const pointsPerCell = 24
	count := int(2 * math.Sqrt(float64(opts.Count)))
	ids := kernel.Sequence(min(points.Len(), count*pointsPerCell))
	for i, position := range sample.Positions(points.Len(), len(ids), opts.Seed) {
		ids[i] = int32(position)
	}
	coarse, err := centres(pool, points, weights, ids, count, opts)
	if err != nil {
		return nil, err
	}
	return kernel.NewPartition(pool, opts.SIMD, points, coarse)
}

// fillCells runs k-means in every cell. Anchors are dealt out in doubling
// rounds, to each cell by its need.
func fillCells(pool *parallel.Pool, points kernel.Points, weights []float32, cells *kernel.Partition, opts Options) (kernel.Points, error) {
	serial := pool.Serial()
	runs := make([]*kmeans.Run, cells.Cells())
	err := pool.For(len(runs), func(_, cell int) {
		if members := cells.Members(cell); len(members) > 0 {
			runs[cell] = kmeans.NewRun(kmeans.NewData(opts.SIMD, points, weights, members), opts.Seed, uint64(1+cell))
		}
	})
	runs = slices.DeleteFunc(runs, func(run *kmeans.Run) bool { return run == nil })
	for quotas := make([]int, len(runs)); err == nil && deal(quotas, runs, opts.Count); {
		err = pool.Try(len(runs), func(_, i int) error { return runs[i].Seed(serial, quotas[i]) })
	}
	if err == nil {
		err = pool.Try(len(runs), func(_, i int) error { return runs[i].Lloyd(serial, opts.Steps) })
	}
	anchors := kernel.Points{Dim: points.Dim, Values: make([]float32, 0, opts.Count*points.Dim)}
	for _, run := range runs {
		anchors.Values = append(anchors.Values, run.Centres().Values...)
	}
	return anchors, err
}

// deal sets each run's number of centres for the next round, and reports whether any grew.
func deal(quotas []int, runs []*kmeans.Run, count int) bool {
	var held int
	var total float64
	for _, run := range runs {
		held += run.Centres().Len()
		total += need(run)
	}
	if held >= count || !(total > 0) {
		return false
	}
	var sum float64
	dealt, round := 0, float64(min(held, count-held))
	for i, run := range runs {
		sum += need(run)
		share := int(round*(sum/total)+0.5) - dealt
		dealt += share
		// One outlier can make all the need, and one anchor meets it.
		quotas[i] = run.Centres().Len() + min(share, 3*run.Centres().Len())
	}
	return true
}

// need is the sum of a cell's distances, roughly. Their squares, which k-means++
// goes by, spend anchors on noise and leave dense classes too few to be told apart.
func need(run *kmeans.Run) float64 { return math.Sqrt(float64(len(run.Labels())) * run.Inertia()) }
