package ascfast

import (
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// labelSlice is a LabelStore in memory.
type labelSlice []int32

func (s labelSlice) Put(first int, labels []int32) error {
	copy(s[first:], labels)
	return nil
}

// labelAll makes a result's model final and labels every row with it, in the store or else in the result.
func (r *run) labelAll(result *Result, t *training, data rows.Source, store LabelStore) (err error) {
	if err := r.settle(result, t); err != nil || t.Whole() {
		return err
	}
	if result.Labels = nil; store == nil {
		result.Labels = make([]int32, result.Rows)
		store = labelSlice(result.Labels)
	}
	r.begin(StageLAE, result.Rows)
	result.Sizes, err = r.pass(result.Model, data, store)
	return err
}

// settle labels the sample, and drops from the model any cluster that gets no
// row, so that the labels are consecutive.
func (r *run) settle(result *Result, t *training) (err error) {
	r.begin(StageLAE, 0)
	model := result.Model
	// The labels of a part of the rows serve only this check.
	known := !t.Whole() && t.near.Count > 0 && model.table.SurelyUsed(t.near)
	for !known {
		if result.Labels, err = r.labelSample(model, t); err != nil {
			return t.Locate(err)
		}
		result.Sizes = make([]int, model.K())
		for _, label := range result.Labels {
			result.Sizes[label]++
		}
		var used []int
		for cluster, size := range result.Sizes {
			if size > 0 {
				used = append(used, cluster)
			}
		}
		if known = len(used) == model.K(); !known {
			model.table = model.table.Keep(used)
		}
	}
	result.settleK(model.K())
	return nil
}

// settleK sets K to the number of clusters that were formed, with a warning if it is fewer than was aimed for.
func (result *Result) settleK(formed int) {
	if formed < result.K {
		result.warnf("only %d of the %d clusters could be formed, as too few rows are distinct", formed, result.K)
	}
	result.K = formed
}

func (r *run) labelSample(model *Model, t *training) ([]int32, error) {
	if t.label != nil {
		return t.label(model), nil
	}
	if dense, ok := model.mapper.(*assign.Dense); ok && t.near.Count >= dense.Neighbors {
		return dense.LabelPoints(r.pool, r.simd, model.table, t.points, t.near)
	}
	n, _ := t.Dims()
	labels := make(labelSlice, n)
	_, err := r.pass(model, t.Sample, labels)
	return labels, err
}

// pass labels every row, hands the labels to the store if there is one, and returns the size of each cluster.
func (r *run) pass(model *Model, data rows.Source, store LabelStore) ([]int, error) {
	n, _ := data.Dims()
	size := model.blockRows(n, r.pool.Threads())
	workers := make([]*worker, r.pool.Threads())
	err := r.pool.Try(parallel.BlockCount(n, size), func(id, task int) error {
		if workers[id] == nil {
			workers[id] = model.newWorker(r.simd)
		}
		w, first := workers[id], task*size
		if err := w.fill(data, first, min(size, n-first), Outputs{}); err != nil {
			return err
		}
		for _, label := range w.batch.Labels {
			w.sizes[label]++
		}
		r.advance(len(w.batch.Labels))
		if store == nil {
			return nil
		}
		return store.Put(first, w.batch.Labels)
	})
	sizes := make([]int, model.K())
	for _, w := range workers {
		if w != nil {
			for cluster, size := range w.sizes {
				sizes[cluster] += size
			}
		}
	}
	return sizes, err
}

// worker is one goroutine's memory for applying a model.
type worker struct {
	assign.Worker
	table *assign.Table
	level kernel.SIMD
	batch Batch
	sums  []float32
	sizes []int
	row   oneRow
}

func (m *Model) newWorker(level kernel.SIMD) *worker {
	return &worker{
		Worker: m.mapper.NewWorker(level, m.table), table: m.table, level: level,
		sums: make([]float32, m.K()), sizes: make([]int, m.K()),
	}
}

// fill sets the worker's batch to the results for count rows from first on.
func (w *worker) fill(data rows.Source, first, count int, want Outputs) error {
	b := &w.batch
	b.First, b.Labels = first, kernel.Resize(b.Labels, count)
	if labeler, ok := w.Worker.(assign.Labeler); ok && want == (Outputs{}) {
		return labeler.Label(b.Labels, data, first)
	}
	p, distance, err := w.Map(data, first, count)
	if err != nil {
		return err
	}
	if want.Mapping {
		b.Mapping = p
	}
	if want.Confidence {
		b.Confidence, b.Distance = kernel.Resize(b.Confidence, count), distance
	}
	if dim := w.table.Embedding.Dim; want.Embedding {
		b.Embedding = kernel.Points{Dim: dim, Values: kernel.Resize(b.Embedding.Values, count*dim)}
	}
	for i := range count {
		anchors, weights := p.Row(i)
		b.Labels[i] = w.table.Label(w.level, w.sums, anchors, weights)
		if want.Confidence {
			b.Confidence[i] = w.table.Confidence(w.level, w.sums, anchors, weights)
		}
		if want.Embedding {
			assign.Mix(w.level, b.Embedding.At(i), w.table.Embedding, anchors, weights)
		}
	}
	return nil
}
