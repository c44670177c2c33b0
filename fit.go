package ascfast

import (
	"context"
	"fmt"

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
	defer parallel.Recover(&err)
	r, err := newRun(ctx, opts, denseRows)
	if err != nil {
		return nil, err
	}
	if err := r.checkRequest(data, ks, stores); err != nil {
		return nil, err
	}
	if results, err = r.fitRows(data, ks, stores); err != nil {
		return nil, err
	}
	for i, store := range stores {
		if labels := results[i].Labels; labels != nil {
			if err := store.Put(0, labels); err != nil {
				return nil, err
			}
			results[i].Labels = nil
		}
	}
	r.finish(results)
	return results, nil
}

func (r *run) checkRequest(data rows.Source, ks []int, stores []LabelStore) error {
	if len(ks) == 0 || len(stores) > 0 && len(stores) != len(ks) {
		return &OptionError{"k", fmt.Sprintf("has %d values, for %d label stores", len(ks), len(stores))}
	}
	if err := rows.Check(data); err != nil {
		return err
	}
	n, columns := data.Dims()
	if r.ColumnNames != nil && len(r.ColumnNames) != columns {
		return shapeError("there are %d names for %d columns", len(r.ColumnNames), columns)
	}
	if r.ColumnKinds != nil && len(r.ColumnKinds) != columns {
		return shapeError("there are %d kinds for %d columns", len(r.ColumnKinds), columns)
	}
	for _, k := range ks {
		if err := checkK(k, n); err != nil {
			return err
		}
		if r.Anchors > 0 && r.Anchors < k {
			return &OptionError{"anchors", fmt.Sprintf("must be at least %s, which is %d, not %d", r.spell("k", ""), k, r.Anchors)}
		}
	}
	r.shared.Rows, r.shared.Columns = n, columns
	r.shared.Settings.Metric, r.shared.Settings.Scale = r.Metric, r.Scale
	return nil
}

// fitRows picks the method. A method leaves its labels in the stores or in the results.
func (r *run) fitRows(data rows.Source, ks []int, stores []LabelStore) ([]*Result, error) {
	switch {
	case r.Affinity == NeighborGraph:
		return r.fitNeighborGraph(data, ks)
	case r.worksOnNonzeros(totalsOf(data)):
		return r.fitSparse(data, ks, stores)
	case r.Method != ASC:
		return r.fitRival(data, ks, stores)
	}
	return r.fitAnchors(data, ks, stores, (*run).learnASC)
}

// learner fits a model for each k to a sample. Each result has the K that was aimed for, and a Model.
type learner func(r *run, t *training, ks []int) ([]*Result, error)

// fitAnchors learns from a sample, and then labels every row in one pass.
func (r *run) fitAnchors(data rows.Source, ks []int, stores []LabelStore, learn learner) ([]*Result, error) {
	t, err := r.drawTraining(data, r.largestK(ks))
	if err != nil {
		return nil, err
	}
	results, err := learn(r, t, ks)
	if err != nil {
		return nil, err
	}
	return results, r.labelAll(results, t, data, stores)
}
