package ascfast

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/method/affinity"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// landmarkSteps is the number of Lloyd steps that place the landmarks of LSC.
const landmarkSteps = 5

// learnLSC is landmark-based spectral clustering (Chen and Cai, 2011).
func (r *run) learnLSC(t *training, ks []int) ([]*Result, error) {
	// 1. The landmarks, and Z: each row's Gaussian weights on its nearest.
	set, mapper, err := r.selectLandmarks(t, r.largestK(ks))
	if err != nil {
		return nil, err
	}
	r.begin(StageGraph, 0)
	if mapper.Sigma, err = r.width(t, func() (float64, error) { return r.medianDistance(t), nil }); err != nil {
		return nil, err
	}
	z, err := r.landmarkWeights(set, mapper.Sigma)
	if err != nil {
		return nil, err
	}

	// 2. The left singular vectors of Z·D^-1/2 are Z·u/√λ, where ZᵀZ·u = λ·D·u.
	w, err := sparse.Gram(r.pool, z, t.Weights)
	if err != nil {
		return nil, err
	}
	if err := r.checkLinks(w); err != nil {
		return nil, err
	}
	groups, err := r.findGroups(t, set, mapper, w)
	if err != nil {
		return nil, err
	}
	r.begin(StageEigen, 0)
	spectrum, err := cut.Solve(r.solver(), w, set.Anchors(), groups, slices.Max(ks), r.topCount(ks))
	if err != nil {
		return nil, err
	}
	r.record(spectrum.Pairs, spectrum.Values)

	// 3. k-means on their rows.
	r.begin(StageKMeans, 0)
	results := make([]*Result, len(ks))
	for i, k := range ks {
		results[i] = r.resultFor(k, spectrum.Values)
		u := singularVectors(spectrum, results[i].K)
		if results[i].Model, err = r.clusterMixes(t, mapper, z, u, results[i].K); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (r *run) selectLandmarks(t *training, k int) (*anchor.Set, *assign.Dense, error) {
	n := t.points.Len()
	if r.Anchors == 0 {
		// Landmarks are linked only through the rows that they share. Random ones leave gaps, and need more.
		rowsPerLandmark := 3
		if r.RandomLandmarks {
			rowsPerLandmark = 5
		}
		// Copies of a row share the same landmarks, and link no others.
		distinct, _ := neighbors.Distinct(t.points)
		r.Anchors = min(r.anchorCount(n, k), max(len(distinct)/rowsPerLandmark, 4*k))
	}
	if !r.RandomLandmarks {
		return r.selectAnchors(t, k, anchor.Options{Steps: landmarkSteps})
	}
	r.begin(StageAnchors, 0)
	landmarks := t.points.Pick(affinity.Draw(t.points, t.Weights, r.anchorCount(n, k), r.Seed))
	s := min(cmp.Or(r.Neighbors, defaultNeighbors), landmarks.Len())
	set, err := r.indexLandmarks(t.points, landmarks, s)
	if err != nil {
		return nil, nil, err
	}
	t.near, r.shared.Settings.Anchors, r.shared.Settings.Neighbors = set.Near, landmarks.Len(), s
	return set, &assign.Dense{Frame: t.frame, Index: set.Index, Neighbors: s}, nil
}

// indexLandmarks finds each point's s nearest among landmarks in random order. The first of many are the centres of the index.
func (r *run) indexLandmarks(points, landmarks kernel.Points, s int) (*anchor.Set, error) {
	const few, recall = 256, 0.99
	if landmarks.Len() <= few {
		near, err := kernel.Nearest(r.pool, r.simd, points, landmarks, s)
		return &anchor.Set{Index: kernel.ExactIndex(landmarks), Near: near}, err
	}
	cells, err := kernel.NewPartition(r.pool, r.simd, points, landmarks.Slice(0, int(2*math.Sqrt(float64(landmarks.Len())))))
	if err != nil {
		return nil, err
	}
	index, err := kernel.BuildIndex(r.pool, r.simd, landmarks, points, cells, s, recall)
	if err != nil {
		return nil, err
	}
	near, err := index.Search(r.pool, r.simd, points, cells, s)
	return &anchor.Set{Index: index, Near: near}, err
}

// medianDistance estimates the median distance between two different rows. So
// wide a σ keeps an outlier that has a landmark to itself tied to the others.
func (r *run) medianDistance(t *training) float64 {
	const probes = 64
	points := t.points.Pick(affinity.Draw(t.points, t.Weights, probes, r.Seed))
	var squares []float32
	for i := range points.Len() {
		for j := range i {
			squares = append(squares, r.simd.SquaredDistance(points.At(i), points.At(j)))
		}
	}
	if squares == nil {
		return 1
	}
	return math.Sqrt(float64(kernel.Select(squares, len(squares)/2)))
}

func (r *run) landmarkWeights(set *anchor.Set, sigma float64) (*sparse.CSR[float32], error) {
	n, s := set.Near.Len(), set.Near.Count
	z := &sparse.CSR[float32]{Rows: n, Columns: set.Anchors().Len(), Offsets: make([]int64, n+1), Indices: set.Near.Index, Values: make([]float32, n*s)}
	return z, r.pool.Blocks(n, 1024, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			z.Offsets[i+1] = int64((i + 1) * s)
			_, distance := set.Near.At(i)
			kernel.GaussianWeights(r.simd, z.Values[i*s:][:s], distance, sigma)
		}
	})
}

// checkLinks reports the landmarks that share no row with another.
func (r *run) checkLinks(w *sparse.CSR[float64]) error {
	isolated := 0
	for i := range w.Rows {
		if others, _ := w.Row(i); len(others) < 2 {
			isolated++
		}
	}
	switch {
	case w.Rows == 1:
	case r.Neighbors == 1:
		r.warnf("with one neighbour no two landmarks share a row, so the clusters say little; give more")
	case isolated == w.Rows:
		return r.explainUnderflow(affinity.ErrUnderflow, "landmarks")
	default:
		r.reportIsolated(isolated, w.Rows, "landmarks")
	}
	return nil
}

// singularVectors returns u/√λ for the first k eigenvectors, scaled so that the rows have a mean square near 1.
func singularVectors(spectrum *cut.Spectrum, k int) kernel.Points {
	u := spectrum.Embedding(k)
	for j, mu := range spectrum.Values[:u.Dim] {
		// A vector of no singular value is one that Z sends to zero.
		gain := float32(1 / math.Sqrt(max(1-mu, 1e-6)*float64(u.Dim)))
		for landmark := range u.Len() {
			u.At(landmark)[j] *= gain
		}
	}
	return u
}
