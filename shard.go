package ascfast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/internal/sample"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Shard is the rows from First on of a data set of Total rows that is spread over many machines.
//
// A fit on shards runs the steps of [Fit] apart: [SampleShard] on each shard,
// [Sample.Merge] and [Solve] in one place, and [Model.Count] or [Model.Predict]
// on each shard. However the rows are cut into shards, the model is the same.
type Shard struct {
	Data         rows.Source
	First, Total int
}

// maxShardValues bounds a merged sample, which travels as raw rows. Below it, the sample is the one that Fit draws.
const maxShardValues = 1 << 26

// SampleShard returns a shard's part of the sample. All shards and Solve take the same k and options.
func SampleShard(ctx context.Context, shard Shard, k int, opts Options) (s *Sample, err error) {
	defer parallel.Recover(&err)
	r, err := newShardRun(ctx, opts)
	if err = cmp.Or(err, rows.Check(shard.Data), checkK(k, shard.Total)); err != nil {
		return nil, err
	}
	n, columns := shard.Data.Dims()
	if shard.First < 0 || shard.First > shard.Total-n {
		return nil, shapeError("%d rows from row %d on do not lie within %d rows", n, shard.First, shard.Total)
	}
	size := r.shardSampleSize(shard.Total, columns, k)
	positions := sample.PositionsWithin(shard.First, shard.First+n, shard.Total, size, r.Seed)
	s = &Sample{total: shard.Total, size: size, columns: columns}
	if len(positions) == 0 {
		return s, nil
	}
	if head, err := shard.Data.Read(0, 1, new(rows.Scratch)); err != nil {
		return nil, err
	} else if head.Weights != nil {
		return nil, &OptionError{"weight-column", "does not apply to shards"}
	}
	p := samplePart{positions: slices.Clone(positions)}
	for i := range positions {
		positions[i] -= shard.First
	}
	p.values, err = sample.Of(shard.Data, positions).Read(0, len(positions), new(rows.Scratch))
	s.parts = []samplePart{p}
	return s, err
}

func (r *run) shardSampleSize(total, columns, k int) int {
	k = r.largestK([]int{k})
	return min(r.sampleSize(total, columns, k), max(maxShardValues/max(columns, 1), 4*r.anchorCount(total, k)))
}

func newShardRun(ctx context.Context, opts Options) (*run, error) {
	r, err := newRun(ctx, opts)
	switch {
	case err != nil:
		return nil, err
	case r.Method != ASC:
		return nil, &OptionError{"method", "must be asc on shards"}
	case r.Affinity == NeighborGraph:
		return nil, &OptionError{"affinity", "cannot be neighbors on shards"}
	case r.Scale == TFIDF:
		return nil, &OptionError{"scale", "cannot be tfidf on shards"}
	}
	return r, nil
}

// Solve learns a model from the merged sample of all shards. The result has no Labels or Sizes.
//
// Where the sample cannot tell a rare group from a fragment, Solve calls count,
// at most once, for the sum over all shards of [Model.Count].
func Solve(ctx context.Context, merged *Sample, k int, opts Options, count func(*Model) ([]int, error)) (result *Result, err error) {
	defer parallel.Recover(&err)
	r, err := newShardRun(ctx, opts)
	if err != nil {
		return nil, err
	}
	data, positions, err := merged.join()
	if err != nil {
		return nil, err
	}
	if err := r.checkRequest(data, []int{k}, nil); err != nil {
		return nil, err
	}
	r.begin(StageRead, 0)
	drawn := sample.Of(data, nil)
	r.shared.Rows, drawn.Population, drawn.Partial = merged.total, float64(merged.total), len(positions) < merged.total
	t, err := r.newTraining(drawn, r.largestK([]int{k}))
	if fault, ok := errors.AsType[*DataError](err); ok && fault.Row >= 0 {
		fault.Row = positions[fault.Row]
	}
	if err != nil {
		return nil, err
	}
	t.count = func(m *Model) ([]int, error) {
		sizes, err := count(m)
		if err == nil && len(sizes) != m.K() {
			err = fmt.Errorf("count gave %d sizes for %d clusters", len(sizes), m.K())
		}
		return sizes, err
	}
	if result, err = only(r.learnASC(t, []int{k})); err != nil {
		return nil, err
	}
	if err := r.settle(result, t); err != nil {
		return nil, err
	}
	result.Labels, result.Sizes = nil, nil
	r.finish([]*Result{result})
	return result, nil
}

// Count returns the number of rows in each cluster. The counts of shards add up.
func (m *Model) Count(ctx context.Context, data rows.Source, rt Runtime) (sizes []int, err error) {
	defer parallel.Recover(&err)
	r, _, err := m.start(ctx, data, rt)
	if err != nil {
		return nil, err
	}
	return r.pass(m, data, nil)
}
