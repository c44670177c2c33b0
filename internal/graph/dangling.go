package graph

import (
	"cmp"

	"github.com/ascfast/ascfast/internal/cut/old"
	"github.com/ascfast/ascfast/parallel"
)

// regularize tries ever larger τ for as long as an eigenvector dangles, and returns the trial of the highest modularity.
//
// In a sparse network, a chain or a knot of a few nodes that hangs by one edge
// is cheaper to cut off than any community, and takes an eigenvector from it.
// Shaving such whiskers and adding τ to every degree (Qin and Rohe) cures that, but
// spoils meshes, whose eigengaps are smaller than the disturbance. So it must be needed, and pay.
func (c *cutter) regularize(plain *trial, k int) (*trial, error) {
	pool, best, last := c.Solver.Pool, plain, plain
	// A tenth of the mean degree silences chains. Knots may need all of it.
	for _, share := range []float64{0.1, 1} {
		dangles, err := last.dangles(pool, k == AutoK)
		if err != nil || !dangles {
			return best, err
		}
		if last, err = c.cutWith(k, share); err != nil {
			return nil, err
		}
		if err := cmp.Or(c.judge(best), c.judge(last)); err != nil {
			return nil, err
		}
		if last.modularity > best.modularity {
			best = last
		}
	}
	return best, nil
}

// An eigenvector dangles if it rests on under smallShare of an even cluster's
// nodes, and those would be a fragment if detached, or have fewer than fewNeighbors.
const (
	smallShare   = 0.25
	fewNeighbors = 10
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
		if nodes < s.fragmentLimit() || neighbors < fewNeighbors {
			return true, err
		}
	}
	return false, err
}

func (g *Graph) fragmentLimit() float64 { return cut.FragmentLimit([]float64{float64(g.Nodes())}) }
