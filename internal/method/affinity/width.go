package affinity

import (
	"errors"
	"math"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/kernel"
)

// Trial returns the embedding, for k clusters, that a method gives points at a width.
type Trial func(solver eigen.Solver, points kernel.Points, sigma float64, k int) (kernel.Points, error)

const (
	// trialPoints bounds the points that widths are tried on.
	trialPoints = 1000
	// maxTrialK is the most clusters that so few points can show.
	maxTrialK = trialPoints / 4
	// clearly is the share of the best cut so far that a later width must beat.
	clearly = 0.9
)

// Width returns a σ for k clusters of distinct points, without labels.
//
// It starts from the points' spacing: the median distance to the (1 + ln n)-th
// nearest, as von Luxburg (2007) suggests. Wider blurs thin shapes, and narrower
// spends eigenvectors on stray points, so it tries a few multiples, and keeps the
// one whose clusters cut the neighbour graph least. A k below 2 gets the spacing.
func Width(solver eigen.Solver, all kernel.Points, k int, try Trial) (float64, error) {
	points := all.Pick(Draw(all, nil, trialPoints, solver.Seed))
	// A point is its own nearest.
	count := 2 + int(math.Log(float64(points.Len())))
	near, err := kernel.Nearest(solver.Pool, solver.SIMD, points, points, count)
	if err != nil {
		return 0, err
	}
	factor, sigma := 1.0, spacing(near)
	if k > 1 && k <= min(maxTrialK, points.Len()-1) {
		if factor, err = bestFactor(solver, points, near, k, try); err != nil {
			return 0, err
		}
	}
	if points.Len() < all.Len() {
		// More points lie closer, but have remoter strays, so the width follows them only halfway.
		if near, err = kernel.Nearest(solver.Pool, solver.SIMD, points, all, count); err != nil {
			return 0, err
		}
		sigma = math.Sqrt(sigma * spacing(near))
	}
	return factor * sigma, nil
}

// spacing returns the median distance to the last neighbour, or 1 if all are zero.
func spacing(near kernel.Neighbors) float64 {
	var radii []float32
	for i := range near.Len() {
		if radius := near.Distance[(i+1)*near.Count-1]; radius > 0 {
			radii = append(radii, radius)
		}
	}
	if radii == nil {
		return 1
	}
	return math.Sqrt(float64(kernel.Select(radii, len(radii)/2)))
}

func bestFactor(solver eigen.Solver, points kernel.Points, near kernel.Neighbors, k int, try Trial) (float64, error) {
	solver.Method = eigen.Auto
	best, least := 1.0, math.Inf(1)
	for _, factor := range []float64{1, 2, 0.5, 0.25} {
		embedding, err := try(solver, points, factor*spacing(near), k)
		if errors.Is(err, ErrUnderflow) {
			continue
		} else if err != nil {
			return 0, err
		}
		clusters, err := kmeans.Cluster(solver.Pool, embedding, nil, k, kmeans.Options{SIMD: solver.SIMD, Seed: solver.Seed, Restarts: 2})
		if err != nil {
			return 0, err
		}
		if cut := neighborCut(near, clusters.Labels, k); cut < clearly*least {
			best, least = factor, cut
		}
		if least == 0 {
			break
		}
	}
	return best, nil
}

// neighborCut returns the normalised cut of the graph that links each point to its neighbours. An empty cluster counts 1.
func neighborCut(near kernel.Neighbors, labels []int32, k int) float64 {
	inside, volume := make([]float64, k), make([]float64, k)
	for i, own := range labels {
		index, _ := near.At(i)
		for _, j := range index[1:] {
			volume[own]++
			volume[labels[j]]++
			if labels[j] == own {
				inside[own] += 2
			}
		}
	}
	var cut float64
	for c := range k {
		cut += 1 - inside[c]/max(volume[c], 1)
	}
	return cut
}

// Exact is the [Trial] of Ng, Jordan and Weiss's method.
func Exact(solver eigen.Solver, points kernel.Points, sigma float64, k int) (kernel.Points, error) {
	w, err := New(solver, points, nil, sigma)
	if err != nil {
		return kernel.Points{}, err
	}
	pairs, err := w.Top(k)
	if err != nil {
		return kernel.Points{}, err
	}
	return w.Embed(pairs, k)
}
