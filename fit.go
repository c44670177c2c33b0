package ascfast

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Fit divides the rows into k clusters, or, for [AutoK], into as many as they seem to have.
func Fit(ctx context.Context, data rows.Source, k int, opts Options) (*Result, error) {
	return only(FitMany(ctx, data, []int{k}, opts))
}

func only(results []*Result, err error) (*Result, error) {
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// FitMany is [Fit] for several values of k, which share the anchors and the
// eigensolve. Given one store for each k, it puts the labels there and keeps none.
func FitMany(ctx context.Context, data rows.Source, ks []int, opts Options, stores ...LabelStore) (results []*Result, err error) {
	defer asOptionError(&err)
	defer parallel.Recover(&err)
	r, err := startFit(ctx, data, ks, opts)
	if err != nil {
		return nil, err
	}
	if len(stores) > 0 && len(stores) != len(ks) {
		return nil, &OptionError{"k", fmt.Sprintf("has %d values, for %d label stores", len(ks), len(stores))}
	}
	return r.retrying(func() ([]*Result, error) { return r.fit(data, ks, stores) })
}

func (r *run) fit(data rows.Source, ks []int, stores []LabelStore) ([]*Result, error) {
	// 1. A sample of the rows, as points in their frame.
	training, err := method.Draw(r.methodConfig(ks...), data)
	if err != nil {
		return nil, err
	}
	return r.learn(training, data, method.TotalsOf(data), ks, func(results []*Result) error { return r.labelAll(results, data, stores) })
}

// learn turns a sample of data, which may itself be part of a whole, into results. count gives them their Sizes.
func (r *run) learn(training *method.Training, data rows.Source, whole method.Totals, ks []int, count func([]*Result) error) ([]*Result, error) {
	// 2. The anchors A, and the affinity W between them.
	problem, err := training.Problem()
	if err != nil {
		return nil, err
	}

	// 3. The eigenvectors U of W, and the clusters of the anchors.
	return r.cutSized(problem.Problem, ks, func(clusterings []*cut.Clustering) ([]*Result, error) {
		if expected := training.Outgrown(clusterings, ks); expected > 0 {
			r.expected = expected
			return nil, errOutgrown
		}
		// 4. The local anchor embedding P carries them to every row.
		results, err := r.resultsOf(whole, training, problem, clusterings)
		if err != nil {
			return nil, err
		}
		r.warnOfRounding(results, data)
		if err := r.mapRows(results, data, training, problem, clusterings); err != nil {
			return nil, err
		}
		return results, count(results)
	})
}

// errOutgrown ends a fit that chose more clusters than it was sized for.
var errOutgrown = errors.New("the fit must be repeated for more clusters")

// retrying repeats a fit for as long as it finds that it was set up wrongly.
func (r *run) retrying(fit func() ([]*Result, error)) ([]*Result, error) {
	for {
		results, err := fit()
		if errors.Is(err, method.ErrBetweenRows) && !r.unspread {
			r.unspread = true
		} else if err != errOutgrown {
			return results, err
		}
	}
}

// cutSized cuts a problem, and has count turn its clusterings into results with Sizes. The cutter can only
// estimate those, so where a cluster falls short of MinSize, the problem is cut again with a higher bound.
func (r *run) cutSized(p cut.Problem, ks []int, count func([]*cut.Clustering) ([]*Result, error)) ([]*Result, error) {
	// A k that is chosen can always fall. One that is fixed gets so many more cuts.
	const mostRecuts = 3
	opts := r.cutOptions()
	opts.Levels = opts.Levels || len(ks) > 1 || ks[0] == AutoK
	for recuts := 0; ; recuts++ {
		clusterings, err := cut.Cut(p, ks, opts)
		if err != nil {
			return nil, err
		}
		results, err := count(clusterings)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(results, func(result *Result) bool { return result.Sizes != nil && slices.Min(result.Sizes) < r.MinSize })
		if at < 0 {
			return r.stamp(results), nil
		}
		k, smallest := results[at].K, slices.Min(results[at].Sizes)
		if fixed := ks[at] != AutoK || k <= max(r.MinK, 1); fixed && (recuts >= mostRecuts || p.Embed != nil) {
			return nil, &OptionError{"min-size", fmt.Sprintf("cannot be met: the smallest of the %d clusters has %d rows, not %d; ask for fewer clusters or a lower size", k, smallest, r.MinSize)}
		}
		opts.MinSize = max(opts.MinSize*min(float64(r.MinSize)/float64(smallest), 2), method.LeastCount(p, clusterings[at])) + 1
	}
}

// startFit checks what a fit of rows is asked for.
func startFit(ctx context.Context, data rows.Source, ks []int, opts Options) (*run, error) {
	r, err := newRun(ctx, opts, denseRows)
	if err != nil {
		return nil, err
	}
	if err := rows.Check(data); err != nil {
		return nil, err
	}
	if n, _ := data.Dims(); r.LearnFrom != nil && len(r.LearnFrom) != n {
		return nil, rows.ShapeError("there are %d classes to learn from for %d rows", len(r.LearnFrom), n)
	} else if r.LearnFrom != nil && n > 0 {
		r.examples = frame.NewExamples(data, r.LearnFrom)
	}
	return r, r.checkRequest(method.TotalsOf(data), ks, denseRows)
}

func (r *run) checkRequest(data method.Totals, ks []int, in input) error {
	if r.ColumnNames != nil && len(r.ColumnNames) != data.Columns {
		return rows.ShapeError("there are %d names for %d columns", len(r.ColumnNames), data.Columns)
	}
	if r.ColumnKinds != nil && len(r.ColumnKinds) != data.Columns {
		return rows.ShapeError("there are %d kinds for %d columns", len(r.ColumnKinds), data.Columns)
	}
	if r.ColumnFills != nil && len(r.ColumnFills) != data.Columns {
		return rows.ShapeError("there are %d fills for %d columns", len(r.ColumnFills), data.Columns)
	}
	if at := slices.IndexFunc(r.ColumnFills, func(x float64) bool { return x*0 != 0 }); at >= 0 {
		return &DataError{Row: -1, Column: at, Err: fmt.Errorf("its fill is %w", rows.ErrNotFinite)}
	}
	if err := r.checkKs(ks, data.Rows); err != nil {
		return err
	}
	if k := slices.Max(ks); r.Anchors > 0 && r.Anchors < k {
		return &OptionError{"anchors", fmt.Sprintf("must be at least %s, which is %d, not %d", r.spell("k", ""), k, r.Anchors)}
	}
	if r.methodConfig(ks...).Sparse(data) {
		in |= sparseRows
	}
	_, err := r.checked(in)
	return err
}

// resultsOf returns a result for each clustering. It has a model, or else the labels and embedding of every row.
func (r *run) resultsOf(data method.Totals, t *method.Training, p *method.Problem, clusterings []*cut.Clustering) (results []*Result, err error) {
	results = make([]*Result, len(clusterings))
	for i, found := range clusterings {
		if r.Outliers && found.Scores != nil {
			if found, err = p.WithoutBackground(found, r.MinK); err != nil {
				return nil, err
			}
		}
		result := r.newResult(data.Rows, data.Columns, found)
		if p.HasModel() {
			model, err := p.Model(found)
			if err != nil {
				return nil, err
			}
			result.Model, result.Labels = r.newModel(model.Mapper, model.Table), model.Labels
			result.setLevels(result.Model.Levels(), model.Table.Levels().Chosen)
		} else {
			result.fromNodes(found, p.NodeOf, r.Outliers)
		}
		r.describeRows(result, t.Facts, found)
		results[i] = result
	}
	return results, nil
}

// labelAll labels and counts the rows, for each result in its store or else in itself. Models that share a mapper share a pass.
func (r *run) labelAll(results []*Result, data rows.Source, stores []LabelStore) error {
	var mappers []assign.Mapper
	jobs, counts := map[assign.Mapper][]assign.Job{}, make([]*assign.Counts, len(results))
	for i, result := range results {
		counts[i] = assign.NewCounts(r.env.Pool, result.K)
		known, into := result.Labels, []assign.Accumulator{counts[i]}
		if len(stores) > 0 {
			result.Labels, into = nil, append(into, storeFiller{stores[i]})
		} else if known == nil {
			result.Labels = make([]int32, result.Rows)
			into = append(into, assign.Labels(result.Labels))
		}
		if known != nil {
			if err := assign.Give(known, into...); err != nil {
				return err
			}
			continue
		}
		mapper := result.Model.mapper
		if jobs[mapper] == nil {
			mappers = append(mappers, mapper)
		}
		jobs[mapper] = append(jobs[mapper], assign.Job{Table: result.Model.table, Into: into})
	}
	for _, mapper := range mappers {
		r.env.Begin(work.LAE, results[0].Rows)
		if err := assign.Pass(r.env, mapper, data, jobs[mapper]...); err != nil {
			return err
		}
	}
	for i, result := range results {
		result.Sizes, result.Outliers = counts[i].Sizes()
	}
	return nil
}

// storeFiller is the accumulator that fills a LabelStore.
type storeFiller struct{ LabelStore }

func (s storeFiller) Add(_, first int, labels []int32) error { return s.Put(first, labels) }
