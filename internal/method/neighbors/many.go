package neighbors

import (
	"math"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// mostInLanes is the longest list that the kernel keeps faster than a heap does. Its insertions take linear time.
const mostInLanes = 300

// many is [Dense] for long lists, which leave little to prune.
func many(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, count int, advance func(points int)) (kernel.Neighbors, error) {
	n := points.Len()
	near, all := kernel.NewNeighbors(n, count), kernel.Sequence(n)
	return near, pool.Blocks(n, 4*kernel.Lanes, func(_, lo, hi int) {
		var nearest best[float32]
		panels, scores := kernel.NewPanels(level, points, all[lo:hi]), make([]float32, n)
		panels.Distances(0, panels.Len(), points, all, func(first int, block []float32) {
			for lane := range min(kernel.Lanes, hi-lo-first) {
				for j := range scores {
					scores[j] = -block[j*kernel.Lanes+lane]
				}
				nearest.reset(count)
				scan(&nearest, level, scores, float32(math.Inf(-1)))
				index, distance := near.At(lo + first + lane)
				for rank, found := range nearest.finish(index) {
					distance[rank] = -found.score
				}
			}
		})
		advance(hi - lo)
	})
}
