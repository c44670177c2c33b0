package ascfast

import (
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/method/affinity"
)

// njw is the method of Ng, Jordan and Weiss (2002): the top eigenvectors of the normalised affinity of all rows.
func (r *run) njw(w *affinity.Matrix, ks []int) ([]*Result, []*eigen.Pairs, error) {
	pairs, err := w.Top(r.topCount(ks))
	if err != nil {
		return nil, nil, err
	}
	mu := r.recordTop(pairs)
	results := make([]*Result, len(ks))
	for i, k := range ks {
		results[i] = r.resultFor(k, mu)
	}
	return results, slices.Repeat([]*eigen.Pairs{pairs}, len(ks)), nil
}
