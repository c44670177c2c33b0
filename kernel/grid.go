package kernel

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/parallel"
)

// MaxGridDim is the most dimensions in which a [Grid] pays.
const MaxGridDim = 3

const (
	gridBoxes = 1 << 14
	// gridRivals is the number of centres that are checked for each box.
	gridRivals = 6
)

// Grid looks up the value of a point's nearest centre without a search,
// wherever all the centres that could be nearest in its box have the same value.
type Grid struct {
	side         int
	origin, gain [MaxGridDim]float32
	values       []int16
}

// NewGrid lays a grid over the bulk of the index's targets. values has one entry
// for each of its cells, below 2¹⁵, or -1 for none. The index has at most MaxGridDim dimensions.
func NewGrid(pool *parallel.Pool, level SIMD, index *Index, values []int32) (*Grid, error) {
	dim, m := index.targets.Dim, index.targets.Len()
	g := &Grid{side: int(math.Pow(gridBoxes, 1/float64(dim)))}
	var diagonal float64
	boxes, column := 1, make([]float32, m)
	for j := range dim {
		for i := range column {
			column[i] = index.targets.At(i)[j]
		}
		low, high := Select(column, m/200), Select(column, m-1-m/200)
		// Boxes stay far wider than the rounding of a coordinate.
		width := max(1.2*(high-low), 1e-4*float32(g.side)*max(-low, high), 1e-10)
		g.origin[j], g.gain[j] = (low+high-width)/2, float32(g.side)/width
		diagonal, boxes = math.Hypot(diagonal, 1/float64(g.gain[j])), boxes*g.side
	}
	middles := NewPoints(boxes, dim)
	for box := range boxes {
		for j, rest := dim-1, box; j >= 0; j, rest = j-1, rest/g.side {
			middles.At(box)[j] = g.origin[j] + (float32(rest%g.side)+0.5)/g.gain[j]
		}
	}
	near, err := Nearest(pool, level, middles, index.centres, gridRivals)
	g.values = slices.Repeat([]int16{-1}, boxes)
	for box := range g.values {
		if onLowEdge(box, g.side, dim) {
			continue
		}
		// A centre further from the middle than the nearest by a diagonal is nearest nowhere in the box.
		cells, squared := near.At(box)
		reach := 1.001*Sqrt(squared[0]) + 1.1*float32(diagonal)
		rival := 1
		for rival < len(cells) && squared[rival] <= reach*reach && values[cells[rival]] == values[cells[0]] {
			rival++
		}
		if rival == index.Cells() || rival < len(cells) && squared[rival] > reach*reach {
			g.values[box] = int16(values[cells[0]])
		}
	}
	return g, err
}

func onLowEdge(box, side, dim int) bool {
	return dim > 0 && (box%side == 0 || onLowEdge(box/side, side, dim-1))
}

// Lookup sets dst to each point's value, or to -1 where only a search can tell.
func (g *Grid) Lookup(dst []int32, points Points) {
	side, values, origin, gain := uint(g.side), g.values, g.origin, g.gain
	if points.Dim == 2 {
		coordinates := points.Values[:2*len(dst)]
		for i := range dst {
			x, y := boxOf(coordinates[2*i], origin[0], gain[0]), boxOf(coordinates[2*i+1], origin[1], gain[1])
			value := int16(-1)
			if x < side && y < side {
				value = values[x*side+y]
			}
			dst[i] = int32(value)
		}
		return
	}
	for i := range dst {
		var box, furthest uint
		for j, coordinate := range points.At(i) {
			x := boxOf(coordinate, origin[j], gain[j])
			box, furthest = box*side+x, max(furthest, x)
		}
		if dst[i] = -1; furthest < side {
			dst[i] = int32(values[box])
		}
	}
}

// boxOf is past the grid's side for a coordinate outside it, except that
// truncation puts those just below it in box 0, which therefore holds no value.
func boxOf(x, origin, gain float32) uint { return uint(int((x - origin) * gain)) }
