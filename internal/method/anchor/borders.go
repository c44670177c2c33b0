package anchor

import (
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// Borders returns the graph of anchors that may each be a whole cluster, so that a point's second
// nearest says nothing. Two are linked by the covered points on both sides
// of their midpoint, and each to itself by its own. Weights has one for each point, or is nil.
func (c *Cover) Borders(s *Set, weights []float32) (*sparse.CSR[float64], error) {
	anchors, t := s.Anchors(), s.Near.Count
	sizes, links := s.Members(nil), make([]bool, len(s.Near.Index))
	err := c.pool.Blocks(c.points.Len(), 1024, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			index, squared := s.Near.At(i)
			// In many dimensions a point draws a mean of a few towards it, away from any border.
			own := leftOut(squared[0], float32(max(sizes[index[0]], 2)))
			for j := 1; j < t && c.covered[i]; j++ {
				links[i*t+j] = squared[j]-own < c.Border*c.level.SquaredDistance(anchors.At(int(index[0])), anchors.At(int(index[j])))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	crossings := map[[2]int32]float64{}
	var pairs [][2]int32
	for at, linked := range links {
		if linked {
			pair, weight := [2]int32{s.Near.Index[at/t*t], s.Near.Index[at]}, 1.0
			if weights != nil {
				weight = float64(weights[at/t])
			}
			if crossings[pair] == 0 {
				pairs = append(pairs, pair)
			}
			crossings[pair] += weight
		}
	}
	from, values := kernel.Sequence(anchors.Len()), s.Members(weights)
	to := slices.Clone(from)
	for _, pair := range pairs {
		// The fringe of a large cloud would otherwise fill the valley round a small one.
		if weight := 2 * min(crossings[pair], crossings[[2]int32{pair[1], pair[0]}]); weight > 0 {
			from, to, values = append(from, pair[0]), append(to, pair[1]), append(values, weight)
		}
	}
	return sparse.FromTriplets(anchors.Len(), anchors.Len(), from, to, values)
}
