package cut

import (
	"cmp"
	"math"
	"slices"
)

// isNetwork is [Problem.Structured] for a graph alone, whose nodes are one cluster of labels. Its
// parts must have more modularity than a random graph's, and it must be a small world, as no mesh is.
func (c *cutter) isNetwork(nodes, labels []int32, parts partition) bool {
	// The halves of any smooth similarity reach a little, however dense it is, and many parts of one cloud's neighbours a little more.
	const ofHalves, ofMany = 0.25, 0.3
	var total, within, degree float64
	volumes := map[int32]float64{}
	var order []int32
	for _, i := range nodes {
		neighbors, weights := c.Graph.Row(int(i))
		var squares float64
		volume, part := c.nodes[i].volume, parts.labels[i]
		for at, j := range neighbors {
			if share := weights[at] / volume; j != i {
				if squares += share * share; parts.labels[j] == part {
					within += weights[at]
				}
			}
		}
		if volumes[part] == 0 {
			order = append(order, part)
		}
		if total, volumes[part] = total+volume, volumes[part]+volume; squares > 0 {
			degree += 1 / squares / float64(len(nodes))
		}
	}
	var squares float64
	for _, part := range order {
		squares += volumes[part] / total * volumes[part] / total
	}
	modularity, n := within/total-squares, float64(len(nodes))
	// Guimerà, Sales-Pardo and Amaral (2004) give the modularity of a random graph. Its best halves reach three quarters of that.
	chance := max((1-2/math.Sqrt(n))*math.Pow(2/degree, 2.0/3), ofMany) * (1 - squares*squares)
	return modularity > max(chance, ofHalves) && c.reachesHalf(nodes, labels, c.SmallWorld*math.Log(n)/math.Log(max(degree, 2)))
}

// reachesHalf reports whether half of a cluster is within the given steps of its heaviest node, along links that are not faint.
func (c *cutter) reachesHalf(nodes, labels []int32, steps float64) bool {
	const faint = 0.1
	hub := slices.MaxFunc(nodes, func(a, b int32) int { return cmp.Compare(c.nodes[a].volume, c.nodes[b].volume) })
	seen, reached := make([]bool, len(labels)), []int32{hub}
	seen[hub] = true
	for first := 0; steps >= 1 && first < len(reached); steps-- {
		front := reached[first:]
		first = len(reached)
		for _, i := range front {
			neighbors, weights := c.Graph.Row(int(i))
			least := faint * c.nodes[i].volume / float64(len(neighbors))
			if c.Graph.Dense() {
				least = faint * slices.Max(weights)
			}
			for at, j := range neighbors {
				if !seen[j] && weights[at] >= least && labels[j] == labels[hub] {
					seen[j], reached = true, append(reached, j)
				}
			}
			if 2*len(reached) >= len(nodes) {
				return true
			}
		}
	}
	return false
}
