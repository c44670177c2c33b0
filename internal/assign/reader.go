package assign

import (
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

// Outputs says what is computed beside the labels.
type Outputs struct{ Embedding, Confidence, Mapping, Levels bool }

// Batch is the results for consecutive rows.
type Batch struct {
	First      int
	Labels     []int32
	Embedding  kernel.Points
	Confidence []float32
	Distance   []float32
	Mapping    *sparse.CSR[float32]
	Levels     []int32
}

// Reader is one goroutine's memory for applying a mapper and a table.
type Reader struct {
	// Batch is what Fill gave last.
	Batch Batch

	worker Worker
	table  *Table
	tree   *Tree
	level  kernel.SIMD
	tally  Tally
}

// NewReader returns a reader with nothing in its batch.
func NewReader(mapper Mapper, table *Table, level kernel.SIMD) *Reader {
	return &Reader{worker: mapper.NewWorker(level, table), table: table, level: level}
}

// Fill sets the batch to the results for count rows from first on.
func (r *Reader) Fill(data rows.Source, first, count int, want Outputs) error {
	b := &r.Batch
	b.First, b.Labels = first, kernel.Resize(b.Labels, count)
	if labeler, ok := r.worker.(Labeler); ok && want == (Outputs{}) && !r.table.Marks {
		return labeler.Label(b.Labels, data, first)
	}
	p, distance, err := r.worker.Map(data, first, count)
	if err != nil {
		return err
	}
	if want.Mapping {
		b.Mapping = p
	}
	if want.Confidence {
		b.Confidence, b.Distance = kernel.Resize(b.Confidence, count), distance
	}
	if dim := r.table.Embedding.Dim; want.Embedding {
		b.Embedding = kernel.Points{Dim: dim, Values: kernel.Resize(b.Embedding.Values, count*dim)}
	}
	var depth int
	if want.Levels {
		if r.tree == nil {
			r.tree = r.table.Levels()
		}
		depth = len(r.tree.Levels)
		b.Levels = kernel.Resize(b.Levels, count*depth)
	}
	overruler, _ := r.worker.(Overruler)
	for i := range count {
		anchors, weights := p.Row(i)
		b.Labels[i] = r.table.Label(&r.tally, anchors, weights)
		if want.Confidence {
			b.Confidence[i] = r.table.Lead(&r.tally, anchors, weights)
		}
		if overruler != nil {
			// A label that the anchors would not give has no lead.
			if label := overruler.Overrule(i, anchors); label != Disputed && label != b.Labels[i] {
				if b.Labels[i] = label; want.Confidence {
					b.Confidence[i] = 0
				}
			}
		}
		if fence := r.table.Fence; r.table.Marks || fence != nil && want.Confidence {
			remoteness := fence.remoteness(b.Labels[i], anchors, distance[i])
			if want.Confidence {
				b.Confidence[i] *= belonging(remoteness)
			}
			if r.table.Marks && remoteness > 1 {
				b.Labels[i] = None
			}
		}
		if want.Levels {
			r.tree.fill(b.Levels[i*depth:][:depth], b.Labels[i], anchors, weights)
		}
		if want.Embedding {
			Mix(r.level, b.Embedding.At(i), r.table.Embedding, anchors, weights)
		}
	}
	return nil
}

func (r *Reader) read(data rows.Source, first, count int) error {
	return r.Fill(data, first, count, Outputs{})
}

func (r *Reader) labelsUnder(int) []int32 { return r.Batch.Labels }

// Stream is the pass that hands batches to emit one at a time, in order. A batch's memory is reused once emit returns.
func Stream(env work.Env, mapper Mapper, table *Table, data rows.Source, want Outputs, emit func(Batch) error) error {
	n, _ := data.Dims()
	size := blockRows(mapper, n, env.Pool.Threads())
	if want.Embedding {
		size = min(size, max(1<<20/table.Embedding.Dim, 1))
	}
	readers := make([]*Reader, env.Pool.Threads())
	return env.Pool.Ordered(parallel.BlockCount(n, size), func(id, task int) error {
		if readers[id] == nil {
			readers[id] = NewReader(mapper, table, env.SIMD)
		}
		return readers[id].Fill(data, task*size, min(size, n-task*size), want)
	}, func(id, _ int) error {
		env.Advance(len(readers[id].Batch.Labels))
		return emit(readers[id].Batch)
	})
}
