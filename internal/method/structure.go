package method

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/kernel"
)

const (
	// probeRows of a cluster tell whether it is structured.
	probeRows = 384
	// Where its parts have under probesPerPart of those each, they would pass for a cloud, so closeRows are looked at too.
	probesPerPart, closeRows = 6, 4096
)

// spacings is the mean logarithm of the distance to the neighbour of each of the ranks.
// The first two give the dimension, and the last two the density at a fine and a coarse scale.
type spacings [len(ranks)]float64

var ranks = [...]int{1, 3, 8}

// dimension is Levina and Bickel's estimate, from the harmonic steps between the first two ranks.
func (s spacings) dimension() float64 { return (1 + 1.0/2) / (s[1] - s[0]) }

// structureTest compares the rows of some anchors with clouds.
type structureTest struct {
	*Training
	rowsOf func() graph.Members
}

func (t *Training) newStructureTest(set *anchor.Set) structureTest {
	near := set.Near
	return structureTest{t, sync.OnceValue(func() graph.Members {
		nearest := make([]int32, near.Len())
		for i := range nearest {
			nearest[i] = near.Index[i*near.Count]
		}
		return graph.NewMembers(nearest, set.Anchors().Len())
	})}
}

// structured is [cut.Problem.Structured].
func (t structureTest) structured(anchors []int32, parts int) (bool, error) {
	// In up to three columns a shape is what it looks like.
	if _, columns := t.Dims(); columns <= 3 {
		return false, nil
	}
	rows := t.rowsIn(anchors)
	dimension, denser, err := t.denserThanClouds(rows, probeRows, t.ManyDimensions)
	// So close up, the noise on a surface would pass for dimensions.
	if !denser && err == nil && dimension >= t.ManyDimensions && min(len(rows), probesPerPart*parts) > probeRows {
		_, denser, err = t.denserThanClouds(rows, closeRows, 0)
	}
	return denser, err
}

// shaped is [cut.Problem.Shaped].
func (t structureTest) shaped(anchors []int32) (bool, error) {
	_, denser, err := t.denserThanClouds(t.rowsIn(anchors), probeRows, 0)
	return denser, err
}

func (t structureTest) rowsIn(anchors []int32) (rows []int32) {
	for _, a := range anchors {
		rows = append(rows, t.rowsOf().Of(int(a))...)
	}
	return rows
}

// probes returns a random choice of the listed rows, which it reorders, centred.
func (t structureTest) probes(all []int32, most int, random *rand.Rand) kernel.Points {
	count := min(len(all), most)
	for i := range count {
		j := i + random.IntN(len(all)-i)
		all[i], all[j] = all[j], all[i]
	}
	points := t.points.Pick(all[:count])
	mean := make([]float32, points.Dim)
	for i := range count {
		t.SIMD.AddScaled(mean, points.At(i), 1/float32(count))
	}
	for i := range count {
		t.SIMD.AddScaled(points.At(i), mean, -1)
	}
	return points
}

// denserThanClouds returns the dimensions that so many of the listed rows fill. If those reach the least, it reports whether
// the rows lie closer together than in a cloud: one with their covariance and tails, or one with their columns made independent.
func (t structureTest) denserThanClouds(rows []int32, probes int, leastDimension float64) (dimension float64, denser bool, err error) {
	random := rand.New(rand.NewPCG(0, 0))
	points := t.probes(rows, probes, random)
	if points.Len() <= 3*ranks[len(ranks)-1] {
		return 0, false, nil
	}
	own, err := t.spacingsOf(points)
	if dimension = own.dimension(); err != nil || !(dimension >= leastDimension) {
		return dimension, false, err
	}
	// Past probeRows the bound is not chance, but how far a true cloud may be from both models.
	bound := t.Denser / math.Sqrt(float64(min(points.Len(), probeRows))) / min(dimension, float64(points.Dim))
	for _, cloudLike := range []func(kernel.Points, *rand.Rand) kernel.Points{t.elliptical, independent} {
		cloud, err := t.spacingsOf(cloudLike(points, random))
		if err != nil || !(max(cloud[1]-own[1], cloud[2]-own[2]) > bound) {
			return dimension, false, err
		}
	}
	return dimension, true, nil
}

// spacingsOf leaves out copies, which say nothing.
func (t *Training) spacingsOf(points kernel.Points) (mean spacings, err error) {
	near, err := kernel.Nearest(t.Pool, t.SIMD, points, points, ranks[len(ranks)-1]+1)
	var count float64
	for i := 0; i < points.Len() && err == nil; i++ {
		if _, squared := near.At(i); squared[1] > 0 {
			for at, rank := range ranks {
				mean[at] += math.Log(float64(squared[rank])) / 2
			}
			count++
		}
	}
	floats.Scale(1/count, mean[:])
	return mean, err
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
