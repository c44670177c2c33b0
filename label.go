package ascfast

import (
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// labelSlice is a LabelStore in memory.
type labelSlice []int32

func (s labelSlice) Put(first int, labels []int32) error {
	copy(s[first:], labels)
	return nil
}

// labelAll makes the results' models final and labels every row with them, in the stores or else in the results.
func (r *run) labelAll(results []*Result, t *training, data rows.Source, stores []LabelStore) error {
	for _, result := range results {
		if err := r.settle(result, t); err != nil {
			return err
		}
	}
	if t.Whole() {
		return nil
	}
	models, targets := make([]*Model, len(results)), make([]LabelStore, len(results))
	copy(targets, stores)
	for i, result := range results {
		models[i], result.Labels = result.Model, nil
		if targets[i] == nil {
			result.Labels = make([]int32, result.Rows)
			targets[i] = labelSlice(result.Labels)
		}
	}
	for lo, hi := 0, 0; lo < len(models); lo = hi {
		for hi < len(models) && models[hi].mapper == models[lo].mapper {
			hi++
		}
		r.begin(StageLAE, results[lo].Rows)
		sizes, err := r.passMany(models[lo:hi], data, targets[lo:hi])
		if err != nil {
			return err
		}
		for i, result := range results[lo:hi] {
			result.Sizes = sizes[i]
		}
	}
	return nil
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

// worker is one goroutine's memory for applying a model.
type worker struct {
	assign.Worker
	table *assign.Table
	level kernel.SIMD
	batch Batch
	sums  []float32
	row   oneRow
}

func (m *Model) newWorker(level kernel.SIMD) *worker {
	return &worker{
		Worker: m.mapper.NewWorker(level, m.table), table: m.table, level: level,
		sums: make([]float32, m.K()),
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
