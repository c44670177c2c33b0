package neighbors

import (
	"math"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// Filed is points, each filed under its nearest anchor, for an approximate search among them.
type Filed struct {
	points  kernel.Points
	anchors int
	members graph.Members
}

// File returns the points under their anchors, given the nearest of each.
func File(points kernel.Points, anchorOf func(point int32) int32, anchors int) *Filed {
	nearest := make([]int32, points.Len())
	for i := range nearest {
		nearest[i] = anchorOf(int32(i))
	}
	return &Filed{points, anchors, graph.NewMembers(nearest, anchors)}
}

// Of returns the points of an anchor, ascending and without a copy.
func (f *Filed) Of(anchor int) []int32 { return f.members.Of(anchor) }

// ByAnchor returns the listed points in the order of their nearest anchors.
func ByAnchor(ids []int32, anchorOf func(point int32) int32, anchors int) []int32 {
	nearest, sorted := make([]int32, len(ids)), make([]int32, 0, len(ids))
	for i, id := range ids {
		nearest[i] = anchorOf(id)
	}
	members := graph.NewMembers(nearest, anchors)
	for anchor := range anchors {
		for _, i := range members.Of(anchor) {
			sorted = append(sorted, ids[i])
		}
	}
	return sorted
}

// Search returns about the count nearest points of each listed point, itself among them, and then [None].
//
// It looks among the points of the anchors that probes gives for a point, nearest first. Consecutive
// points of the list share their candidates, so it is fastest where they lie together.
func (f *Filed) Search(pool *parallel.Pool, level kernel.SIMD, ids []int32, probes func(point int32) []int32, count int) (kernel.Neighbors, error) {
	return searchPanels(pool, level, f.points, ids, count, f.anchors, func(s *panelSearch, ids []int32) {
		var anchors [kernel.Lanes][]int32
		for lane, id := range ids {
			anchors[lane] = probes(id)
		}
		for rank := range anchors[0] {
			for _, list := range anchors[:len(ids)] {
				if s.isNew(list[rank]) {
					s.candidates = append(s.candidates, f.Of(int(list[rank]))...)
				}
			}
		}
	})
}

// panelSearch is one goroutine's memory for the search of a panel of points.
type panelSearch struct {
	candidates []int32
	// seenBy is, for each source of candidates, the number of the last panel that took them.
	seenBy []int32
	panels int32
	panel  []float32
	lists  kernel.Neighbors
}

func (s *panelSearch) isNew(source int32) bool {
	isNew := s.seenBy[source] != s.panels
	s.seenBy[source] = s.panels
	return isNew
}

// searchPanels compares each panel of the listed points with the candidates that gather lists for it, from
// any of so many sources. The likeliest should come first, so that the kernel can skip more of the rest.
func searchPanels(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, ids []int32, count, sources int, gather func(*panelSearch, []int32)) (kernel.Neighbors, error) {
	found, lanes := kernel.NewNeighbors(len(ids), count), kernel.Sequence(kernel.Lanes)
	searches := make([]*panelSearch, pool.Threads())
	return found, pool.Blocks(len(ids), 8*kernel.Lanes, func(worker, first, end int) {
		if searches[worker] == nil {
			searches[worker] = &panelSearch{
				seenBy: make([]int32, sources), panel: make([]float32, points.Dim*kernel.Lanes), lists: kernel.NewNeighbors(kernel.Lanes, count),
			}
		}
		for s, lo := searches[worker], first; lo < end; lo += kernel.Lanes {
			panel := ids[lo:min(lo+kernel.Lanes, end)]
			s.candidates, s.panels = s.candidates[:0], s.panels+1
			gather(s, panel)
			for slot := range s.lists.Index {
				s.lists.Distance[slot], s.lists.Index[slot] = float32(math.Inf(1)), None
			}
			level.Pack(s.panel, points.Values, points.Dim, panel)
			level.Nearest(s.lists.Distance, s.lists.Index, s.panel, points.Values, points.Dim, s.candidates)
			simd.Unpack(found.Distance[lo*count:], s.lists.Distance, lanes[:len(panel)])
			simd.Unpack(found.Index[lo*count:], s.lists.Index, lanes[:len(panel)])
		}
	})
}
