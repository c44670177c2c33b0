package ascfast

import (
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// pass labels every row, hands the labels to the store if there is one, and returns the size of each cluster.
func (r *run) pass(model *Model, data rows.Source, store LabelStore) ([]int, error) {
	sizes, err := r.passMany([]*Model{model}, data, []LabelStore{store})
	return sizes[0], err
}

// passMany is pass for models that share a mapper. It reads the rows once.
func (r *run) passMany(models []*Model, data rows.Source, stores []LabelStore) ([][]int, error) {
	n, _ := data.Dims()
	size := models[0].blockRows(n, r.pool.Threads())
	labelers := make([]*labeler, r.pool.Threads())
	err := r.pool.Try(parallel.BlockCount(n, size), func(id, task int) error {
		if labelers[id] == nil {
			labelers[id] = newLabeler(models, r.simd)
		}
		count := min(size, n-task*size)
		defer r.advance(count)
		return labelers[id].label(data, task*size, count, stores)
	})
	sizes := zeroSizes(models)
	for _, l := range labelers {
		for i := 0; l != nil && i < len(sizes); i++ {
			for cluster, size := range l.sizes[i] {
				sizes[i][cluster] += size
			}
		}
	}
	return sizes, err
}

func zeroSizes(models []*Model) [][]int {
	sizes := make([][]int, len(models))
	for i, model := range models {
		sizes[i] = make([]int, model.K())
	}
	return sizes
}

// labeler is one goroutine's part of a pass. It has a worker for one model, or a joint for several.
type labeler struct {
	worker *worker
	joint  *assign.Joint
	labels []int32
	sizes  [][]int
}

func newLabeler(models []*Model, level kernel.SIMD) *labeler {
	if len(models) == 1 {
		return &labeler{worker: models[0].newWorker(level), sizes: zeroSizes(models)}
	}
	tables := make([]*assign.Table, len(models))
	for i, model := range models {
		tables[i] = model.table
	}
	return &labeler{joint: assign.NewJoint(models[0].mapper, level, tables), sizes: zeroSizes(models)}
}

func (l *labeler) label(data rows.Source, first, count int, stores []LabelStore) error {
	if l.worker != nil {
		if err := l.worker.fill(data, first, count, Outputs{}); err != nil {
			return err
		}
		return record(l.worker.batch.Labels, first, l.sizes[0], stores[0])
	}
	l.labels = kernel.Resize(l.labels, count)
	err := l.joint.Read(data, first, count)
	for i := 0; i < len(stores) && err == nil; i++ {
		l.joint.Labels(l.labels, i)
		err = record(l.labels, first, l.sizes[i], stores[i])
	}
	return err
}

func record(labels []int32, first int, sizes []int, store LabelStore) error {
	for _, label := range labels {
		sizes[label]++
	}
	if store == nil {
		return nil
	}
	return store.Put(first, labels)
}
