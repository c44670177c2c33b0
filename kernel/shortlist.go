package kernel

import (
	"math"
	"math/bits"
	"slices"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

// Shortlist searches wide targets in 8-bit arithmetic, which is up to four
// times as fast as float32, and measures each point's best few again exactly.
//
// The distances that it returns are exact, and it finds at least 99.9% of the
// true neighbours: a point whose shortlist is too close to call is compared
// with every target in float32. A point's result depends only on that point,
// the targets and the [SIMD] level.
type Shortlist struct {
	targets Points
	all     []int32
	// centre has zeros after the targets' columns, up to a width that the kernels take.
	centre []float32
	// rounded is nil where the exact search is as fast.
	rounded *simd.ByteTargets
}

// ShortlistPays reports whether a [Shortlist] of the targets is faster than [Nearest].
func ShortlistPays(level SIMD, targets Points) bool {
	// The two are level near these numbers of columns, and of values in all the targets (BenchmarkShortlist).
	const leastDim, leastValues = 48, 1 << 14
	return level.VectorBits() > 0 && targets.Dim >= leastDim && targets.Dim <= simd.MaxByteDim && len(targets.Values) >= leastValues
}

// NewShortlist rounds the targets, which must not change afterwards. Any shape
// works: few or narrow targets are searched exactly.
func NewShortlist(pool *parallel.Pool, targets Points) (*Shortlist, error) {
	l := &Shortlist{targets: targets, all: Sequence(targets.Len())}
	if !ShortlistPays(BestSIMD(), targets) {
		return l, nil
	}
	l.centre = roughMedian(targets)
	l.rounded = simd.NewByteTargets(targets.Len(), len(l.centre))
	return l, pool.Blocks(targets.Len(), searchBlock, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			l.rounded.Set(i, targets.At(i), l.centre)
		}
	})
}

// roughMedian returns a point among the bulk of the targets, whatever their outliers.
func roughMedian(targets Points) []float32 {
	var few [31]float32
	centre := make([]float32, simd.ByteDim(targets.Dim))
	for j := range targets.Dim {
		for i := range few {
			few[i] = targets.At(i * targets.Len() / len(few))[j]
		}
		centre[j] = Select(few[:], len(few)/2)
	}
	return centre
}

// Targets returns the points that are searched for. Do not change them.
func (l *Shortlist) Targets() Points { return l.targets }

// Nearest returns the nearest targets of every point: count of them, or all if there are fewer.
func (l *Shortlist) Nearest(pool *parallel.Pool, level SIMD, points Points, count int) (Neighbors, error) {
	near := NewNeighbors(points.Len(), min(count, l.targets.Len()))
	return near, l.Search(pool, level, near, points, Sequence(points.Len()))
}

// Search is [Searcher.Shortlisted] on a pool.
func (l *Shortlist) Search(pool *parallel.Pool, level SIMD, dst Neighbors, points Points, ids []int32) error {
	// Doubtful points share the lanes of an exact search, so large tasks waste fewer.
	size := min(max(len(ids)/pool.Threads()/8/searchBlock, 1), 8) * searchBlock
	searchers := make([]Searcher, pool.Threads())
	return pool.Blocks(len(ids), size, func(worker, lo, hi int) {
		searchers[worker].SIMD = level
		searchers[worker].Shortlisted(dst, points, ids[lo:hi], l)
	})
}

// Index returns an index of one cell, which is searched by the shortlist.
func (l *Shortlist) Index() *Index {
	index := ExactIndex(l.targets)
	index.shortlist = l
	return index
}

// NearestWide is [Nearest] by a [Shortlist] that serves this search alone.
func NearestWide(pool *parallel.Pool, level SIMD, points, targets Points, count int) (Neighbors, error) {
	// Rounding a target costs about as much as comparing it with this many points.
	const leastPoints = 128
	if points.Len() < leastPoints {
		return Nearest(pool, level, points, targets, count)
	}
	l, err := NewShortlist(pool, targets)
	if err != nil {
		return Neighbors{}, err
	}
	return l.Nearest(pool, level, points, count)
}

// byteScratch is a searcher's memory for shortlists.
type byteScratch struct {
	panels [searchBlock / simd.ByteLanes]simd.BytePanel
	// Each panel has a list of slots × ByteLanes.
	roughDistance []float32
	roughIndex    []int32
	doubtful      []int32
}

// Shortlisted finds the nearest targets of the listed points, and writes them
// to the same rows of dst, whose Count is at most the number of targets. It is
// fastest with a thousand points or more, and allocates nothing once warm.
func (s *Searcher) Shortlisted(dst Neighbors, points Points, ids []int32, l *Shortlist) {
	// Among more targets the nearest lie closer together, and need more spare slots.
	slots := dst.Count + dst.Count/2 + bits.Len(uint(len(l.all)))/2
	if l.rounded == nil || s.SIMD.VectorBits() == 0 || 8*slots > l.targets.Len() || points.Dim != l.targets.Dim {
		s.scan(dst, points, ids, l.targets, l.all)
		return
	}
	if s.bytes == nil {
		s.bytes = new(byteScratch)
	}
	s.bytes.doubtful = s.bytes.doubtful[:0]
	for block := range slices.Chunk(ids, searchBlock) {
		s.round(points, block, l.centre)
		s.rank(len(block), slots, l)
		for at, id := range block {
			if index, distance := dst.At(int(id)); !s.settle(index, distance, points.At(int(id)), at, slots, l) {
				s.bytes.doubtful = append(s.bytes.doubtful, id)
			}
		}
	}
	s.scan(dst, points, s.bytes.doubtful, l.targets, l.all)
}

// round fills the byte panels with the listed points.
func (s *Searcher) round(points Points, ids []int32, centre []float32) {
	s.panel = Resize(s.panel, len(centre)*Lanes)
	clear(s.panel[points.Dim*Lanes:])
	// A spare half of the last panel repeats the other.
	for lo := 0; lo < len(ids) || lo%simd.ByteLanes != 0; lo += Lanes {
		if lo < len(ids) {
			s.SIMD.Pack(s.panel, points.Values, points.Dim, ids[lo:min(lo+Lanes, len(ids))])
		}
		s.SIMD.Quantize(&s.bytes.panels[lo/simd.ByteLanes], lo%simd.ByteLanes, s.panel, centre)
	}
}

// rank lists the nearest rounded targets of the n rounded points.
func (s *Searcher) rank(n, slots int, l *Shortlist) {
	// A run of targets stays in the level 2 cache while every panel passes it.
	const runBytes = 192 << 10
	b, panels, size := s.bytes, parallel.BlockCount(n, simd.ByteLanes), slots*simd.ByteLanes
	b.roughDistance, b.roughIndex = Resize(b.roughDistance, panels*size), Resize(b.roughIndex, panels*size)
	for at := range b.roughDistance {
		b.roughDistance[at] = float32(math.Inf(1))
	}
	run := max(runBytes/len(l.centre)/64, 1) * 64
	for lo := 0; lo < len(l.all); lo += run {
		for p := range panels {
			s.SIMD.Shortlist(b.roughDistance[p*size:][:size], b.roughIndex[p*size:][:size], &b.panels[p], l.rounded, lo, min(lo+run, len(l.all)))
		}
	}
}

// settle measures the shortlist of the block's point at, best first, until the
// rest are too far for rounding to explain. It reports false if the list ends before that.
func (s *Searcher) settle(index []int32, distance, point []float32, at, slots int, l *Shortlist) bool {
	b, panel, lane := s.bytes, at/simd.ByteLanes, at%simd.ByteLanes
	step, last := b.panels[panel].Step[lane], len(index)-1
	var coarsest float32
	for slot := range slots {
		place := (panel*slots+slot)*simd.ByteLanes + lane
		rough, target := b.roughDistance[place], b.roughIndex[place]
		if rough > math.MaxFloat32 {
			return false
		}
		coarsest = max(coarsest, l.rounded.Step(target))
		if slot > last && rough > roughBound(distance[last], step, coarsest, len(point)) {
			return true
		}
		d, to := s.SIMD.SquaredDistance(point, l.targets.At(int(target))), min(slot, last+1)
		for ; to > 0 && (d < distance[to-1] || d == distance[to-1] && target < index[to-1]); to-- {
			if to <= last {
				distance[to], index[to] = distance[to-1], index[to-1]
			}
		}
		if to <= last {
			distance[to], index[to] = d, target
		}
	}
	return false
}

// roughBound returns what a squared distance seldom exceeds once its ends are rounded to the given steps.
//
// Rounding adds to each column of the difference an error of variance v. So the
// square gains dim·v, with a variance of 4v·squared + 2·dim·v².
func roughBound(squared, step, otherStep float32, dim int) float32 {
	const deviations = 3.5
	v := (step*step + otherStep*otherStep) / 12
	gain := float32(dim) * v
	return squared + gain + deviations*Sqrt(v)*Sqrt(4*squared+2*gain)
}
