package metrics

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// ErrOneCluster is returned where an index needs two clusters or more.
var ErrOneCluster = errors.New("metrics: the Davies-Bouldin index needs at least two clusters")

// DaviesBouldin returns the mean, over the clusters, of the worst ratio of two
// clusters' summed spreads to the distance between their centroids (Davies and
// Bouldin, 1979). Lower is better. It reads the data twice and ignores row weights.
func DaviesBouldin(pool *parallel.Pool, data rows.Source, labels []int32) (float64, error) {
	n, d := data.Dims()
	if n != len(labels) || d == 0 {
		return 0, fmt.Errorf("metrics: %d labels do not match %d rows of %d columns", len(labels), n, d)
	}
	g := group(data, labels)
	if len(g.sizes) < 2 {
		return 0, ErrOneCluster
	}
	centroids, err := g.means(pool, d, func(sum, row []float64, _ int) { floats.Add(sum, row) })
	if err != nil {
		return 0, err
	}
	centroid := func(cluster int) []float64 { return centroids[cluster*d:][:d] }
	spreads, err := g.means(pool, 1, func(sum, row []float64, cluster int) {
		sum[0] += floats.Distance(row, centroid(cluster), 2)
	})
	if err != nil {
		return 0, err
	}
	worst := make([]float64, len(spreads))
	err = pool.For(len(worst), func(_, i int) {
		for j := range worst {
			if apart := floats.Distance(centroid(i), centroid(j), 2); apart != 0 {
				worst[i] = math.Max(worst[i], (spreads[i]+spreads[j])/apart)
			}
		}
	})
	return floats.Sum(worst) / float64(len(worst)), err
}

// grouped is data whose clusters are numbered from 0.
type grouped struct {
	data    rows.Source
	labels  []int32
	numbers numbering
	sizes   []float64
}

func group(data rows.Source, labels []int32) *grouped {
	g := &grouped{data: data, labels: labels, numbers: numbering{}}
	for _, label := range labels {
		cluster := g.numbers.of(uint32(label))
		g.sizes = extend(g.sizes, cluster+1)
		g.sizes[cluster]++
	}
	return g
}

// means averages, over each cluster's rows, the width values that add adds to sum.
func (g *grouped) means(pool *parallel.Pool, width int, add func(sum, row []float64, cluster int)) ([]float64, error) {
	type part struct {
		sums []float64
		err  error
	}
	const blockValues = 1 << 16
	n, d := g.data.Dims()
	total := part{sums: make([]float64, len(g.sizes)*width)}
	scratch := make([]rows.Scratch, pool.Threads())
	// A block has at least a row for each cluster, so that its sums cost less than its rows.
	err := parallel.Reduce(pool, n, max(blockValues/d, len(g.sizes)), func(worker, lo, hi int) part {
		block, err := g.data.Read(lo, hi-lo, &scratch[worker])
		if err != nil {
			return part{err: err}
		}
		sums, row := make([]float64, len(total.sums)), make([]float64, d)
		for i, label := range g.labels[lo:hi] {
			for j := range row {
				row[j] = block.At(i*d + j)
			}
			cluster := g.numbers[uint32(label)]
			add(sums[cluster*width:][:width], row, cluster)
		}
		return part{sums: sums}
	}, func(p part) {
		if total.err = cmp.Or(total.err, p.err); total.err == nil {
			floats.Add(total.sums, p.sums)
		}
	})
	for cluster, size := range g.sizes {
		floats.Scale(1/size, total.sums[cluster*width:][:width])
	}
	return total.sums, cmp.Or(err, total.err)
}
