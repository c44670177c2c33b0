package atlas

import (
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// nearest is the number of landmarks that place a dense row.
const nearest = 8

// blockRows returns enough rows to fill the kernel's lanes in most cells of the index, as far as their width allows.
func (a *Atlas) blockRows() int {
	if a.mapper != nil {
		return a.mapper.BlockRows()
	}
	return min(max(1<<19/a.frame.Dim(), 256), 8192)
}

// Stream hands the places of all rows to emit, a block at a time and in order. A block's memory is reused once emit returns.
func (a *Atlas) Stream(env work.Env, data rows.Source, emit func(places kernel.Points) error) error {
	if a.landmarks != nil && a.index.Load() == nil {
		index, err := indexOf(env, a.landmarks)
		if err != nil {
			return err
		}
		a.index.Store(index)
	}
	n, _ := data.Dims()
	workers, blockRows := make([]*worker, env.Pool.Threads()), a.blockRows()
	return env.Pool.Ordered(parallel.BlockCount(n, blockRows), func(id, task int) error {
		if workers[id] == nil {
			workers[id] = a.newWorker(env.SIMD)
		}
		return workers[id].place(data, task*blockRows, min(blockRows, n-task*blockRows))
	}, func(id, _ int) error {
		env.Advance(workers[id].out.Len())
		return emit(workers[id].out)
	})
}

// indexOf returns a search of the landmarks by cells or, where those prune too little to beat it, the shortlist's.
func indexOf(env work.Env, landmarks *kernel.Shortlist) (*kernel.Index, error) {
	const perCell, recall, leastPruning = 64, 0.99, 4
	points := landmarks.Targets()
	if points.Len() < perCell*kernel.Lanes {
		return landmarks.Index(), nil
	}
	centres := kernel.Sequence(points.Len() / perCell)
	for i := range centres {
		centres[i] *= perCell
	}
	cells, err := kernel.NewPartition(env.Pool, env.SIMD, points, points.Pick(centres))
	if err != nil {
		return nil, err
	}
	// A landmark is its own nearest, so it takes one more to stand for a row.
	index, err := kernel.BuildIndex(env.Pool, env.SIMD, points, points, cells, nearest+1, recall)
	if err != nil {
		return nil, err
	}
	var compared int
	for cell := range index.Cells() {
		compared += len(cells.Members(cell)) * len(index.Candidates(cell))
	}
	if leastPruning*compared > points.Len()*points.Len() {
		return landmarks.Index(), nil
	}
	return index, nil
}

type worker struct {
	*Atlas
	out     kernel.Points
	weights []float32

	mapping  assign.Worker
	scratch  frame.Scratch
	searcher kernel.Searcher
	points   kernel.Points
	near     kernel.Neighbors
	cells    kernel.Partition
}

func (a *Atlas) newWorker(level kernel.SIMD) *worker {
	w := &worker{Atlas: a, scratch: frame.Scratch{SIMD: level}, searcher: kernel.Searcher{SIMD: level}}
	if a.mapper != nil {
		w.mapping = a.mapper.NewWorker(level, a.table)
	} else if a.landmarks != nil {
		w.near.Count = min(nearest, a.places.Len())
	}
	return w
}

func (w *worker) place(data rows.Source, first, count int) error {
	w.out = kernel.Points{Dim: 2, Values: kernel.Resize(w.out.Values, 2*count)}
	clear(w.out.Values)
	if w.mapping != nil {
		return w.placeByRank(data, first, count)
	}
	dim := w.frame.Dim()
	w.points = kernel.Points{Dim: dim, Values: kernel.Resize(w.points.Values, count*dim)}
	if err := w.frame.Apply(w.points, data, first, &w.scratch); err != nil {
		return err
	}
	if w.landmarks == nil {
		for i := range count {
			copy(w.out.At(i), w.points.At(i))
		}
		return nil
	}
	w.searcher.InCells(&w.near, &w.cells, w.points, w.index.Load())
	for i := range count {
		landmarks, squared := w.near.At(i)
		w.weighByDistance(squared)
		w.among(w.out.At(i), landmarks)
	}
	return nil
}

// placeByRank serves sparse rows, whose distances hardly differ.
func (w *worker) placeByRank(data rows.Source, first, count int) error {
	p, _, err := w.mapping.Map(data, first, count)
	for i := 0; i < count && err == nil; i++ {
		anchors, _ := p.Row(i)
		for len(w.weights) < len(anchors) {
			w.weights = append(w.weights, 1/float32(len(w.weights)+1))
		}
		w.among(w.out.At(i), anchors)
	}
	return err
}

// weighByDistance gives Shepard's weights, which put a landmark on its own place and fade to nearly nothing at the last.
func (w *worker) weighByDistance(squared []float32) {
	const tiny = 1e-6
	w.weights = w.weights[:0]
	last := squared[len(squared)-1]
	for _, d := range squared {
		ratio := float32(1)
		if d < last {
			ratio = d / last
		}
		w.weights = append(w.weights, 1/(ratio+tiny)-0.98)
	}
}

// among sets dst to the weighted mean of the landmarks that lie around the best supported one.
// The mean of them all would strew rows across the gaps between clusters.
func (w *worker) among(dst []float32, landmarks []int32) {
	var most float32
	for _, candidate := range landmarks[:min(len(landmarks), nearest)] {
		var x, y, support float32
		centre := w.places.At(int(candidate))
		for at, landmark := range landmarks {
			p := w.places.Values[2*landmark:][:2]
			dx, dy := p[0]-centre[0], p[1]-centre[1]
			apart := 1 + dx*dx + dy*dy
			weight := w.weights[at] / (apart * apart)
			x, y, support = x+weight*dx, y+weight*dy, support+weight
		}
		if support > most {
			most, dst[0], dst[1] = support, centre[0]+x/support, centre[1]+y/support
		}
	}
}
