package ascfast

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/method/sparserows"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Totals is the size of a whole data set.
type Totals struct {
	Rows, Columns int
	// Nonzeros counts the stored entries of sparse rows, and is 0 for dense rows.
	Nonzeros int
}

func totalsOf(data rows.Source) (t Totals) {
	t.Rows, t.Columns = data.Dims()
	if matrix, _ := rows.AsSparse(data); matrix != nil {
		t.Nonzeros = max(len(matrix.Values), 1)
	}
	return t
}

// maxShardValues bounds a dense sample, which travels as raw rows. Below it, the sample is the one that Fit draws.
const maxShardValues = 1 << 26

// NewSample returns the empty sample of a data set that lies in shards, perhaps on many machines.
//
// A fit on shards runs the steps of [Fit] apart: [Sample.Draw] on each shard,
// [Sample.Merge] and [Solve] in one place, and [Model.Count] or [Model.Predict]
// on each shard. However the rows are cut into shards, the model is the same.
// Every NewSample of a fit, and its Solve, take the same k and options.
func NewSample(whole Totals, k int, opts Options) (*Sample, error) {
	r, err := newRun(context.Background(), opts, onShards)
	if err != nil {
		return nil, err
	}
	plan, err := r.planSample(whole, k)
	if err != nil {
		return nil, err
	}
	return &Sample{samplePlan: plan}, nil
}

func (r *run) planSample(whole Totals, k int) (samplePlan, error) {
	plan := samplePlan{whole: whole, seed: r.Seed, sparse: r.worksOnNonzeros(whole)}
	if whole.Rows < 0 || whole.Columns < 1 || whole.Nonzeros < 0 {
		return plan, shapeError("a data set cannot have %d rows, %d columns and %d nonzeros", whole.Rows, whole.Columns, whole.Nonzeros)
	}
	if err := checkK(k, whole.Rows); err != nil {
		return plan, err
	}
	most := r.largestK([]int{k})
	if plan.sparse {
		plan.size = min(r.sparseSampleSize(whole, most), whole.Rows)
		_, err := r.checked(sparseRows | onShards)
		return plan, err
	}
	plan.size = min(r.sampleSize(whole.Rows, whole.Columns, most), max(maxShardValues/whole.Columns, 4*r.anchorCount(whole.Rows, most)))
	return plan, nil
}

// Solve learns a model from the merged sample of all shards. The result has no Labels or Sizes.
//
// Where the sample cannot tell a rare group from a fragment, Solve calls count,
// at most once, for the sum over all shards of [Model.Count].
func Solve(ctx context.Context, merged *Sample, k int, opts Options, count func(*Model) ([]int, error)) (result *Result, err error) {
	defer parallel.Recover(&err)
	r, err := newRun(ctx, opts, onShards)
	if err != nil {
		return nil, err
	}
	if merged == nil || merged.whole.Rows == 0 {
		return nil, checkK(k, 0)
	}
	if plan, err := r.planSample(merged.whole, k); err != nil || plan != merged.samplePlan {
		return nil, cmp.Or(err, errOtherPlan())
	}
	all := merged.flatten()
	if len(all.positions) != merged.size {
		return nil, shapeError("the sample has %d of its %d rows, so a shard is missing or the data changed", len(all.positions), merged.size)
	}
	result, err = r.solve(merged.samplePlan, all.source(merged.samplePlan), k, checkedCount(count))
	if fault, ok := errors.AsType[*DataError](err); ok && fault.Row >= 0 && !errors.Is(err, errCounting) {
		fault.Row = all.positions[fault.Row]
	}
	return result, err
}

func (r *run) solve(plan samplePlan, data rows.Source, k int, count func(*Model) ([]int, error)) (*Result, error) {
	if err := r.checkRequest(data, []int{k}, nil); err != nil {
		return nil, err
	}
	r.begin(StageRead, 0)
	drawn := sample.Of(data, nil)
	r.shared.Rows, drawn.Population, drawn.Partial = plan.whole.Rows, float64(plan.whole.Rows), plan.size < plan.whole.Rows
	results, t, err := r.learnSample(plan, drawn, data, []int{k}, count)
	if err != nil {
		return nil, err
	}
	result := results[0]
	if err := r.settle(result, t); err != nil {
		return nil, err
	}
	result.Labels, result.Sizes = nil, nil
	r.finish(results)
	return result, nil
}

func (r *run) learnSample(plan samplePlan, drawn *sample.Sample, data rows.Source, ks []int, count func(*Model) ([]int, error)) ([]*Result, *training, error) {
	if plan.sparse {
		collected, err := sparserows.Collect(r.pool, data, drawn)
		if err != nil {
			return nil, nil, err
		}
		return r.learnSparse(collected, ks)
	}
	t, err := r.newTraining(drawn, r.largestK(ks))
	if err != nil {
		return nil, nil, err
	}
	t.count = count
	results, err := r.learnASC(t, ks)
	return results, t, err
}

var errCounting = errors.New("counting the shards' rows")

func checkedCount(count func(*Model) ([]int, error)) func(*Model) ([]int, error) {
	return func(m *Model) ([]int, error) {
		if count == nil {
			return nil, &OptionError{"count", "is needed, as the sample may hold a rare group"}
		}
		sizes, err := count(m)
		if err == nil && len(sizes) != m.K() {
			err = shapeError("there are %d sizes for %d clusters", len(sizes), m.K())
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errCounting, err)
		}
		return sizes, nil
	}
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
