package kernel

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

// Searcher is one goroutine's scratch memory for searches.
type Searcher struct {
	SIMD SIMD

	panel           []float32
	distance, fresh []float32
	index, sequence []int32
	bytes           *byteScratch
}

// InCell finds the nearest targets of the listed points, which all lie in one
// cell of the index, and writes them to the same rows of dst.
func (s *Searcher) InCell(dst Neighbors, points Points, ids []int32, index *Index, cell int) {
	if index.shortlist != nil {
		s.Shortlisted(dst, points, ids, index.shortlist)
		return
	}
	s.scan(dst, points, ids, index.targets, index.Candidates(cell))
}

// InCells routes the points, and finds the dst.Count nearest targets of each in its cell. It reuses the memory of dst and cells.
func (s *Searcher) InCells(dst *Neighbors, cells *Partition, points Points, index *Index) {
	dst.Resize(points.Len())
	s.Route(cells, points, index)
	for cell := range index.Cells() {
		s.InCell(*dst, points, cells.Members(cell), index, cell)
	}
}

func (s *Searcher) scan(dst Neighbors, points Points, ids []int32, targets Points, candidates []int32) {
	if points.Dim != targets.Dim {
		panic("kernel: points and targets differ in dimension")
	}
	slots := dst.Count * Lanes
	s.panel = Resize(s.panel, points.Dim*Lanes)
	s.distance, s.index = Resize(s.distance, slots), Resize(s.index, slots)
	for len(s.fresh) < slots {
		s.fresh = append(s.fresh, float32(math.Inf(1)))
	}
	for lo := 0; lo < len(ids); lo += Lanes {
		lanes := ids[lo:min(lo+Lanes, len(ids))]
		s.SIMD.Pack(s.panel, points.Values, points.Dim, lanes)
		copy(s.distance, s.fresh)
		s.SIMD.Nearest(s.distance, s.index, s.panel, targets.Values, points.Dim, candidates)
		simd.Unpack(dst.Distance, s.distance, lanes)
		simd.Unpack(dst.Index, s.index, lanes)
	}
}

// Resize returns a slice of n elements with undefined contents, in buffer if it has room.
func Resize[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

// searchBlock is the number of points in one task of a parallel search.
const searchBlock = 256

// Nearest returns the exact nearest targets of every point: count of them, or
// all if there are fewer. Ties go to the lower index.
func Nearest(pool *parallel.Pool, level SIMD, points, targets Points, count int) (Neighbors, error) {
	near := NewNeighbors(points.Len(), min(count, targets.Len()))
	ids := Sequence(max(searchBlock, targets.Len()))
	searchers := make([]Searcher, pool.Threads())
	err := pool.Blocks(points.Len(), searchBlock, func(worker, lo, hi int) {
		searchers[worker].SIMD = level
		searchers[worker].scan(near.Slice(lo, hi), points.Slice(lo, hi), ids[:hi-lo], targets, ids[:targets.Len()])
	})
	return near, err
}
