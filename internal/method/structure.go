package method

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/kernel"
)

const (
	// probeRows of a cluster tell whether it is structured.
	probeRows = 384
	// The distances to the nearer and the further neighbour give the dimension, and the latter the density.
	nearer, further = 1, 3
)

// structureTest returns [cut.Problem.Structured] for the anchors of a set.
func (t *Training) structureTest(set *anchor.Set) func(anchors []int32) (bool, error) {
	near := set.Near
	rowsOf := sync.OnceValue(func() graph.Members {
		nearest := make([]int32, near.Len())
		for i := range nearest {
			nearest[i] = near.Index[i*near.Count]
		}
		return graph.NewMembers(nearest, set.Anchors().Len())
	})
	return func(anchors []int32) (bool, error) {
		// In up to three coordinates a shape is what it looks like.
		if t.points.Dim <= 3 {
			return false, nil
		}
		var all []int32
		for _, a := range anchors {
			all = append(all, rowsOf().Of(int(a))...)
		}
		// Rows that are listed by anchor would be spread more evenly than chance has them.
		random := rand.New(rand.NewPCG(0, 0))
		count := min(len(all), probeRows)
		for i := range count {
			j := i + random.IntN(len(all)-i)
			all[i], all[j] = all[j], all[i]
		}
		return t.isStructured(t.points.Pick(all[:count]), random)
	}
}

// isStructured reports whether points fill too many dimensions for valleys to show, and yet lie closer
// together than in a cloud: one with their covariance and tails, or one with their columns made independent.
func (t *Training) isStructured(points kernel.Points, random *rand.Rand) (bool, error) {
	if points.Len() <= 8*further {
		return false, nil
	}
	mean := make([]float32, points.Dim)
	for i := range points.Len() {
		t.SIMD.AddScaled(mean, points.At(i), 1/float32(points.Len()))
	}
	for i := range points.Len() {
		t.SIMD.AddScaled(points.At(i), mean, -1)
	}
	inner, outer, err := t.logSpacings(points)
	// Levina and Bickel's estimate, from the harmonic steps between the two ranks.
	dim := (1 + 1.0/2) / (outer - inner)
	if err != nil || !(dim >= t.ManyDimensions) {
		return false, err
	}
	for _, cloudLike := range []func(kernel.Points, *rand.Rand) kernel.Points{t.elliptical, independent} {
		_, spacing, err := t.logSpacings(cloudLike(points, random))
		if err != nil || !(min(dim, float64(points.Dim))*(spacing-outer) > t.Denser) {
			return false, err
		}
	}
	return true, nil
}

// logSpacings returns the mean logarithm of the distance to the nearer and the further neighbour. Copies say nothing, and are left out.
func (t *Training) logSpacings(points kernel.Points) (inner, outer float64, err error) {
	near, err := kernel.Nearest(t.Pool, t.SIMD, points, points, further+1)
	var count float64
	for i := 0; i < points.Len() && err == nil; i++ {
		if _, squared := near.At(i); squared[nearer] > 0 {
			inner, outer, count = inner+math.Log(float64(squared[nearer])), outer+math.Log(float64(squared[further])), count+2
		}
	}
	return inner / count, outer / count, err
}

// elliptical mixes centred points by rotations, which keep their covariance, and gives them their lengths back by rank.
func (t *Training) elliptical(points kernel.Points, random *rand.Rand) kernel.Points {
	const rounds = 8
	n, cloud := points.Len(), kernel.Points{Dim: points.Dim, Values: slices.Clone(points.Values)}
	for range rounds {
		for pair := range slices.Chunk(random.Perm(n)[n%2:], 2) {
			a, b := cloud.At(pair[0]), cloud.At(pair[1])
			for j, x := range a {
				a[j], b[j] = (x+b[j])*(math.Sqrt2/2), (x-b[j])*(math.Sqrt2/2)
			}
		}
	}
	wanted, have, order := make([]float32, n), make([]float32, n), kernel.Sequence(n)
	t.SIMD.SquaredNorms(wanted, points.Values, points.Dim)
	t.SIMD.SquaredNorms(have, cloud.Values, points.Dim)
	slices.Sort(wanted)
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(have[a], have[b]) })
	for rank, i := range order {
		point, gain := cloud.At(int(i)), kernel.Sqrt(wanted[rank]/max(have[i], 1e-30))
		for j := range point {
			point[j] *= gain
		}
	}
	return cloud
}

// independent deals out each column on its own. The points are in random order, so turning a column by any offset does.
func independent(points kernel.Points, random *rand.Rand) kernel.Points {
	n, cloud := points.Len(), kernel.NewPoints(points.Len(), points.Dim)
	offsets := random.Perm(n)
	for j := range points.Dim {
		for i, from := 0, offsets[j%n]; i < n; i, from = i+1, from+1 {
			if from == n {
				from = 0
			}
			cloud.Values[i*points.Dim+j] = points.Values[from*points.Dim+j]
		}
	}
	return cloud
}
