package ascfast

import (
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/method/affinity"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

// MaxExactRows bounds the rows of NJW and PIC, whose affinity takes 8 bytes for each pair of rows: 5 GB at the limit.
const MaxExactRows = 25_000

// exactMethod returns, for each k, a result with the K to aim for, and the eigenvectors to read it from.
type exactMethod func(r *run, w *affinity.Matrix, ks []int) ([]*Result, []*eigen.Pairs, error)

// fitExact runs a method on the affinity between all rows. Equal rows are one
// point of it, which counts for them all, so they cannot be parted.
func (r *run) fitExact(data rows.Source, ks []int, method exactMethod) ([]*Result, error) {
	n, _ := data.Dims()
	if err := r.checkExactSize(n); err != nil {
		return nil, err
	}
	r.begin(StageRead, 0)
	drawn, err := sample.Draw(r.pool, data, n, r.Seed)
	if err != nil {
		return nil, err
	}
	t, err := r.newTraining(drawn, r.largestK(ks))
	if err != nil {
		return nil, err
	}
	d, err := r.distinctRows(t, data)
	if err != nil {
		return nil, err
	}
	w, err := r.gaussianAffinity(t, d.points, d.counts, slices.Max(ks), "rows")
	if err != nil {
		return nil, err
	}
	r.begin(StageEigen, 0)
	results, pairs, err := method(r, w, ks)
	r.begin(StageKMeans, 0)
	for i := 0; i < len(results) && err == nil; i++ {
		err = r.clusterExact(results[i], w, pairs[i], d)
	}
	return results, err
}

func (r *run) checkExactSize(n int) error {
	if n > MaxExactRows {
		gigabytes := 8e-9 * float64(n) * float64(n)
		return &DataError{Row: -1, Column: -1, Err: fmt.Errorf(
			"%w: %s would need %.1f GB of memory for the affinities of %d rows, and takes at most %d rows; use %s, lsc or nystrom",
			ErrTooLarge, r.Method, gigabytes, n, MaxExactRows, r.spell("method", "asc"))}
	}
	if r.Eigen == Dsyevr && n > eigen.MaxDense {
		return &OptionError{"eigen", fmt.Sprintf("can be dsyevr for at most %d rows, not %d", eigen.MaxDense, n)}
	}
	return nil
}

// distinctRows is the distinct points of the data.
type distinctRows struct {
	points kernel.Points
	// counts is the number of rows that each stands for.
	counts []float64
	// of is each row's point. A row of no weight has its nearest.
	of []int32
}

func (r *run) distinctRows(t *training, data rows.Source) (distinctRows, error) {
	firsts, place := neighbors.Distinct(t.points)
	d := distinctRows{t.points.Pick(firsts), make([]float64, len(firsts)), place}
	// Past this, products of counts could overflow, and copies differ by less than their rounding.
	const mostCopies = 1e15
	copies := min(t.Population/float64(len(place)), mostCopies)
	for i, point := range place {
		if t.Weights == nil {
			d.counts[point]++
		} else {
			d.counts[point] += copies * float64(t.Weights[i])
		}
	}
	if t.Whole() {
		return d, nil
	}
	all, err := t.frame.Points(r.pool, r.simd, data)
	if err != nil {
		return d, err
	}
	near, err := kernel.Nearest(r.pool, r.simd, all, d.points, 1)
	d.of = near.Index
	return d, err
}

// clusterExact runs k-means on the unit rows of the eigenvectors, and fills in the result.
func (r *run) clusterExact(result *Result, w *affinity.Matrix, pairs *eigen.Pairs, d distinctRows) error {
	embedding, err := w.Embed(pairs, result.K)
	if err != nil {
		return err
	}
	weights := make([]float32, len(d.counts))
	for i, count := range d.counts {
		weights[i] = float32(count)
	}
	clusters, err := kmeans.Cluster(r.pool, embedding, weights, result.K, r.kmeansOptions())
	if err != nil {
		return err
	}
	result.spreadToRows(clusters.Labels, embedding, d.of)
	return nil
}

// spreadToRows gives each row the label and embedding of its point, and numbers the clusters by their first rows.
func (result *Result) spreadToRows(labels []int32, embedding kernel.Points, pointOf []int32) {
	result.Embedding, result.Labels, result.Sizes = embedding.Pick(pointOf), make([]int32, len(pointOf)), nil
	number := slices.Repeat([]int32{-1}, result.K)
	for i, point := range pointOf {
		label := &number[labels[point]]
		if *label < 0 {
			*label, result.Sizes = int32(len(result.Sizes)), append(result.Sizes, 0)
		}
		result.Labels[i] = *label
		result.Sizes[*label]++
	}
	result.settleK(len(result.Sizes))
}
