package ascfast

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/internal/shard"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Totals is the size of a whole data set.
type Totals struct {
	Rows, Columns int
	// Nonzeros counts the stored entries of sparse rows, and is 0 for dense rows.
	Nonzeros int
}

// Sample is the sampled rows of some shards; see [NewSample]. The zero value is ready for Merge and UnmarshalBinary.
//
// One row is taken from each of equal stretches of the data set, so a group gets its share however the rows are sorted.
type Sample struct{ rows shard.Sample }

// NewSample returns the empty sample of a data set that lies in shards, perhaps on many machines.
//
// A fit on shards runs the steps of [Fit] apart: [Sample.Draw] on each shard,
// [Sample.Merge] and [Solve] in one place, and [Model.Count] or [Model.Predict]
// on each shard. However the rows are cut into shards, the model is the same.
// Every NewSample of a fit, and its Solve, take the same k and options.
func NewSample(whole Totals, k int, opts Options) (*Sample, error) {
	_, plan, err := startOnShards(context.Background(), method.Totals(whole), k, opts)
	if err != nil {
		return nil, err
	}
	return &Sample{shard.Sample{Plan: plan}}, nil
}

// Positions returns the ascending row numbers, in the whole data set, of the whole sample.
func (s *Sample) Positions() []int { return s.rows.Positions() }

// Draw copies the sampled rows of a shard, which holds the data set's rows from first on. It reads no others.
func (s *Sample) Draw(shard rows.Source, first int) (err error) {
	defer asOptionError(&err)
	return s.rows.Draw(shard, first)
}

// Add is Draw for a caller that picks the rows itself: row i of picked is the one at positions[i].
func (s *Sample) Add(picked rows.Source, positions []int) (err error) {
	defer asOptionError(&err)
	return s.rows.Add(picked, positions)
}

// Merge adds the rows of another shard's sample, in any order. A row that comes twice, as from a retried task, counts once.
func (s *Sample) Merge(other *Sample) error {
	if other == nil {
		return nil
	}
	return s.rows.Merge(&other.rows)
}

// MarshalBinary returns the sample as bytes for another process of the same release.
func (s *Sample) MarshalBinary() ([]byte, error) { return s.rows.MarshalBinary() }

// UnmarshalBinary sets the sample to what MarshalBinary returned.
func (s *Sample) UnmarshalBinary(data []byte) error { return s.rows.UnmarshalBinary(data) }

// maxShardValues bounds a dense sample, which travels as raw rows. Below it, the sample is the one that Fit draws.
const maxShardValues = 1 << 26

func startOnShards(ctx context.Context, whole method.Totals, k int, opts Options) (*run, shard.Plan, error) {
	r, err := newRun(ctx, opts, onShards)
	if err != nil {
		return nil, shard.Plan{}, err
	}
	if whole.Rows < 0 || whole.Columns < 1 || whole.Nonzeros < 0 {
		return nil, shard.Plan{}, rows.ShapeError("a data set cannot have %d rows, %d columns and %d nonzeros", whole.Rows, whole.Columns, whole.Nonzeros)
	}
	if err := r.checkRequest(whole, []int{k}, onShards); err != nil {
		return nil, shard.Plan{}, err
	}
	config := r.methodConfig(k)
	plan := shard.Plan{Whole: whole, Size: config.SampleSize(whole), Seed: r.Seed, Sparse: config.Sparse(whole)}
	if !plan.Sparse {
		plan.Size = min(plan.Size, max(maxShardValues/whole.Columns, 4*config.AnchorCount(whole.Rows)))
	}
	return r, plan, nil
}

// Solve learns a model from the merged sample of all shards. The result has no Labels.
//
// Only where MinSize is set does it need count, and give Sizes. It then calls count for the
// sum over all shards of [Model.Count], and again with a new model for as long as a cluster is too small.
func Solve(ctx context.Context, merged *Sample, k int, opts Options, count func(*Model) ([]int, error)) (result *Result, err error) {
	defer asOptionError(&err)
	defer parallel.Recover(&err)
	if merged == nil || merged.rows.Whole.Rows == 0 {
		return nil, checkK(k, 0)
	}
	r, plan, err := startOnShards(ctx, merged.rows.Whole, k, opts)
	if err != nil || plan != merged.rows.Plan {
		return nil, cmp.Or(err, shard.OtherPlan())
	}
	if count == nil && r.MinSize > 0 {
		return nil, &OptionError{"count", "must be given with " + r.spell("min-size", "")}
	}
	data, positions, err := merged.rows.Rows()
	if err != nil {
		return nil, err
	}
	result, err = only(r.retrying(func() ([]*Result, error) { return r.solve(plan, data, k, count) }))
	if fault, ok := errors.AsType[*DataError](err); ok && fault.Row >= 0 {
		fault.Row = positions[fault.Row]
	}
	return result, err
}

// solve is [FitMany] on a sample that is already drawn.
func (r *run) solve(plan shard.Plan, data rows.Source, k int, count func(*Model) ([]int, error)) ([]*Result, error) {
	r.env.Begin(work.Read, 0)
	drawn := sample.Of(data, nil)
	drawn.Population, drawn.Partial = float64(plan.Whole.Rows), plan.Size < plan.Whole.Rows
	training, err := method.FromSample(r.methodConfig(k), data, drawn, plan.Sparse)
	if err != nil {
		return nil, err
	}
	return r.learn(training, data, plan.Whole, []int{k}, func(results []*Result) (err error) {
		result := results[0]
		if result.Labels = nil; r.MinSize == 0 {
			return nil
		}
		if result.Sizes, err = count(result.Model); err != nil {
			return err
		} else if len(result.Sizes) != result.K {
			return &OptionError{"count", fmt.Sprintf("gave %d sizes for %d clusters", len(result.Sizes), result.K)}
		}
		result.Outliers = result.Rows
		for _, size := range result.Sizes {
			result.Outliers -= size
		}
		return nil
	})
}
