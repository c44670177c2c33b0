package method

import (
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// belief is a row's likeliest clusters in order, with shares that sum to 1. It has only a few, so that the cost does not grow with k.
type belief [4]struct {
	cluster int32
	share   float32
}

// spread sets each label to the weighted mean of its neighbours', in place and so many times, and then to the likeliest.
// The graphs' columns are the labelled rows, and then one fixed node for each of the k clusters.
func spread(labels []int32, k, sweeps int, graphs ...*sparse.CSR[float32]) {
	beliefs, sums := make([]belief, len(labels)+k), make([]float32, k)
	for i, label := range slices.Concat(labels, kernel.Sequence(k)) {
		beliefs[i] = belief{{label, 1}}
	}
	var heard []int32
	for range sweeps {
		for i := range labels {
			heard = heard[:0]
			for _, links := range graphs {
				others, weights := links.Row(i)
				for at, other := range others {
					for _, b := range &beliefs[other] {
						if b.share == 0 {
							break
						}
						if sums[b.cluster] == 0 {
							heard = append(heard, b.cluster)
						}
						sums[b.cluster] += weights[at] * b.share
					}
				}
			}
			if b := likeliest(heard, sums); b[0].share > 0 {
				beliefs[i], labels[i] = b, b[0].cluster
			}
		}
	}
}

// likeliest returns the belief that the sums of the listed clusters make, and clears them.
func likeliest(clusters []int32, sums []float32) (b belief) {
	for _, cluster := range clusters {
		for at := range b {
			if sums[cluster] > b[at].share {
				copy(b[at+1:], b[at:])
				b[at].cluster, b[at].share = cluster, sums[cluster]
				break
			}
		}
		sums[cluster] = 0
	}
	var total float32
	for _, entry := range &b {
		total += entry.share
	}
	for at := 0; at < len(b) && total > 0; at++ {
		b[at].share /= total
	}
	return b
}
