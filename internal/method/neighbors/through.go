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

// Of returns the points of an anchor, without a copy.
func (f *Filed) Of(anchor int) []int32 { return f.members.Of(anchor) }

// Search returns about the count nearest points of each listed point, itself among them, and then [None].
//
// It looks among the points of the anchors that probes gives for a point, nearest first. Consecutive
// points of the list share their candidates, so it is fastest where they lie together.
func (f *Filed) Search(pool *parallel.Pool, level kernel.SIMD, ids []int32, probes func(point int32) []int32, count int) (kernel.Neighbors, error) {
	found, lanes := kernel.NewNeighbors(len(ids), count), kernel.Sequence(kernel.Lanes)
	searches := make([]*filedSearch, pool.Threads())
	return found, pool.Blocks(len(ids), kernel.Lanes, func(worker, lo, hi int) {
		if searches[worker] == nil {
			searches[worker] = &filedSearch{
				seenBy: make([]int32, f.anchors), panel: make([]float32, f.points.Dim*kernel.Lanes), lists: kernel.NewNeighbors(kernel.Lanes, count),
			}
		}
		s := searches[worker]
		s.gather(f, ids[lo:hi], probes)
		for slot := range s.lists.Index {
			s.lists.Distance[slot], s.lists.Index[slot] = float32(math.Inf(1)), None
		}
		level.Pack(s.panel, f.points.Values, f.points.Dim, ids[lo:hi])
		level.Nearest(s.lists.Distance, s.lists.Index, s.panel, f.points.Values, f.points.Dim, s.candidates)
		simd.Unpack(found.Distance[lo*count:], s.lists.Distance, lanes[:hi-lo])
		simd.Unpack(found.Index[lo*count:], s.lists.Index, lanes[:hi-lo])
	})
}

// filedSearch is one goroutine's memory for the search of a panel of points.
type filedSearch struct {
	// seenBy is, for each anchor, the number of the last panel that took its points.
	seenBy     []int32
	panels     int32
	candidates []int32
	panel      []float32
	lists      kernel.Neighbors
}

// gather lists the candidates of some points. The likeliest come first, so that the kernel can skip more of the rest.
func (s *filedSearch) gather(f *Filed, ids []int32, probes func(point int32) []int32) {
	var anchors [kernel.Lanes][]int32
	for lane, id := range ids {
		anchors[lane] = probes(id)
	}
	s.candidates, s.panels = s.candidates[:0], s.panels+1
	for rank := range anchors[0] {
		for _, list := range anchors[:len(ids)] {
			if anchor := list[rank]; s.seenBy[anchor] != s.panels {
				s.seenBy[anchor], s.candidates = s.panels, append(s.candidates, f.Of(int(anchor))...)
			}
		}
	}
}
