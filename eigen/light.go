package eigen

import (
	"cmp"
	"slices"
)

// lightRatio is how many times the mass of a light node its neighbours have, on average.
const lightRatio = 1e3

// settleLightNodes recomputes the entries of light nodes from their rows of the
// eigenvalue equation. Such a node hardly counts in any norm, so a solver may
// leave any value on it, yet its entries decide its cluster like anyone's.
func (g *graph) settleLightNodes(pairs *Pairs) {
	if g.contrast < lightRatio {
		return
	}
	u, sum := pairs.matrix(), make([]float64, pairs.Count)
	for _, i := range g.lightNodes() {
		columns, weights := g.w.Row(i)
		diagonal := g.links[i] + g.ground[i]
		clear(sum)
		for at, j := range columns {
			if int(j) == i {
				continue
			}
			for c, v := range u.Row(int(j)) {
				sum[c] += weights[at] / diagonal * v
			}
		}
		for c, value := range pairs.Values {
			// Near its own resonance the node carries the eigenvector, and was solved well.
			if pivot := 1 - value*(g.mass[i]/diagonal); pivot > 0.1 {
				u.Row(i)[c] = sum[c] / pivot
			}
		}
	}
}

// lightNodes lists the light nodes from the heaviest down, so that each comes after those that it hangs on.
func (g *graph) lightNodes() []int {
	var light []int
	for i, own := range g.mass {
		columns, weights := g.w.Row(i)
		var around float64
		for at, j := range columns {
			if int(j) != i && weights[at] > 0 {
				around += weights[at] / g.links[i] * g.mass[j]
			}
		}
		if around > lightRatio*own {
			light = append(light, i)
		}
	}
	slices.SortStableFunc(light, func(a, b int) int { return cmp.Compare(g.mass[b], g.mass[a]) })
	return light
}
