package method

import (
	"cmp"
	"math"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/method/affinity"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// landmarkSteps is the number of Lloyd steps that place the landmarks of LSC.
const landmarkSteps = 5

// lsc is landmark-based spectral clustering (Chen and Cai, 2011).
func (t *Training) lsc() (*Problem, error) {
	// 1. The landmarks, and Z: each row's Gaussian weights on its nearest.
	set, mapper, err := t.selectLandmarks()
	if err != nil {
		return nil, err
	}
	t.Begin(work.Graph, 0)
	if mapper.Sigma, err = t.width(func(int) (float64, error) { return t.medianDistance(), nil }); err != nil {
		return nil, err
	}
	z, err := t.landmarkWeights(set, mapper.Sigma)
	if err != nil {
		return nil, err
	}

	// 2. The left singular vectors of Z·D^-1/2 are Z·u/√λ, where ZᵀZ·u = λ·D·u.
	w, err := sparse.Gram(t.Pool, z, t.Weights)
	if err != nil {
		return nil, err
	}
	if err := t.checkLinks(w); err != nil {
		return nil, err
	}

	// 3. k-means on their rows.
	return t.mixProblem(mapper, z, func(k int) (*cut.Embedding, error) {
		e, err := cut.Eigenvectors(t.anchorProblem(set, w, w), k, cut.Options{Env: t.Env, Tuning: t.Cut})
		if err == nil {
			scaleBySingularValues(e.Nodes, e.Mu)
		}
		return e, err
	}), nil
}

func (t *Training) selectLandmarks() (*anchor.Set, *assign.Dense, error) {
	n := t.points.Len()
	if t.Anchors == 0 {
		// Landmarks are linked only through the rows that they share. Random ones leave gaps, and need more.
		rowsPerLandmark := 3
		if t.RandomLandmarks {
			rowsPerLandmark = 5
		}
		// Copies of a row share the same landmarks, and link no others.
		distinct, _ := neighbors.Distinct(t.points)
		t.Anchors = min(t.AnchorCount(n), max(len(distinct)/rowsPerLandmark, 4*t.sizedFor()))
	}
	if !t.RandomLandmarks {
		return t.selectAnchors(anchor.Options{Steps: landmarkSteps})
	}
	t.Begin(work.Anchors, 0)
	landmarks := t.points.Pick(affinity.Draw(t.points, t.Weights, t.AnchorCount(n), t.Seed))
	set, err := t.indexLandmarks(t.points, landmarks, min(cmp.Or(t.Neighbors, t.Mix), landmarks.Len()))
	if err != nil {
		return nil, nil, err
	}
	return set, t.mapperOn(set), nil
}

// indexLandmarks finds each point's s nearest among landmarks in random order. The first of many are the centres of the index.
func (t *Training) indexLandmarks(points, landmarks kernel.Points, s int) (*anchor.Set, error) {
	const few, recall = 256, 0.99
	if landmarks.Len() <= few {
		near, err := kernel.Nearest(t.Pool, t.SIMD, points, landmarks, s)
		return &anchor.Set{Index: kernel.ExactIndex(landmarks), Near: near}, err
	}
	cells, err := kernel.NewPartition(t.Pool, t.SIMD, points, landmarks.Slice(0, int(2*math.Sqrt(float64(landmarks.Len())))))
	if err != nil {
		return nil, err
	}
	index, err := kernel.BuildIndex(t.Pool, t.SIMD, landmarks, points, cells, s, recall)
	if err != nil {
		return nil, err
	}
	near, err := index.Search(t.Pool, t.SIMD, points, cells, s)
	return &anchor.Set{Index: index, Near: near}, err
}

// medianDistance estimates the median distance between two different rows. So
// wide a σ keeps an outlier that has a landmark to itself tied to the others.
func (t *Training) medianDistance() float64 {
	const probes = 64
	points := t.points.Pick(affinity.Draw(t.points, t.Weights, probes, t.Seed))
	var squares []float32
	for i := range points.Len() {
		for j := range i {
			squares = append(squares, t.SIMD.SquaredDistance(points.At(i), points.At(j)))
		}
	}
	if squares == nil {
		return 1
	}
	return math.Sqrt(float64(kernel.Select(squares, len(squares)/2)))
}

func (t *Training) landmarkWeights(set *anchor.Set, sigma float64) (*sparse.CSR[float32], error) {
	n, s := set.Near.Len(), set.Near.Count
	z := sparse.FixedWidth(set.Anchors().Len(), s, set.Near.Index, make([]float32, n*s), nil)
	return &z, t.Pool.Blocks(n, 1024, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			_, distance := set.Near.At(i)
			kernel.GaussianWeights(t.SIMD, z.Values[i*s:][:s], distance, sigma)
		}
	})
}

// checkLinks counts the landmarks that share no row with another.
func (t *Training) checkLinks(w *sparse.CSR[float64]) error {
	isolated := 0
	for i := range w.Rows {
		if others, _ := w.Row(i); len(others) < 2 {
			isolated++
		}
	}
	switch {
	case w.Rows == 1:
	case t.Neighbors == 1:
		t.Facts.Unlinked = true
	case isolated == w.Rows:
		return t.explainUnderflow(affinity.ErrUnderflow, "landmarks")
	default:
		t.Facts.Isolated, t.Facts.Nodes, t.Facts.Noun = isolated, w.Rows, "landmarks"
	}
	return nil
}

// scaleBySingularValues turns eigenvectors u into u/√λ, scaled so that the rows have a mean square near 1.
func scaleBySingularValues(u kernel.Points, mu []float64) {
	for j := range u.Dim {
		// A vector of no singular value is one that Z sends to zero.
		gain := float32(1 / math.Sqrt(max(1-mu[j], 1e-6)*float64(u.Dim)))
		for landmark := range u.Len() {
			u.At(landmark)[j] *= gain
		}
	}
}
