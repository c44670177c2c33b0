package ascfast

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/method/affinity"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/lae"
	"github.com/ascfast/ascfast/sparse"
)

// MaxGaussianAnchors bounds the anchors of the Gaussian affinity, whose matrix is dense.
const MaxGaussianAnchors = 20_000

// learnGaussian is Algorithm 1 of the paper as written.
func (r *run) learnGaussian(t *training, ks []int) ([]*Result, error) {
	maxK := r.largestK(ks)
	if m := r.anchorCount(t.points.Len(), maxK); m > MaxGaussianAnchors {
		return nil, &OptionError{"anchors", fmt.Sprintf("must be at most %d for %s, not %d", MaxGaussianAnchors, r.spell("affinity", "gaussian"), m)}
	}

	// 1. Anchors A by k-means++ sampling: cell by cell, and with a pruned search, where the rows outnumber the sample.
	set, mapper, err := r.selectAnchors(t, maxK, anchor.Options{Exact: !t.Partial})
	if err != nil {
		return nil, err
	}

	// 2. The top eigenvectors U of their normalised Gaussian affinity.
	w, err := r.gaussianAffinity(t, set.Anchors(), nil, slices.Max(ks), "anchors")
	if err != nil {
		return nil, err
	}
	r.begin(StageEigen, 0)
	pairs, err := w.Top(r.topCount(ks))
	if err != nil {
		return nil, err
	}
	mu := r.recordTop(pairs)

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
		results[i] = r.resultFor(k, mu)
		u, err := w.Embed(pairs, results[i].K)
		if err != nil {
			return nil, err
		}
		if results[i].Model, err = r.clusterMixes(t, mapper, p, u, results[i].K); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// clusterMixes runs k-means on the rows of P·U, and returns the model that sends a row to its nearest centre.
func (r *run) clusterMixes(t *training, mapper assign.Mapper, p *sparse.CSR[float32], u kernel.Points, k int) (*Model, error) {
	embedding := kernel.NewPoints(p.Rows, u.Dim)
	if err := sparse.MulDense(r.pool, embedding.Values, p, u.Values, u.Dim); err != nil {
		return nil, err
	}
	clusters, err := kmeans.Cluster(r.pool, embedding, t.Weights, k, r.kmeansOptions())
	if err != nil {
		return nil, err
	}
	return r.newModel(mapper, assign.NearestCentre(r.simd, u, clusters.Centres)), nil
}

// topCount returns the number of eigenpairs that ks need: one past the largest shows the gap.
func (r *run) topCount(ks []int) int { return r.largestK(ks) + 1 }

// gaussianAffinity returns the affinity between distinct points, which
// messages call by the noun. An automatic width suits k clusters.
func (r *run) gaussianAffinity(t *training, points kernel.Points, counts []float64, k int, noun string) (*affinity.Matrix, error) {
	r.begin(StageGraph, 0)
	sigma, err := r.width(t, func() (float64, error) { return affinity.Width(r.solver(), points, k, affinity.Exact) })
	if err != nil {
		return nil, err
	}
	w, err := affinity.New(r.solver(), points, counts, sigma)
	if err != nil {
		return nil, r.explainUnderflow(err, noun)
	}
	r.reportIsolated(w.Isolated(), points.Len(), noun)
	return w, nil
}

// width returns σ in the frame's units: the one given, or else the method's own choice.
func (r *run) width(t *training, choose func() (float64, error)) (sigma float64, err error) {
	sigma, r.shared.Settings.Sigma = r.Sigma/t.frame.Unit, r.Sigma
	if r.Sigma == 0 {
		sigma, err = choose()
		r.shared.Settings.Sigma = min(sigma*t.frame.Unit, math.MaxFloat64)
	}
	// No distance between points lies outside these bounds, within which σ² stays finite.
	return min(max(sigma, 1e-150), 1e150), err
}

func (r *run) explainUnderflow(err error, noun string) error {
	if errors.Is(err, affinity.ErrUnderflow) {
		return &OptionError{"sigma", fmt.Sprintf("is so small, at %g, that no two %s have any affinity; give a larger one, or auto", r.shared.Settings.Sigma, noun)}
	}
	return err
}

// reportIsolated tells of points out of all others' reach. A few are outliers; more speak of the width.
func (r *run) reportIsolated(isolated, all int, noun string) {
	const format = "%d of %d %s have no affinity to any other at this sigma"
	if 10*isolated > all {
		r.warnf(format+"; try a larger one", isolated, all, noun)
	} else if isolated > 0 {
		r.shared.Notes = append(r.shared.Notes, fmt.Sprintf(format, isolated, all, noun))
	}
}

// recordTop is record for the top pairs of a normalised affinity. It returns 1 less their values.
func (r *run) recordTop(pairs *eigen.Pairs) (mu []float64) {
	components := 0
	for _, value := range pairs.Values {
		if mu = append(mu, 1-value); value > 1-1e-12 {
			components++
		}
	}
	r.shared.Components = max(components, 1)
	r.record(pairs, mu)
	return mu
}
