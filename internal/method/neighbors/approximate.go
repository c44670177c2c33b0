package neighbors

import (
	"math"

	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

const (
	// Recall is the share of the true neighbours that [Approximate] works towards.
	Recall = 0.95
	// A point is compared with those of its nearest anchors. Trials find how many the recall needs.
	fewestProbes, mostProbes = 3, 19
	// testStep leaves two points of a tested panel to be searched exactly.
	testStep = kernel.Lanes / 2
)

// ApproximatePays reports whether [Approximate] is much faster than [Dense], which prunes well in few dimensions.
func ApproximatePays(points kernel.Points, count int) bool {
	const leastPoints, leastDim, mostCount = 20_000, 8, 64
	return points.Len() > leastPoints && points.Dim >= leastDim && 1 < count && count <= mostCount
}

// Approximate is [Dense] in a time that grows as n^1.5 at most. It also returns the share of the true
// neighbours that it found, as measured on a few points. That is about [Recall] or more, but for points
// that fill a dozen dimensions or more, where the next nearest are hardly further. A list may end in [None].
func Approximate(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, count int, seed uint64) (near kernel.Neighbors, recall float64, err error) {
	n := points.Len()
	set, err := anchor.Select(pool, points, nil, anchor.Options{SIMD: level, Seed: seed, Count: int(8 * math.Sqrt(float64(n))), Steps: 2, Neighbors: mostProbes})
	if err != nil {
		return near, 0, err
	}
	// In the order of their anchors, the candidates of a panel are a few runs of memory.
	all, m := kernel.Sequence(n), set.Anchors().Len()
	order := ByAnchor(all, func(i int32) int32 { return set.Near.Index[int(i)*set.Near.Count] }, m)
	probes := func(most int) func(int32) []int32 {
		return func(i int32) []int32 {
			anchors, _ := set.Near.At(int(order[i]))
			return anchors[:min(most, len(anchors))]
		}
	}
	points = points.Pick(order)
	filed := File(points, func(i int32) int32 { return probes(1)(i)[0] }, m)
	tested := testedPanels(n)
	reach, err := trueReach(pool, level, points, tested, count)
	for most := fewestProbes; err == nil; most += most / 2 {
		if near, err = filed.Search(pool, level, tested, probes(most), count); err != nil {
			break
		}
		if recall = recallOf(near, reach); recall >= Recall || most >= mostProbes {
			near, err = filed.Search(pool, level, all, probes(most), count)
			break
		}
	}
	if err != nil {
		return near, 0, err
	}
	return renumbered(near, order), recall, nil
}

// testedPanels lists the points of a few of the panels that a search of all n would make.
func testedPanels(n int) (ids []int32) {
	const panels = 128
	for panel := range panels {
		for lane := range kernel.Lanes {
			ids = append(ids, int32(panel*(n/kernel.Lanes)/panels*kernel.Lanes+lane))
		}
	}
	return ids
}

// trueReach returns the squared distance of the furthest true neighbour, for every testStep-th listed point.
func trueReach(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, ids []int32, count int) (reach []float32, err error) {
	var few []int32
	for at := 0; at < len(ids); at += testStep {
		few = append(few, ids[at])
	}
	exact, err := kernel.Nearest(pool, level, points.Pick(few), points, count)
	for i := range few {
		reach = append(reach, exact.Distance[(i+1)*count-1])
	}
	return reach, err
}

// recallOf returns the share of the tested points' neighbours, themselves aside, that lie within their true reach.
func recallOf(near kernel.Neighbors, reach []float32) float64 {
	right := 0
	for i, furthest := range reach {
		_, found := near.At(i * testStep)
		for _, distance := range found[1:] {
			if distance <= furthest {
				right++
			}
		}
	}
	return float64(right) / float64(len(reach)*(near.Count-1))
}

// renumbered returns the neighbours of reordered points under their original numbers.
func renumbered(near kernel.Neighbors, original []int32) kernel.Neighbors {
	restored := kernel.NewNeighbors(near.Len(), near.Count)
	for i, id := range original {
		from, distances := near.At(i)
		to, room := restored.At(int(id))
		copy(room, distances)
		for rank, j := range from {
			if to[rank] = None; j != None {
				to[rank] = original[j]
			}
		}
	}
	return restored
}
