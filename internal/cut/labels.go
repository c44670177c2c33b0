package cut

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

const (
	// nodeBlock is the number of nodes in one task of a loop over the eigenvectors.
	nodeBlock = 2048
	// k-means learns from about leastSample nodes, or samplePerCluster for each cluster if that is more.
	leastSample      = 4096
	samplePerCluster = 64
	// lloydSteps is enough, as the best of the runs is kept.
	lloydSteps = 15
)

// label reads k clusters from the unit rows of a spectrum. Only k-means can find them evident.
func (s *spectrum) label(o Options, points kernel.Points, k int) (labels []int32, evident bool, err error) {
	switch {
	case k == 1:
		return make([]int32, points.Len()), true, nil
	case k == points.Len():
		return kernel.Sequence(k), true, nil
	case o.Assign == KMeans:
		return s.byKMeans(o, points, k)
	}
	labels, err = s.byRotation(o, points)
	return labels, false, err
}

// byKMeans returns the run of k-means with the lowest cut. A large graph is learned from a sample, and goes by inertia.
func (s *spectrum) byKMeans(o Options, points kernel.Points, k int) (labels []int32, evident bool, err error) {
	chosen, weights, err := s.weighNodes(o, min(k, points.Dim), k)
	if err != nil {
		return nil, false, err
	}
	if points, err = sketch(o.Pool, o.SIMD, points, o.Seed); err != nil {
		return nil, false, err
	}
	opts, learned := o.KMeans, points
	if len(chosen) < points.Len() {
		learned = points.Pick(chosen)
	}
	opts.Steps, opts.Restarts = lloydSteps, cmp.Or(opts.Restarts, restartsFor(len(learned.Values)*k))
	runs, err := kmeans.Restarts(o.Pool, learned, weights, k, opts)
	if err != nil {
		return nil, false, err
	}
	if len(chosen) < points.Len() {
		best := slices.MinFunc(runs, func(a, b kmeans.Result) int { return cmp.Compare(a.Inertia, b.Inertia) })
		near, err := kernel.Nearest(o.Pool, o.SIMD, points, best.Centres, 1)
		return near.Index, err == nil && isEvident(o, best.Centres, near.Index), err
	}
	cuts := make([]float64, len(runs))
	err = o.Pool.For(len(runs), func(_, i int) {
		cuts[i] = cutValue(s.graph, runs[i].Labels, func(node int) float64 { return s.mass[node] })
	})
	best := runs[floats.MinIdx(cuts)]
	return best.Labels, isEvident(o, best.Centres, best.Labels), err
}

// restartsFor returns the runs of k-means that steps of the given multiply-adds allow. Small problems get enough for seeds to agree.
func restartsFor(work int) int { return max(min((16<<20)/work, 4), min((1<<20)/work, 32), 1) }

// isEvident reports whether no cluster is rare, and the unit rows of each point one way. Two that share a centre shorten it to 0.71.
func isEvident(o Options, centres kernel.Points, labels []int32) bool {
	const leastLength = 0.85
	sizes, squared := make([]float64, centres.Len()), make([]float32, centres.Len())
	for _, label := range labels {
		sizes[label]++
	}
	o.SIMD.SquaredNorms(squared, centres.Values, centres.Dim)
	return slices.Min(squared) > leastLength*leastLength && strayShare*slices.Min(sizes) > float64(len(labels)/len(sizes))
}

// weighNodes returns the nodes that k-means learns from, and their weights. Half of a sample is drawn
// by leverage, so that no small cluster is missed. Weights are equal, but for a node that stands
// for a pile of rows, and for the few that hold one of the first eigenvectors between them.
func (s *spectrum) weighNodes(o Options, width, k int) (chosen []int32, weights []float32, err error) {
	const pile, heaviest = 4, 1e6
	n := s.graph.Nodes()
	leverage, err := s.leverage(o.Pool, width)
	if err != nil {
		return nil, nil, err
	}
	usual := 1.0
	if s.graph.Counts != nil {
		usual = kernel.Select(slices.Clone(s.graph.Counts), n/2)
	}
	random, size := rand.New(rand.NewPCG(o.Seed, 0)), max(leastSample, samplePerCluster*k)
	for node := range n {
		relative, chance := leverage[node]*float64(n)/float64(width), 1.0
		if n > size {
			chance = min(1, float64(size)/2*(1+relative)/float64(n))
		}
		if chance == 1 || random.Float64() < chance {
			weight := max(1, min(s.graph.Count(node)/max(pile*usual, 1e-300), heaviest), o.LeastCluster*relative)
			chosen, weights = append(chosen, int32(node)), append(weights, float32(weight/chance))
		}
	}
	return chosen, weights, nil
}

// leverage returns each node's share of the first width eigenvectors. Every cluster holds about 1, however small it is.
func (s *spectrum) leverage(pool *parallel.Pool, width int) ([]float64, error) {
	leverage := make([]float64, s.graph.Nodes())
	return leverage, pool.Blocks(len(leverage), nodeBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			vectors := s.vectorsAt(i)[:width]
			leverage[i] = s.mass[i] * floats.Dot(vectors, vectors)
		}
	})
}

// Renumber numbers the clusters from 0 in the order of their first members, and counts them. Negative labels stay.
func Renumber(labels []int32) (k int) {
	if len(labels) == 0 {
		return 0
	}
	number := slices.Repeat([]int32{-1}, int(slices.Max(labels))+1)
	for i, label := range labels {
		if label < 0 {
			continue
		}
		if number[label] < 0 {
			number[label] = int32(k)
			k++
		}
		labels[i] = number[label]
	}
	return k
}
