package graph

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/cut/old"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// Assign is a way to read labels from eigenvectors.
type Assign int

// The ways to read labels.
const (
	KMeans Assign = iota
	PivotedQR
	Discretize
)

const (
	// nodeBlock is the number of nodes in one task of a loop over the eigenvectors.
	nodeBlock = 2048
	// leastGain keeps an eigenvector in play when its eigenvalue is zero or below.
	leastGain = 0.01
	// k-means learns from about leastSample nodes, or samplePerCluster for each cluster if that is more.
	leastSample      = 4096
	samplePerCluster = 64
	// A cluster weighs at least this share of an even one, or k-means would rather halve a large cluster's noise.
	leastCluster = 0.1
)

// label returns k clusters of a piece, and the rows of width eigenvectors that they were read from.
func (s *spectrum) label(o Options, k, width int) ([]int32, kernel.Points, error) {
	points, err := s.unitRows(o, width)
	var labels []int32
	switch {
	case err != nil:
	case k == 1:
		labels = make([]int32, s.Nodes())
	case k == s.Nodes():
		labels = kernel.Sequence(k)
	case o.Assign == KMeans:
		labels, err = s.byKMeans(o, points, k)
	default:
		labels, err = s.byRotation(o, points)
	}
	return labels, points, err
}

// unitRows returns the embedding. For k-means each eigenvector is weighted by
// its eigenvalue, as one step of a random walk would, so that the weakest count least.
func (s *spectrum) unitRows(o Options, width int) (kernel.Points, error) {
	gains := slices.Repeat([]float64{1}, width)
	if o.Assign == KMeans && !o.Ratio {
		for j := range gains {
			gains[j] = max(1-s.Values[j], leastGain)
		}
	}
	points := kernel.NewPoints(s.Nodes(), width)
	return points, o.Solver.Pool.Blocks(s.Nodes(), nodeBlock, func(_, lo, hi int) {
		cut.FillUnitRows(points.Slice(lo, hi), s.Vectors[lo*s.Count:], s.Count, gains)
	})
}

// leverage returns each node's share of the first width eigenvectors. Every cluster holds about 1, however small it is.
func (s *spectrum) leverage(pool *parallel.Pool, width int) ([]float64, error) {
	leverage := make([]float64, s.Nodes())
	return leverage, pool.Blocks(s.Nodes(), nodeBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			vectors := s.vectorsAt(i)[:width]
			leverage[i] = s.mass[i] * dot(vectors, vectors)
		}
	})
}

// byKMeans learns centres from a sample and gives every node its nearest.
// Half of the sample is drawn by leverage, so that no small cluster is missed.
func (s *spectrum) byKMeans(o Options, points kernel.Points, k int) ([]int32, error) {
	pool, n := o.Solver.Pool, s.Nodes()
	leverage, err := s.leverage(pool, points.Dim)
	if err != nil {
		return nil, err
	}
	meanCount := 1.0
	if s.Counts != nil {
		meanCount = floats.Sum(s.Counts) / float64(n)
	}
	var chosen []int32
	var weights []float32
	random, half := rand.New(rand.NewPCG(o.Solver.Seed, 0)), float64(max(leastSample, samplePerCluster*k))/2
	for node := range int32(n) {
		relative := leverage[node] * float64(n) / float64(points.Dim)
		if chance := min(1, half*(1+relative)/float64(n)); random.Float64() < chance {
			weight := max(s.count(node)/meanCount, leastCluster*relative)
			chosen, weights = append(chosen, node), append(weights, float32(weight/chance))
		}
	}
	found, err := kmeans.Cluster(pool, points.Pick(chosen), weights, k, o.KMeans)
	if err != nil {
		return nil, err
	}
	near, err := kernel.Nearest(pool, o.Solver.SIMD, points, found.Centres, 1)
	return near.Index, err
}

func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
