package eigen

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/machine/linalg"
)

const (
	// lightRatio is how far below the mean the mass of a light node is.
	lightRatio = 1e3
	// repairSweeps is the number of Gauss-Seidel sweeps over the light nodes.
	repairSweeps = 4
)

// equation is the problem (D + τI - W)u = μMu, read a row at a time.
type equation struct {
	row  func(node int) ([]int32, []float64)
	mass []float64
	tau  float64
}

// RepairLightNodes recomputes the entries of light nodes from their rows of the
// equation (D + τI - W)u = μMu, which the pairs solve with uᵀMu = 1. Such a node
// hardly counts in any norm, so a solver may leave any value on it, yet its
// entries decide its cluster like anyone's. row returns a node's entries of W.
//
// [Solver.Laplacian] and [Solver.Regularized] do this themselves.
func (p *Pairs) RepairLightNodes(row func(node int) ([]int32, []float64), mass []float64, tau float64) {
	g := &equation{row, mass, tau}
	limit := floats.Sum(g.mass) / float64(len(g.mass)) / lightRatio
	var light []int
	for i, mass := range g.mass {
		if mass < limit {
			light = append(light, i)
		}
	}
	if light == nil {
		return
	}
	// Each then comes after the nodes that it hangs on.
	slices.SortStableFunc(light, func(a, b int) int { return cmp.Compare(g.mass[b], g.mass[a]) })
	u, sum := p.matrix(), make([]float64, p.Count)
	carried := g.carriedBy(light, u)
	bounds := g.trustedBounds(u, limit, carried)
	for _, i := range light {
		for c, v := range u.Row(i) {
			if math.Abs(v) > 10*bounds[c] {
				u.Row(i)[c] = 0
			}
		}
	}
	for range repairSweeps {
		for _, i := range light {
			g.relax(u, i, p.Values, carried, sum)
		}
	}
}

// carriedBy reports, for each vector, whether a real part of its norm lies on the given nodes.
func (g *equation) carriedBy(nodes []int, u linalg.Matrix[float64]) []bool {
	shares, carried := make([]float64, u.Columns), make([]bool, u.Columns)
	for _, i := range nodes {
		for c, v := range u.Row(i) {
			shares[c] += g.mass[i] * v * v
			carried[c] = shares[c] > 1e-3
		}
	}
	return carried
}

// trustedBounds returns each vector's largest entry among those that a solver must have
// got right: on nodes that are not light, or with a share of a norm that light nodes carry.
func (g *equation) trustedBounds(u linalg.Matrix[float64], limit float64, carried []bool) []float64 {
	bounds := make([]float64, u.Columns)
	for i, mass := range g.mass {
		for c, v := range u.Row(i) {
			if mass >= limit || carried[c] && mass*v*v*float64(u.Rows) > 1e-3 {
				bounds[c] = max(bounds[c], math.Abs(v))
			}
		}
	}
	return bounds
}

// relax solves node i's row of the eigenvalue equation for its own entries.
func (g *equation) relax(u linalg.Matrix[float64], i int, values []float64, carried []bool, sum []float64) {
	columns, weights := g.row(i)
	diagonal := g.tau
	for at, j := range columns {
		if int(j) != i {
			diagonal += weights[at]
		}
	}
	if diagonal == 0 {
		clear(u.Row(i))
		return
	}
	clear(sum)
	for at, j := range columns {
		if int(j) != i {
			floats.AddScaled(sum, weights[at]/diagonal, u.Row(int(j)))
		}
	}
	for c, value := range values {
		// A vector that lives on light nodes was solved well there, but for its faintest entries.
		if v := u.Row(i)[c]; carried[c] && g.mass[i]*v*v > 1e-18 {
			continue
		}
		if pivot := 1 - value*(g.mass[i]/diagonal); pivot > 0.2 {
			u.Row(i)[c] = sum[c] / pivot
		}
	}
}
