package method

import (
	"math"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/kernel"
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

// surveyDense reads each anchor's radius from how many rows list it as near, and how far its own rows' lists reach.
// Its probes stand for new rows: a row's own anchor is measured as if the row had not helped to place it.
func (t *Training) surveyDense(near kernel.Neighbors, anchors, mix int, dimension float64) *survey {
	listed, squared, members := make([]float32, anchors), make([]float32, anchors), make([]float32, anchors)
	for i := range near.Len() {
		weight := float32(1)
		if t.Weights != nil {
			weight = max(t.Weights[i], 1)
		}
		index, distance := near.At(i)
		members[index[0]] += weight
		for j, anchor := range index {
			listed[anchor] += weight
			squared[index[0]] += weight * distance[j]
		}
	}
	s := &survey{radii: squared}
	for a, count := range listed {
		count = max(count, 1)
		s.radii[a] = float32(t.frame.Unit * math.Sqrt(float64(squared[a]/max(members[a], 1))/float64(near.Count)) * math.Pow(float64(t.Fencing.Rows/count), 1/max(dimension, 1)))
	}
	for i := 0; i < near.Len(); i += t.probeStep(near.Len()) {
		index, distance := near.At(i)
		var sum float32
		for _, d := range distance[1:mix] {
			sum += d
		}
		if count := members[index[0]]; count > 1 {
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
