package kernel

import (
	"errors"
	"math"
	"slices"

	"github.com/ascfast/ascfast/parallel"
)

// Index prunes a nearest-neighbour search. A point is routed to the cell of
// its nearest centre and compared only with that cell's candidate targets.
type Index struct {
	targets, centres Points
	candidates       [][]int32
	// shortlist, if set, searches the only cell.
	shortlist *Shortlist
}

// NewIndex returns the index with the given candidates for each centre, after
// checking that each cell lists at least count targets that exist.
func NewIndex(targets, centres Points, candidates [][]int32, count int) (*Index, error) {
	if targets.Dim < 1 || targets.Dim != centres.Dim || len(candidates) == 0 || len(candidates) != centres.Len() {
		return nil, errors.New("the index's centres do not match its targets")
	}
	for _, list := range candidates {
		if len(list) < max(count, 1) || slices.Min(list) < 0 || int(slices.Max(list)) >= targets.Len() {
			return nil, errors.New("a cell of the index has too few candidates, or one that does not exist")
		}
	}
	return &Index{targets: targets, centres: centres, candidates: candidates}, nil
}

// ExactIndex returns an index of one cell, which compares a point with every target.
func ExactIndex(targets Points) *Index {
	return &Index{targets: targets, centres: NewPoints(1, targets.Dim), candidates: [][]int32{Sequence(targets.Len())}}
}

// Targets returns the points that are searched for. They may be moved in place.
func (x *Index) Targets() Points { return x.targets }

// Centres returns the centre of each cell.
func (x *Index) Centres() Points { return x.centres }

// Shortlisted reports whether the index came from [Shortlist.Index].
func (x *Index) Shortlisted() bool { return x.shortlist != nil }

// Cells returns the number of cells.
func (x *Index) Cells() int { return len(x.candidates) }

// Candidates returns the targets that a cell's points are compared with. Do not change them.
func (x *Index) Candidates(cell int) []int32 { return x.candidates[cell] }

// Search returns the count nearest candidates of every point. The partition
// must be that of these points by the index's centres.
func (x *Index) Search(pool *parallel.Pool, level SIMD, points Points, cells *Partition, count int) (Neighbors, error) {
	type task struct {
		cell int
		ids  []int32
	}
	var tasks []task
	for cell := range cells.Cells() {
		for ids := range slices.Chunk(cells.Members(cell), searchBlock) {
			tasks = append(tasks, task{cell, ids})
		}
	}
	near := NewNeighbors(points.Len(), count)
	searchers := make([]Searcher, pool.Threads())
	err := pool.For(len(tasks), func(worker, i int) {
		searchers[worker].SIMD = level
		searchers[worker].InCell(near, points, tasks[i].ids, x, tasks[i].cell)
	})
	return near, err
}

// BuildIndex chooses each cell's candidates so that points like those of the
// partition find about the share recall of their count nearest targets.
//
// A target's detour for a cell is how much further it is from that cell's
// centre than from its own. A few points of each cell are searched exactly,
// and the detours of their true neighbours set one bound for all cells. So the
// lists are short where the data has few dimensions, and long where it has many.
func BuildIndex(pool *parallel.Pool, level SIMD, targets, points Points, cells *Partition, count int, recall float64) (*Index, error) {
	count = min(count, targets.Len())
	own, err := Nearest(pool, level, targets, cells.Centres, 1)
	if err != nil {
		return nil, err
	}
	for target, squared := range own.Distance {
		own.Distance[target] = Sqrt(squared)
	}
	probes, err := probeCells(pool, level, targets, points, cells, count)
	if err != nil {
		return nil, err
	}
	needed := make([]float32, 0, len(probes)*Lanes*count)
	for cell, probe := range probes {
		for _, target := range probe.neighbors {
			if int(own.Index[target]) != cell {
				detour := Sqrt(level.SquaredDistance(targets.At(int(target)), cells.Centres.At(cell))) - own.Distance[target]
				needed = append(needed, max(detour, 0)/probe.radius)
			}
		}
	}
	var bound float32
	if missable := int((1 - recall) * float64(len(probes)*Lanes*count)); missable < len(needed) {
		bound = Select(needed, len(needed)-1-missable)
	}
	index := &Index{targets: targets, centres: cells.Centres, candidates: make([][]int32, len(probes))}
	panels, listers := NewPanels(level, targets, Sequence(targets.Len())), make([]lister, pool.Threads())
	err = pool.Blocks(len(probes), cellBlock, func(worker, lo, hi int) {
		l := &listers[worker]
		l.squared = Resize(l.squared, (hi-lo)*panels.Len())
		panels.Rows(l.squared, cells.Centres.Slice(lo, hi))
		for cell := lo; cell < hi; cell++ {
			index.candidates[cell] = l.list(l.squared[(cell-lo)*panels.Len():][:targets.Len()], own, cell, probes[cell], bound)
		}
	})
	return index, err
}

// cellBlock is the number of cells that are measured against the targets at once.
const cellBlock = 8

// lister is one goroutine's memory for choosing candidates.
type lister struct {
	squared      []float32
	within, rest []int32
}

// list returns a cell's candidates, given the targets' squared distances from
// its centre, which it overwrites, and their distances from their own.
func (l *lister) list(squared []float32, own Neighbors, cell int, probe probe, bound float32) []int32 {
	// The margin covers the rounding of a root that is squared again.
	const margin, probed = 1 + 1e-6, -1
	for _, target := range probe.neighbors {
		squared[target] = probed
	}
	l.within = Resize(l.within, len(squared))
	within, limit, n := l.within, bound*probe.radius, 0
	for target, distance := range own.Distance {
		if within[n] = int32(target); squared[target] <= (distance+limit)*(distance+limit)*margin {
			n++
		}
	}
	// The likeliest come first, so that the kernel can skip more of the rest.
	likely, rest := make([]int32, 0, n), l.rest[:0]
	for _, target := range within[:n] {
		if squared[target] == probed || int(own.Index[target]) == cell {
			likely = append(likely, target)
		} else {
			rest = append(rest, target)
		}
	}
	l.rest = rest
	return append(likely, rest...)
}

// Narrowed returns an index whose cells keep only about the most candidates that were oftenest
// among the neighbours of their points, which bounds the cost of a search. It is x if the mean cell has no more.
func (x *Index) Narrowed(pool *parallel.Pool, cells *Partition, near Neighbors, most int) (*Index, error) {
	var total int
	for _, list := range x.candidates {
		total += len(list)
	}
	if total <= most*x.Cells() {
		return x, nil
	}
	narrow := &Index{targets: x.targets, centres: x.centres, candidates: slices.Clone(x.candidates)}
	return narrow, pool.For(x.Cells(), func(_, cell int) {
		list := x.candidates[cell]
		if len(list) <= most {
			return
		}
		uses := make([]float32, x.targets.Len())
		// Among equals the earlier wins, which is the likelier.
		for at, target := range list {
			uses[target] = float32(len(list)-at) / float32(len(list)+1)
		}
		for _, i := range cells.Members(cell) {
			neighbors, _ := near.At(int(i))
			for _, target := range neighbors {
				uses[target]++
			}
		}
		least := Select(Points{1, uses}.Pick(list).Values, len(list)-most)
		narrow.candidates[cell] = slices.DeleteFunc(slices.Clone(list), func(target int32) bool { return uses[target] < least })
	})
}

// probe is the true neighbours of a few points of one cell, and the mean distance of the furthest.
type probe struct {
	neighbors []int32
	radius    float32
}

func probeCells(pool *parallel.Pool, level SIMD, targets, points Points, cells *Partition, count int) ([]probe, error) {
	probes := make([]probe, cells.Cells())
	all := Sequence(max(targets.Len(), Lanes))
	searchers, room := make([]Searcher, pool.Threads()), NewPoints(pool.Threads()*Lanes, points.Dim)
	err := pool.For(len(probes), func(worker, cell int) {
		chosen := room.Slice(worker*Lanes, (worker+1)*Lanes)
		for lane := range Lanes {
			if members := cells.Members(cell); len(members) > 0 {
				copy(chosen.At(lane), points.At(int(members[lane*len(members)/Lanes])))
			} else {
				copy(chosen.At(lane), cells.Centres.At(cell))
			}
		}
		near := NewNeighbors(Lanes, count)
		searchers[worker].SIMD = level
		searchers[worker].scan(near, chosen, all[:Lanes], targets, all[:targets.Len()])
		radius := float32(math.SmallestNonzeroFloat32)
		for lane := range Lanes {
			radius += Sqrt(near.Distance[(lane+1)*count-1]) / Lanes
		}
		probes[cell] = probe{near.Index, radius}
	})
	return probes, err
}
