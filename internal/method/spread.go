package method

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

// belief is a row's likeliest clusters in order, with shares that sum to 1. It has only a few, so that the cost does not grow with k.
type belief [4]struct {
	cluster int32
	share   float32
}

// spreadBlock is the number of rows that hear of each other's changes within a sweep. Rows come by anchor, so most neighbours share one.
const spreadBlock = 1024

// spread sets each label to the weighted mean of its neighbours', so many times, and then to the likeliest.
// The graphs' columns are the labelled rows, and then one fixed node for each of the k clusters.
func spread(pool *parallel.Pool, labels []int32, k, sweeps int, graphs ...*sparse.CSR[float32]) error {
	now := make([]belief, len(labels)+k)
	for i, label := range slices.Concat(labels, kernel.Sequence(k)) {
		now[i] = belief{{label, 1}}
	}
	before := make([]belief, len(now))
	for range sweeps {
		copy(before, now)
		err := pool.Blocks(len(labels), spreadBlock, func(_, lo, hi int) {
			h := hearing{sums: make([]float32, k), heard: make([]int32, k+1)}
			for i := lo; i < hi; i++ {
				for _, links := range graphs {
					others, weights := links.Row(i)
					for at, other := range others {
						beliefs := before
						if uint(int(other)-lo) < uint(hi-lo) {
							beliefs = now
						}
						h.add(&beliefs[other], weights[at])
					}
				}
				if b := likeliest(h.heard[:h.count], h.sums); b[0].share > 0 {
					now[i], labels[i] = b, b[0].cluster
				}
				h.count = 0
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// hearing is the sum of some beliefs. The first count of heard are the clusters that have any.
type hearing struct {
	sums  []float32
	heard []int32
	count int
}

// add takes no branch, as each would be a coin toss. Every cluster is listed, and overwritten unless it is new.
func (h *hearing) add(b *belief, weight float32) {
	sums, heard, count := h.sums, h.heard, h.count
	for _, entry := range b {
		was := sums[entry.cluster]
		sum := was + weight*entry.share
		sums[entry.cluster], heard[count] = sum, entry.cluster
		count += int(((math.Float32bits(was) - 1) &^ (math.Float32bits(sum) - 1)) >> 31)
	}
	h.count = count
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
