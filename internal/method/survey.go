package method

import (
	"math"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/kernel"
)

// survey is how sparse the sample is, which every clustering's fence is read from.
type survey struct {
	radii []float32
	// Each probed row has its nearest anchor and its sparsity.
	nearest  []int32
	sparsity []float32
}

// probeStep returns the step between the probed rows, out of n. A fit that marks no outliers spends less on them.
func (t *Training) probeStep(n int) int {
	const fewer = 8
	if t.Outliers {
		return 1 + n/t.Fencing.Probes
	}
	return 1 + n/max(t.Fencing.Probes/fewer, t.Facts.Anchors)
}

// surveyDense probes the sample. The probes stand for new rows: a row's own
// anchor is measured as if the row had not helped to place it.
func (t *Training) surveyDense(set *anchor.Set, mapper *assign.Dense) (*survey, error) {
	s := new(survey)
	for _, radius := range set.Radii(t.Weights, t.Fencing.Rows) {
		s.radii = append(s.radii, float32(min(t.frame.Unit*radius, math.MaxFloat32)))
	}
	if t.moved {
		return s, t.probeRows(s, mapper)
	}
	near, members, mix := set.Near, set.Members(t.Weights), mapper.Neighbors
	for i := 0; i < near.Len(); i += t.probeStep(near.Len()) {
		index, distance := near.At(i)
		var sum float32
		for _, d := range distance[1:mix] {
			sum += d
		}
		if count := float32(members[index[0]]); count > 1 {
			sum += min(distance[0]*count*count/(count-1)/(count-1), distance[min(mix, len(distance)-1)])
		} else {
			sum += distance[min(mix, len(distance)-1)]
		}
		s.add(index[:mix], float32(t.frame.Unit*math.Sqrt(float64(sum)/float64(mix))))
	}
	return s, nil
}

// probeRows maps short runs of the sample's own rows, where the points are not theirs. That costs more, so it takes fewer.
func (t *Training) probeRows(s *survey, mapper *assign.Dense) error {
	const run, fewer = 32, 4
	n, _ := t.Dims()
	worker := mapper.NewWorker(t.SIMD, assign.NewTable(assign.DenseScores(kernel.NewPoints(mapper.Anchors(), 1)), kernel.Points{}))
	for first := 0; first < n; first += run * t.probeStep(fewer*n) {
		p, distances, err := worker.Map(t.Sample, first, min(run, n-first))
		if err != nil {
			return t.Locate(err)
		}
		for i, distance := range distances {
			anchors, _ := p.Row(i)
			s.add(anchors, distance)
		}
	}
	return nil
}

func (s *survey) add(anchors []int32, distance float32) {
	s.nearest, s.sparsity = append(s.nearest, anchors[0]), append(s.sparsity, assign.Sparsity(s.radii, anchors, distance))
}
