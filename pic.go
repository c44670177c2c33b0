package ascfast

import (
	"fmt"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/method/affinity"
)

// pic is power iteration clustering as section 2.2 of the paper describes it:
// NJW, with the left singular vectors of W̃^(2p+1)·S for the eigenvectors.
func (r *run) pic(w *affinity.Matrix, ks []int) ([]*Result, []*eigen.Pairs, error) {
	results, vectors := make([]*Result, len(ks)), make([]*eigen.Pairs, len(ks))
	for i, k := range ks {
		// S has one column for each cluster, so AutoK needs a wider run first.
		var mu []float64
		if k == AutoK {
			survey, _, err := w.Power(r.topCount([]int{k}))
			if err != nil {
				return nil, nil, err
			}
			mu = r.recordTop(survey)
		}
		chosen := r.resultFor(k, mu)
		pairs, p, err := w.Power(chosen.K)
		if err != nil {
			return nil, nil, err
		}
		if k != AutoK {
			chosen = r.resultFor(k, r.recordTop(pairs))
		}
		chosen.Notes = append(chosen.Notes, fmt.Sprintf("the power iteration stopped at p = %d", p))
		results[i], vectors[i] = chosen, pairs
	}
	return results, vectors, nil
}
