package assign

import (
	"context"
	"math"

	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/lae"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// DenseKind names [Dense] in a model file.
const DenseKind = "dense"

// Dense maps a dense row to its nearest anchors.
type Dense struct {
	Frame     *frame.Frame
	Index     *kernel.Index
	Neighbors int
	// Sigma, in the frame's units, weighs the anchors by a Gaussian. Zero means local anchor embedding.
	Sigma float64
}

// Kind returns [DenseKind].
func (d *Dense) Kind() string { return DenseKind }

// Columns returns the width of a row.
func (d *Dense) Columns() int { return d.Frame.Columns() }

// Anchors returns the number of anchors.
func (d *Dense) Anchors() int { return d.Index.Targets().Len() }

// BlockRows is enough rows to fill the kernel's lanes in most cells of the index.
func (d *Dense) BlockRows() int {
	return min(max(1<<18/max(d.Frame.Dim(), d.Neighbors), 16*kernel.Lanes), 8192)
}

// NewWorker returns a worker that is also a [Labeler].
func (d *Dense) NewWorker(level kernel.SIMD, table *Table) Worker { return d.newWorker(level, table) }

type denseWorker struct {
	*Dense
	level  kernel.SIMD
	table  *Table
	solver *lae.Solver
	// joint, if set, decides between anchors that disagree, and table has its codes.
	joint *joint
	// agreed has, for each cell of the index, the cluster of all its candidates, or Disputed.
	agreed []int32
	grid   *kernel.Grid
	// open lists the rows of a block that the grid left to a search, and found has their labels.
	open, found []int32

	scratch        frame.Scratch
	searcher       kernel.Searcher
	cells          kernel.Partition
	points         kernel.Points
	near           kernel.Neighbors
	p              sparse.CSR[float32]
	weights        []float32
	tally          Tally
	anchorDistance []float32
}

func (d *Dense) newWorker(level kernel.SIMD, table *Table) *denseWorker {
	w := &denseWorker{
		Dense: d, level: level, table: table, solver: lae.NewSolver(level, d.Index.Targets(), d.Neighbors),
		scratch: frame.Scratch{SIMD: level}, searcher: kernel.Searcher{SIMD: level}, near: kernel.Neighbors{Count: d.Neighbors},
		weights: make([]float32, d.Neighbors), agreed: make([]int32, d.Index.Cells()),
	}
	for cell := range w.agreed {
		w.agreed[cell] = table.Agreed(d.Index.Candidates(cell))
	}
	return w
}

func (w *denseWorker) read(data rows.Source, first, count int) error {
	dim := w.Frame.Dim()
	w.points = kernel.Points{Dim: dim, Values: kernel.Resize(w.points.Values, count*dim)}
	return w.Frame.Apply(w.points, data, first, &w.scratch)
}

// rowsForGrid is the size of data from which a grid repays its building.
const rowsForGrid = 100_000

func (w *denseWorker) Label(labels []int32, data rows.Source, first int) (err error) {
	if err := w.read(data, first, len(labels)); err != nil {
		return err
	}
	if n, _ := data.Dims(); n < rowsForGrid || w.points.Dim > kernel.MaxGridDim {
		w.search(labels)
		return nil
	}
	if w.grid == nil {
		if w.grid, err = kernel.NewGrid(parallel.New(context.Background(), 1), w.level, w.Index, w.agreed); err != nil {
			return err
		}
	}
	w.grid.Lookup(labels, w.points)
	open, left := w.open[:0], w.points.Values[:0]
	for i, label := range labels {
		if label == Disputed {
			open = append(open, int32(i))
			left = append(left, w.points.At(i)...)
		}
	}
	w.open, w.points.Values, w.found = open, left, kernel.Resize(w.found, len(open))
	w.search(w.found)
	for at, i := range open {
		labels[i] = w.found[at]
	}
	return nil
}

// search labels the points, and looks at anchors only in the cells where they disagree.
func (w *denseWorker) search(labels []int32) {
	w.near.Resize(w.points.Len())
	w.searcher.Route(&w.cells, w.points, w.Index)
	for cell, agreed := range w.agreed {
		members := w.cells.Members(cell)
		if agreed != Disputed {
			for _, i := range members {
				labels[i] = agreed
			}
			continue
		}
		w.searcher.InCell(w.near, w.points, members, w.Index, cell)
		for _, i := range members {
			labels[i] = w.label(w.points, w.near, int(i))
		}
	}
}

func (w *denseWorker) label(points kernel.Points, near kernel.Neighbors, i int) int32 {
	anchors, distance := near.At(i)
	anchors, distance = anchors[:w.Neighbors], distance[:w.Neighbors]
	if label := w.table.Agreed(anchors); label != Disputed {
		return label
	}
	if label := w.table.byBorder(w.level, points.At(i), anchors); label != Disputed {
		return label
	}
	w.weigh(w.weights, points.At(i), anchors, distance)
	if w.joint != nil {
		return w.joint.code(points.At(i), anchors, w.weights)
	}
	return w.table.Label(&w.tally, anchors, w.weights)
}

func (w *denseWorker) Map(data rows.Source, first, count int) (*sparse.CSR[float32], []float32, error) {
	if err := w.read(data, first, count); err != nil {
		return nil, nil, err
	}
	w.searcher.InCells(&w.near, &w.cells, w.points, w.Index)
	s := w.Neighbors
	w.p = sparse.FixedWidth(w.Anchors(), s, w.near.Index, kernel.Resize(w.p.Values, count*s), w.p.Offsets)
	w.anchorDistance = kernel.Resize(w.anchorDistance, count)
	for i := range count {
		anchors, distance := w.near.At(i)
		w.weigh(w.p.Values[i*s:][:s], w.points.At(i), anchors, distance)
		var sum float64
		for _, squared := range distance {
			sum += float64(squared)
		}
		w.anchorDistance[i] = float32(w.Frame.Unit * math.Sqrt(sum/float64(s)))
	}
	return &w.p, w.anchorDistance, nil
}

func (w *denseWorker) weigh(dst, point []float32, anchors []int32, distance []float32) {
	if w.Sigma == 0 {
		w.solver.Weights(dst, point, anchors, distance)
	} else {
		kernel.GaussianWeights(w.level, dst, distance, w.Sigma)
	}
}

// LabelPoints labels points whose nearest anchors the index has already given.
func (d *Dense) LabelPoints(pool *parallel.Pool, level kernel.SIMD, table *Table, points kernel.Points, near kernel.Neighbors) ([]int32, error) {
	labels := make([]int32, points.Len())
	workers := make([]*denseWorker, pool.Threads())
	err := pool.Blocks(len(labels), 1024, func(worker, lo, hi int) {
		if workers[worker] == nil {
			workers[worker] = d.newWorker(level, table)
		}
		for i := lo; i < hi; i++ {
			labels[i] = workers[worker].label(points, near, i)
		}
	})
	return labels, err
}

// Encode adds the mapper to a model file.
func (d *Dense) Encode(file *modelfile.File) {
	d.Frame.Encode(file)
	candidates := make([][]int32, d.Index.Cells())
	for cell := range candidates {
		candidates[cell] = d.Index.Candidates(cell)
	}
	modelfile.Put(file, "anchors", d.Index.Targets().Values)
	modelfile.Put(file, "cells", d.Index.Centres().Values)
	modelfile.PutLists(file, "candidates", candidates)
	modelfile.Put(file, "neighbors", []int32{int32(d.Neighbors)})
	modelfile.Put(file, "sigma", []float64{d.Sigma})
	if d.Index.Shortlisted() {
		modelfile.Put(file, "shortlisted", []int32{1})
	}
}

// DecodeDense returns the mapper of a model file.
func DecodeDense(file *modelfile.File) (Mapper, error) {
	f, err := frame.Decode(file)
	if err != nil {
		return nil, err
	}
	points := func(name string) kernel.Points {
		values := modelfile.Get[float32](file, name)
		file.Require(len(values)%f.Dim() == 0, name)
		return kernel.Points{Dim: f.Dim(), Values: values}
	}
	d := &Dense{Frame: f, Neighbors: int(modelfile.GetOne[int32](file, "neighbors")), Sigma: modelfile.GetOne[float64](file, "sigma")}
	d.Index, err = kernel.NewIndex(points("anchors"), points("cells"), modelfile.GetLists[int32](file, "candidates"), d.Neighbors)
	file.Require(err == nil && d.Neighbors > 0, "candidates")
	if file.Has("shortlisted") && file.Err() == nil {
		list, err := kernel.NewShortlist(parallel.New(context.Background(), 1), d.Index.Targets())
		if err != nil {
			return nil, err
		}
		d.Index = list.Index()
	}
	return d, file.Err()
}
