package graph

import "github.com/ascfast/ascfast/parallel"

// In a sparse network, a chain or a knot of a few nodes that hangs by one edge
// is cheaper to cut off than any community, and takes an eigenvector from it.
// Adding τ to every degree cures that (Qin and Rohe), but spoils meshes, whose
// eigengaps are smaller than the disturbance. So τ is tried only where an
// eigenvector is seen to dangle, and kept only if it raises the modularity.
const (
	// trialShare is that τ, as a share of the mean degree.
	trialShare = 0.1
	// An eigenvector dangles if it rests on under smallShare of an even cluster's
	// nodes, and those either number or have as neighbours fewer than few.
	smallShare = 0.25
	few        = 10
)

// dangles reports whether one of the first count eigenvectors rests on a scrap of a piece that is to have k clusters.
func (s *spectrum) dangles(pool *parallel.Pool, count, k int) (bool, error) {
	concentration := make([]float64, count)
	err := parallel.Reduce(pool, s.Nodes(), nodeBlock, func(_, lo, hi int) []float64 {
		sums := make([]float64, count)
		for i := lo; i < hi; i++ {
			for j, x := range s.vectorsAt(i)[:count] {
				share := s.mass[i] * x * x
				sums[j] += share * share
			}
		}
		return sums
	}, func(sums []float64) {
		for j, sum := range sums {
			concentration[j] += sum
		}
	})
	for j := 1; j < count && err == nil; j++ {
		nodes := 1 / concentration[j]
		if nodes >= smallShare*float64(s.Nodes())/float64(k) {
			continue
		}
		var neighbors float64
		neighbors, err = s.sumOver(pool, func(i int) float64 {
			x := s.vectorsAt(i)[j]
			linked, _ := s.row(i)
			return s.mass[i] * x * x * float64(len(linked))
		})
		if min(nodes, neighbors) < few {
			return true, err
		}
	}
	return false, err
}
