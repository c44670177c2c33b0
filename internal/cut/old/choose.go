package cut

import (
	"math"
	"slices"
)

// ChooseK reads the number of clusters from the smallest eigenvalues of a
// normalised Laplacian, ascending from 0. It needs maxK+1 of them, or all that
// the graph has. scores[i] is the evidence for i+1 clusters; the highest wins.
//
// The evidence for k is the gap ln(μₖ/μₖ₋₁) over the largest that shapes
// without clusters show at that place: a line has ln 4 at k = 2, and gaps
// narrow from there. One cluster scores 1, so it wins where no gap stands out.
func ChooseK(mu []float64, maxK int) (k int, scores []float64) {
	const zero = 1e-9
	scores = make([]float64, max(1, min(maxK, len(mu)-1)))
	scores[0] = 1
	if k := min(maxK, len(mu)); k > 1 && mu[len(mu)-1] < zero {
		// There are detached groups as far as the eigenvalues reach.
		return k, append(append(scores[:1], make([]float64, k-2)...), 2)
	}
	// Eigenvalues this far below the rest differ only by the luck of a link or two.
	floor := max(min(1e-5, 1e-4*mu[len(mu)-1]), zero)
	for k := 2; k <= len(scores); k++ {
		scores[k-1] = math.Log((max(mu[k], 0)+floor)/(max(mu[k-1], 0)+floor)) / (0.5 + 2.5/float64(k))
	}
	return slices.Index(scores, slices.Max(scores)) + 1, scores
}
