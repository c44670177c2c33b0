package affinity

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
)

type block = linalg.Matrix[float64]

const (
	// maxPower bounds p.
	maxPower = 500
	// leastGain is the share of Σ(1 - λ), the relaxed normalised cut, that raising p by 1 must take off it.
	leastGain = 0.002
	// rankFloor is the share of the largest squared singular value that rounding alone can reach.
	rankFloor = 1e-15
)

// Power returns an orthonormal basis of the left singular vectors of
// W̃^(2p+1)·S, for W̃ = D^-1/2 W D^-1/2 and k columns S of Gaussian noise
// (Boutsidis, Gittens and Kambadur, 2015), with estimates of their eigenvalues.
// It raises p until that no longer pays, and returns it.
func (m *Matrix) Power(k int) (pairs *eigen.Pairs, p int, err error) {
	n := len(m.linked)
	k = min(k, n)
	engine := Engine(m.solver)
	multiply := m.multiplier(engine)
	// The kernels take whole blocks of columns, so those past k stay zero.
	x, y := linalg.NewMatrix[float64](n, linalg.Padded(k)), linalg.NewMatrix[float64](n, linalg.Padded(k))
	fillNoise(x.ColumnRange(0, k), rand.New(rand.NewPCG(m.solver.Seed, 0)))
	var values []float64
	for before := math.Inf(1); ; p++ {
		// Making the columns orthonormal keeps their span, which rounding would otherwise collapse.
		for range min(p+1, 2) {
			if err := multiply(y, x); err != nil {
				return nil, 0, err
			}
			if values, err = linalg.LeftSingular(engine, x, y, k, rankFloor); err != nil {
				return nil, 0, err
			}
		}
		if p == 0 {
			continue
		}
		cut := float64(k) - floats.Sum(values)
		if before-cut <= leastGain*cut+1e-12 || p == maxPower {
			break
		}
		before = cut
	}
	vectors := linalg.Converted[float64](x.ColumnRange(0, k))
	return &eigen.Pairs{Count: k, Values: values, Vectors: vectors.Values, Solver: "power", Converged: true}, p, nil
}

func fillNoise(x block, random *rand.Rand) {
	for i := range x.Rows {
		for j := range x.Columns {
			x.Row(i)[j] = random.NormFloat64()
		}
	}
}

// multiplier returns the function that sets dst to W̃x.
func (m *Matrix) multiplier(e linalg.Engine) func(dst, x block) error {
	n := len(m.linked)
	if m.dense != nil {
		return func(dst, x block) error { return linalg.Mul(e, dst, linalg.Wrap(n, n, m.dense), x) }
	}
	// The kernel sums differences, so grounding each node by minus its row sum leaves -W̃x.
	g := &simd.Graph[float64]{Offsets: m.graph.Offsets, Indices: m.graph.Indices, Weights: make([]float64, len(m.graph.Values)), Ground: make([]float64, n)}
	for i, root := range m.roots {
		for at := g.Offsets[i]; at < g.Offsets[i+1]; at++ {
			g.Weights[at] = m.graph.Values[at] / root / m.roots[g.Indices[at]]
			g.Ground[i] -= g.Weights[at]
		}
	}
	return func(dst, x block) error {
		return e.Pool.Blocks(n, 256, func(_, lo, hi int) {
			simd.Diffuse(e.SIMD, dst.Values, x.Values, x.Values, x.Columns, g, simd.Step[float64]{A: -1}, lo, hi)
		})
	}
}
