package frame

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/kernel"
)

// fewestForBulk is the points from which a bulk can be told. Fewer need every dimension to show how far apart they are.
const fewestForBulk = 20

// noiseVariance returns the mean variance of the directions past the first count.
func (c *components) noiseVariance(count int) float64 {
	return (c.total - floats.Sum(c.Values[:count])) / float64(c.varied-count)
}

// signal returns the number of components that stand above the Marchenko-Pastur
// bulk of the rest, or 0 if there are none, or if the rest is no such bulk.
func (c *components) signal() int {
	// The edge wavers by the Tracy-Widom law. Past this many of its widths lies one bulk in a thousand.
	const margin = 3.3
	n := float64(c.points.Len())
	for count, variance := range c.Values {
		rest := float64(c.varied - count)
		if rest < max(leastNoise, noiseShare*float64(c.varied)) || 2*count >= c.points.Len() || c.points.Len() < fewestForBulk {
			break
		}
		root := math.Sqrt(n) + math.Sqrt(rest)
		edge := (root*root + margin*root*math.Cbrt(1/math.Sqrt(n)+1/math.Sqrt(rest))) / (n - 1 - float64(count))
		if top := edge * c.noiseVariance(count); variance <= top {
			return c.withHidden(count, top, edge)
		}
	}
	return 0
}

// withHidden adds to count the components that a bulk may hide, unless the signal ends far above its top.
// It returns 0 if the sample is so small, and the bulk's edge so far out, that it may hide any number.
func (c *components) withHidden(count int, top, edge float64) int {
	switch {
	case count == 0 || c.Values[count-1] >= clearSignal*top:
		return count
	case edge > sharpEdge:
		return 0
	}
	return min(count+count/4, c.Count)
}

// weak reports whether sampling has turned the last of count components well away from its true direction.
func (c *components) weak(count int) bool {
	excess := c.Values[count-1]/c.noiseVariance(count) - 1
	return float64(c.varied)/float64(c.points.Len())*(excess+1)/(excess*excess) > weakSignal
}

// restIsNoise tests the directions past the first count, since very many clusters also have equal variance in
// all of them. Rows that are nearest in one half of those directions must be no more alike in the other half.
func (c *components) restIsNoise(solver eigen.Solver, count int) (bool, error) {
	const probes, deviations = 256, 4
	if c.Count < count+leastNoise-1 {
		return false, nil
	}
	points, middle := evenly(c.points, 2048), (count+c.Count+1)/2
	first, second := c.scores(solver.SIMD, points, 0, middle), c.scores(solver.SIMD, points, middle, c.Count)
	near, err := kernel.Nearest(solver.Pool, solver.SIMD, first.Slice(0, min(probes, first.Len())), first, 2)
	if err != nil {
		return false, err
	}
	var sum, squares float64
	for i := range near.Len() {
		// A copy of the row says nothing.
		if index, distance := near.At(i); distance[1] > 0 {
			var product float64
			for j, x := range second.At(i) {
				product += float64(x) * float64(second.At(int(index[1]))[j])
			}
			sum, squares = sum+product, squares+product*product
		}
	}
	return sum < deviations*math.Sqrt(squares), nil
}

// scores returns the coordinates of points along the components [lo, hi), padded with zeros.
func (c *components) scores(level kernel.SIMD, points kernel.Points, lo, hi int) kernel.Points {
	scores := kernel.NewPoints(points.Len(), wholeLanes(hi-lo))
	level.Project(scores.Values, points.Values, points.Dim, c.basis(lo, hi, scores.Dim), scores.Dim)
	return scores
}
