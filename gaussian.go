package ascfast

import (
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/anchor"
	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/kmeans"
	"github.com/ascfast/ascfast/lae"
	"github.com/ascfast/ascfast/sparse"
)

// MaxGaussianAnchors bounds the anchors of the Gaussian affinity, whose matrix is dense.
const MaxGaussianAnchors = 20_000

// learnGaussian is Algorithm 1 of the paper as written.
func (r *run) learnGaussian(t *training, ks []int) ([]*Result, error) {
	maxK := r.largestK(ks)
	if m := r.anchorCount(t.points.Len(), maxK); m > MaxGaussianAnchors {
		return nil, &OptionError{"anchors", fmt.Sprintf("must be at most %d for the gaussian affinity, not %d", MaxGaussianAnchors, m)}
	}

	// 1. Anchors A by k-means++ sampling.
	set, mapper, err := r.selectAnchors(t, maxK, anchor.Options{Exact: true})
	if err != nil {
		return nil, err
	}

	// 2. The top eigenvectors U of their normalised Gaussian affinity.
	pairs, mu, err := r.gaussianSpectrum(t, set.Anchors(), maxK+1)
	if err != nil {
		return nil, err
	}

	// 3. The local anchor embedding P.
	r.begin(StageLAE, 0)
	p, err := lae.Embed(r.pool, r.simd, t.points, set.Anchors(), set.Near)
	if err != nil {
		return nil, err
	}

	// 4. k-means on the rows of P·U.
	r.begin(StageKMeans, 0)
	results := make([]*Result, len(ks))
	for i, k := range ks {
		result := r.resultFor(k, mu)
		u := cut.UnitRows(pairs.Vectors, pairs.Count, slices.Repeat([]float64{1}, min(result.K, pairs.Count)))
		embedding := kernel.NewPoints(p.Rows, u.Dim)
		if err := sparse.MulDense(r.pool, embedding.Values, p, u.Values, u.Dim); err != nil {
			return nil, err
		}
		clusters, err := kmeans.Cluster(r.pool, embedding, t.Weights, result.K, r.kmeansOptions())
		if err != nil {
			return nil, err
		}
		result.Model, results[i] = r.newModel(mapper, assign.NearestCentre(r.simd, u, clusters.Centres)), result
	}
	return results, nil
}

// gaussianSpectrum returns the top pairs of D^-1/2 W D^-1/2 for the Gaussian W between points, and 1 less their values.
func (r *run) gaussianSpectrum(t *training, points kernel.Points, count int) (*eigen.Pairs, []float64, error) {
	r.begin(StageGraph, 0)
	sigma, err := r.width(t, points)
	if err != nil {
		return nil, nil, err
	}
	n := points.Len()
	w, err := kernel.Gaussian(r.pool, r.simd, points, sigma)
	if err != nil {
		return nil, nil, err
	}
	isolated, err := kernel.Normalize(r.pool, w, n)
	if err != nil {
		return nil, nil, err
	}
	if isolated > 0 && n > 1 {
		r.warnf("sigma is so small that %d of %d points have no affinity to any other; try a larger one", isolated, n)
	}
	r.begin(StageEigen, 0)
	pairs, err := r.solver().Top(w, n, count)
	if err != nil {
		return nil, nil, err
	}
	mu := make([]float64, pairs.Count)
	for j, value := range pairs.Values {
		if mu[j] = 1 - value; mu[j] < 1e-12 {
			r.shared.Components++
		}
	}
	r.record(pairs, mu)
	return pairs, mu, nil
}

// width returns σ in the frame's units: the one given, or the median distance
// from a point to its (1 + ln n)-th nearest, the rule of von Luxburg (2007).
func (r *run) width(t *training, points kernel.Points) (float64, error) {
	sigma := r.Sigma / t.frame.Unit
	if r.Sigma == 0 {
		n := points.Len()
		var probes []int32
		for i := 0; i < n; i += 1 + n/512 {
			probes = append(probes, int32(i))
		}
		near, err := kernel.Nearest(r.pool, r.simd, points.Pick(probes), points, 2+int(math.Log(float64(n))))
		if err != nil {
			return 0, err
		}
		var radii []float32
		for i := range probes {
			if radius := near.Distance[(i+1)*near.Count-1]; radius > 0 {
				radii = append(radii, radius)
			}
		}
		if sigma = 1; radii != nil {
			sigma = math.Sqrt(float64(kernel.Select(radii, len(radii)/2)))
		}
	}
	r.shared.Settings.Sigma = sigma * t.frame.Unit
	return max(sigma, 1e-150), nil
}
