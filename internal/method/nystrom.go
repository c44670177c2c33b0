package method

import (
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/method/affinity"
	"github.com/ascfast/ascfast/internal/method/nystrom"
	"github.com/ascfast/ascfast/internal/work"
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

// nystrom is the Nyström extension of Fowlkes, Belongie, Chung and Malik (2004).
func (t *Training) nystrom() (*Problem, error) {
	m := t.AnchorCount(t.points.Len())
	if t.Anchors == 0 {
		m = min(m, max(nystromLandmarks, 4*t.sizedFor()), MaxNystromLandmarks)
	} else if m > MaxNystromLandmarks {
		return nil, refuse("anchors", "must be at most %d for %s, not %d", MaxNystromLandmarks, t.Spell("method", "nystrom"), m)
	}

	// 1. Landmarks at random.
	t.Begin(work.Anchors, 0)
	points, weights := t.thinned(min(max(nystromRows, t.RowsPerAnchor*m), maxNystromValues/m))
	// As many again let widths be tried on rows that are no landmarks.
	drawn := affinity.Draw(points, weights, 2*m, t.Seed)
	landmarks := drawn[:min(m, len(drawn))]
	t.Facts.Sample, t.Facts.Anchors = points.Len(), len(landmarks)
	sigma, err := t.width(func(k int) (float64, error) {
		return affinity.Width(t.Solver, points.Pick(drawn), k, nystrom.Trial(float64(len(landmarks))/float64(len(drawn))))
	})
	if err != nil {
		return nil, err
	}

	// 2. k-means on the unit rows of the top eigenvectors of the affinity that they imply for all rows.
	var basis *nystrom.Basis
	embed := func(k int) (_ *cut.Embedding, err error) {
		if basis == nil || k > t.K {
			if basis, err = nystrom.Learn(t.Solver, points, weights, landmarks, sigma, max(k, t.K)+1); err != nil {
				return nil, t.explainUnderflow(err, "rows")
			}
		}
		t.Facts.Isolated, t.Facts.Nodes, t.Facts.Noun = len(landmarks)-basis.Landmarks.Len(), len(landmarks), "landmarks"
		u, err := basis.Mapper(t.frame, k).Embed(t.Pool, t.SIMD, points)
		e := ofAffinity(basis.Pairs, u)
		e.Weights = weights
		return e, err
	}
	return &Problem{Problem: cut.Problem{Embed: embed}, tabulate: func(found *cut.Clustering) (assign.Mapper, *assign.Table) {
		mapper := basis.Mapper(t.frame, found.Centres.Dim)
		return mapper, mapper.Table(found.Centres)
	}}, nil
}

// thinned returns at most size of the sample's points, with their weights.
func (t *Training) thinned(size int) (points kernel.Points, weights []float32) {
	positions := sample.Positions(t.points.Len(), size, t.Seed)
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
