package anchor

import "math"

// Radii returns, for each anchor, about the radius that holds the given number of points. It is
// read from how many points list the anchor as near, and from how far the lists of its own points reach.
func (s *Set) Radii(weights []float32, points float64) []float64 {
	members := s.Members(weights)
	listed, radii := make([]float64, len(members)), make([]float64, len(members))
	for i := range s.Near.Len() {
		weight := 1.0
		if weights != nil {
			weight = max(float64(weights[i]), 1)
		}
		var sum float32
		index, squared := s.Near.At(i)
		for j, anchor := range index {
			listed[anchor] += weight
			sum += squared[j]
		}
		radii[index[0]] += weight * float64(sum) / float64(len(index))
	}
	power := 1 / max(s.Dimension(), 1)
	for a, squared := range radii {
		radii[a] = math.Sqrt(squared/max(members[a], 1)) * math.Pow(points/max(listed[a], 1), power)
	}
	return radii
}
