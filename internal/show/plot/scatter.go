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
	// Colours, if set, has an index for [Colour] for each label, and the clusters then bear their numbers.
	Colours []int
	// Map leaves out the axes, whose values mean nothing.
	Map bool
}

func (s Scatter) draw(c canvas, area box) {
	x, y := bulkScale(s.XLabel, s.X, s.Labels), bulkScale(s.YLabel, s.Y, s.Labels)
	inner := s.drawFrame(c, area, x, y)
	dots := make([]dot, len(s.Labels))
	for i, label := range s.Labels {
		dots[i] = dot{point{x.at(s.X[i]), y.at(s.Y[i])}, colourOf(s.Colours, label)}
	}
	// In input order, the last class of a sorted file would cover the others.
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(dots), func(i, j int) { dots[i], dots[j] = dots[j], dots[i] })
	radius := min(4, max(0.9, inner.width()/(5*math.Sqrt(float64(len(dots))))))
	if c.dots(dots, radius, 0.8); len(s.Colours) > 1 {
		s.drawNumbers(c, x, y)
	}
}

// drawFrame fits the scales to the room that it returns.
func (s Scatter) drawFrame(c canvas, area box, x, y *scale) box {
	if s.Map {
		area = drawTitle(c, area, s.Title)
		c.text(point{area.left, area.top + 4}, s.XLabel, labelSize, start, muted)
		x.from, x.to, y.from, y.to = area.left, area.right, area.bottom, area.top+lineHeight
		keepShape(x, y)
		return area
	}
	f := newFrame(c, area, s.Title, nil, x, y, 1)
	keepShape(x, y)
	f.drawX()
	f.drawY()
	f.drawFloor()
	return f.inner
}

// bulkScale holds the values but for stray ones so remote that the rest would
// shrink to a speck. Those are drawn on the edge.
func bulkScale(label string, values []float64, labels []int32) *scale {
	s := newScale(Axis{Label: label})
	lo, hi := coreRange(values, labels)
	reach := 3 * (hi - lo)
	for _, v := range values {
		if !(reach > 0) || (v >= lo-reach && v <= hi+reach) {
			s.include(v)
		}
	}
	s.pad(0.04)
	return s
}

// coreRange spans the middle nine tenths of every cluster of ten points or
// more, so that a rare cluster stays in view while strays do not.
func coreRange(values []float64, labels []int32) (lo, hi float64) {
	clusters := map[int32][]float64{}
	for i, label := range labels {
		clusters[label] = append(clusters[label], values[i])
	}
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, members := range clusters {
		if n := len(members); n >= 10 {
			slices.Sort(members)
			strays := 1 + n/20
			lo, hi = min(lo, members[strays]), max(hi, members[n-1-strays])
		}
	}
	return lo, hi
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
