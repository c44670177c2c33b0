package method

import (
	"math"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/method/anchor"
)

// survey is how sparse the sample is, which every clustering's fence is read from.
type survey struct {
	radii []float32
	// Each probed row has its nearest anchor and its sparsity.
	nearest  []int32
	sparsity []float32
}

// probeStep returns the step between the probed rows, out of n.
func (t *Training) probeStep(n int) int { return 1 + n/t.Fencing.Probes }

// surveyDense probes the sample, whose rows are each a mix of so many anchors. The probes stand
// for new rows: a row's own anchor is measured as if the row had not helped to place it.
func (t *Training) surveyDense(set *anchor.Set, mix int) *survey {
	s, near, members := new(survey), set.Near, set.Members(t.Weights)
	for _, radius := range set.Radii(t.Weights, t.Fencing.Rows) {
		s.radii = append(s.radii, float32(min(t.frame.Unit*radius, math.MaxFloat32)))
	}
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
	return s
}

func (s *survey) add(anchors []int32, distance float32) {
	s.nearest, s.sparsity = append(s.nearest, anchors[0]), append(s.sparsity, assign.Sparsity(s.radii, anchors, distance))
}
