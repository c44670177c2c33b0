package ascfast

import (
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/method/affinity"
	"github.com/ascfast/ascfast/internal/method/nystrom"
	"github.com/ascfast/ascfast/kernel"
)

// MaxNystromLandmarks bounds the landmarks of Nystrom, whose time grows with their cube.
const MaxNystromLandmarks = 10_000

const (
	// nystromLandmarks caps the default, since every row is compared with every landmark.
	nystromLandmarks = 512
	// nystromRows is the least number of rows that the eigenvectors are learned from.
	nystromRows = 10_000
	// maxNystromValues bounds the memory of those rows' affinities to the landmarks.
	maxNystromValues = 1 << 28
)

// learnNystrom is the Nyström extension of Fowlkes, Belongie, Chung and Malik (2004).
func (r *run) learnNystrom(t *training, ks []int) ([]*Result, error) {
	maxK := r.largestK(ks)
	m := r.anchorCount(t.points.Len(), maxK)
	if r.Anchors == 0 {
		m = min(m, max(nystromLandmarks, 4*maxK), MaxNystromLandmarks)
	} else if m > MaxNystromLandmarks {
		return nil, &OptionError{"anchors", fmt.Sprintf("must be at most %d for %s, not %d", MaxNystromLandmarks, r.spell("method", "nystrom"), m)}
	}

	// 1. Landmarks at random.
	r.begin(StageAnchors, 0)
	points, weights := t.thinned(min(max(nystromRows, rowsPerAnchor*m), maxNystromValues/m), r.Seed)
	// As many again let widths be tried on rows that are no landmarks.
	drawn := affinity.Draw(points, weights, 2*m, r.Seed)
	landmarks := drawn[:min(m, len(drawn))]
	r.shared.Settings.Sample, r.shared.Settings.Anchors = points.Len(), len(landmarks)
	sigma, err := r.width(t, func() (float64, error) {
		return affinity.Width(r.solver(), points.Pick(drawn), slices.Max(ks), nystrom.Trial(float64(len(landmarks))/float64(len(drawn))))
	})
	if err != nil {
		return nil, err
	}

	// 2. The top eigenvectors of the affinity that they imply for all rows.
	r.begin(StageEigen, 0)
	basis, err := nystrom.Learn(r.solver(), points, weights, landmarks, sigma, r.topCount(ks))
	if err != nil {
		return nil, r.explainUnderflow(err, "rows")
	}
	r.reportIsolated(len(landmarks)-basis.Landmarks.Len(), len(landmarks), "landmarks")
	mu := r.recordTop(basis.Pairs)

	// 3. k-means on their unit rows.
	r.begin(StageKMeans, 0)
	results := make([]*Result, len(ks))
	for i, k := range ks {
		results[i] = r.resultFor(k, mu)
		mapper := basis.Mapper(t.frame, results[i].K)
		embedding, err := mapper.Embed(r.pool, r.simd, points)
		if err != nil {
			return nil, err
		}
		clusters, err := kmeans.Cluster(r.pool, embedding, weights, results[i].K, r.kmeansOptions())
		if err != nil {
			return nil, err
		}
		results[i].Model = r.newModel(mapper, mapper.Table(clusters.Centres))
	}
	return results, nil
}

// thinned returns at most size of the sample's points, with their weights.
func (t *training) thinned(size int, seed uint64) (points kernel.Points, weights []float32) {
	positions := sample.Positions(t.points.Len(), size, seed)
	if positions == nil {
		return t.points, t.Weights
	}
	points = kernel.NewPoints(size, t.points.Dim)
	for i, position := range positions {
		copy(points.At(i), t.points.At(position))
		if t.Weights != nil {
			weights = append(weights, t.Weights[position])
		}
	}
	return points, weights
}
