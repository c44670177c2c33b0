package plot

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Scatter is a cloud of points, coloured by their labels.
type Scatter struct {
	Title          string
	XLabel, YLabel string
	// X, Y and Labels have one entry a point.
	X, Y   []float64
	Labels []int32
}

func (s Scatter) draw(c canvas, area box) {
	x, y := bulkScale(s.XLabel, s.X), bulkScale(s.YLabel, s.Y)
	f := newFrame(c, area, s.Title, nil, x, y, 1)
	keepShape(x, y)
	f.drawX()
	f.drawY()
	f.drawFloor()
	dots := make([]dot, len(s.Labels))
	for i, label := range s.Labels {
		dots[i] = dot{point{x.at(s.X[i]), y.at(s.Y[i])}, Colour(int(label))}
	}
	// In input order, the last class of a sorted file would cover the others.
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(dots), func(i, j int) { dots[i], dots[j] = dots[j], dots[i] })
	radius := min(4, max(0.9, f.inner.width()/(4*math.Sqrt(float64(len(dots))))))
	c.dots(dots, radius, 0.8)
}

// bulkScale holds the values but for stray ones so remote that the rest would
// shrink to a speck. Those are drawn on the edge.
func bulkScale(label string, values []float64) *scale {
	s := newScale(Axis{Label: label})
	if n := len(values); n > 0 {
		sorted := slices.Sorted(slices.Values(values))
		strays := min(n/20, 1+n/2000)
		lo, hi := sorted[strays], sorted[n-1-strays]
		reach := 2 * (hi - lo)
		for _, v := range sorted {
			if reach == 0 || (v >= lo-reach && v <= hi+reach) {
				s.include(v)
			}
		}
	}
	s.pad(0.04)
	return s
}

// keepShape gives both axes the same units, so that circles stay round, unless
// their ranges differ so much that one would be mostly empty.
func keepShape(x, y *scale) {
	unit := func(s *scale) float64 { return (s.hi - s.lo) / math.Abs(s.to-s.from) }
	narrow, ratio := y, unit(x)/unit(y)
	if ratio < 1 {
		narrow, ratio = x, 1/ratio
	}
	if ratio < 3 {
		narrow.pad((ratio - 1) / 2)
	}
}
