package cut

import (
	"math"
	"slices"
)

// ChooseK reads the number of clusters from the smallest eigenvalues of a
// normalised Laplacian, ascending from 0. It needs maxK+1 of them, or all that
// the graph has. scores[i] is the evidence for i+1 clusters; the highest wins.
func ChooseK(mu []float64, maxK int) (k int, scores []float64) {
	scores = make([]float64, max(1, min(maxK, len(mu)-1)))
	scores[0] = math.Log(5)
	floor := max(1e-4*mu[len(mu)-1], 1e-12)
	for i := 1; i < len(scores); i++ {
		scores[i] = math.Log((max(mu[i+1], 0) + floor) / (max(mu[i], 0) + floor))
	}
	return slices.Index(scores, slices.Max(scores)) + 1, scores
}
