package plot

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"
)

// Central returns a few of each of k clusters' points, the most central first. Unlike a mean, they lie on the cluster whatever its shape.
func Central(x, y []float64, labels []int32, k int) [][]int {
	const candidates = 48
	members := make([][]int, k)
	for i, label := range labels {
		if label >= 0 {
			members[label] = append(members[label], i)
		}
	}
	remoteness := make([]float64, len(labels))
	for c, all := range members {
		few := make([]int, min(len(all), candidates))
		for at := range few {
			few[at] = all[at*len(all)/len(few)]
		}
		for _, i := range few {
			for _, j := range few {
				// The root lets the larger part of a cluster in pieces win.
				remoteness[i] += math.Sqrt(math.Hypot(x[i]-x[j], y[i]-y[j]))
			}
		}
		slices.SortStableFunc(few, func(i, j int) int { return cmp.Compare(remoteness[i], remoteness[j]) })
		members[c] = few
	}
	return members
}

// drawNumbers writes each cluster's number on it, the largest first, wherever there is room.
func (s Scatter) drawNumbers(c canvas, x, y *scale) {
	const mostNumbers = 120
	k := len(s.Colours)
	counts, order := make([]int, k), make([]int32, k)
	for _, label := range s.Labels {
		if label >= 0 {
			counts[label]++
		}
	}
	for label := range order {
		order[label] = int32(label)
	}
	slices.SortStableFunc(order, func(a, b int32) int { return counts[b] - counts[a] })
	central, size := Central(s.X, s.Y, s.Labels, k), float64(labelSize)
	if k > 30 || x.to-x.from < panelWidth {
		size = 9
	}
	radius := badgeRadius(c, k-1, size)
	var taken []point
	for _, label := range order[:min(k, mostNumbers)] {
		for _, i := range central[label] {
			at := point{x.at(s.X[i]), y.at(s.Y[i])}
			if !slices.ContainsFunc(taken, func(p point) bool { return math.Hypot(p.x-at.x, p.y-at.y) < 2*radius+2 }) {
				drawBadge(c, at, int(label), colourOf(s.Colours, label), size, radius)
				taken = append(taken, at)
				break
			}
		}
	}
}

// badgeRadius leaves room for the numbers up to last.
func badgeRadius(c canvas, last int, size float64) float64 {
	return max(0.75*size, c.textWidth(strconv.Itoa(last), size)/2+3.5)
}

// drawBadge writes a number in a ring of its cluster's colour.
func drawBadge(c canvas, at point, number int, colour color.RGBA, size, radius float64) {
	c.dots([]dot{{at, colour}}, radius, 1)
	c.dots([]dot{{at, paper}}, radius-1.8, 1)
	c.text(at, strconv.Itoa(number), size, centre, ink)
}
