package segment

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// The weights were chosen on half of the Berkeley images; docs/performance.md reports both halves.
const (
	// lightnessWeight is below 1 because shading changes lightness within one surface.
	lightnessWeight = 0.5
	textureWeight   = 4
	// windowShare is the radius over which texture is measured, as a share of the superpixels' spacing.
	windowShare = 0.3
	// Colour is smoothed more and more as the share of the steps that cancel rises between these.
	plainBelow, texturedAbove = 0.4, 0.8
)

// look is what a cell or a superpixel looks like.
type look struct {
	// colour is CIE L*, a*, b* and opacity, with any texture smoothed away.
	colour quad
	// texture is its strength across, down and along the two diagonals.
	texture quad
}

func (l *look) squaredDistance(to *look) float32 {
	return l.colour.squaredDistance(&to.colour) + l.texture.squaredDistance(&to.texture)
}

// describe returns the look of each cell, given the spacing of the superpixels.
//
// Within a window, the steps of a texture cancel out and those of an edge do not.
// What cancels is the texture's strength, so an edge is not taken for one.
func describe(pool *parallel.Pool, r *reduced, spacing int) ([]look, error) {
	colours := make([]quad, len(r.colour))
	toLab := newLabTable()
	if err := pool.Blocks(len(colours), 4096, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			colours[i] = toLab.convert(r.colour[i])
		}
	}); err != nil {
		return nil, err
	}
	net, gross := r.steps()
	smooth := slices.Clone(colours)
	planes := [][]quad{net, gross, smooth}
	radius := int(windowShare*float64(spacing) + 0.5)
	if err := pool.For(len(planes), func(_, i int) { blur(planes[i], r.width, r.height, radius) }); err != nil {
		return nil, err
	}
	looks, strengths := make([]look, len(colours)), make([]float32, len(colours))
	for i := range strengths {
		for d, steps := range gross[i] {
			strengths[i] += steps - magnitude(net[i][d])
		}
	}
	return looks, pool.Blocks(len(looks), 4096, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			w := purestWindow(strengths, i, r.width, r.height, 2*radius)
			looks[i] = lookOf(&colours[i], &smooth[w], &net[w], &gross[w])
		}
	})
}

// purestWindow returns the cell whose window describes cell i. Where a texture ends, its own window
// holds some of each side, and a band of such cells would pass for a region; the likelier side stands in.
func purestWindow(strengths []float32, i, width, height, reach int) int {
	x, y, weakest, strongest := i%width, i/width, i, i
	for _, j := range [...]int{i - min(reach, x), i + min(reach, width-1-x), i - min(reach, y)*width, i + min(reach, height-1-y)*width} {
		if strengths[j] < strengths[weakest] {
			weakest = j
		} else if strengths[j] > strengths[strongest] {
			strongest = j
		}
	}
	switch {
	case strengths[strongest] < 2*strengths[weakest]:
		return i
	case 2*strengths[i] > strengths[weakest]+strengths[strongest]:
		return strongest
	}
	return weakest
}

// lookOf takes a cell's colour, and the window's means of colour and of the steps with and without their signs.
func lookOf(colour, smooth, net, gross *quad) (l look) {
	var cancelled, total, strongest float32
	for d, steps := range gross {
		strength := 100 * max(steps-magnitude(net[d]), 0)
		l.texture[d] = textureWeight * kernel.Sqrt(strength)
		cancelled, total, strongest = cancelled+strength, total+100*steps, max(strongest, strength)
	}
	share := min(max((cancelled/(total+1e-4)-plainBelow)/(texturedAbove-plainBelow), 0), 1)
	// A colour moves no further than the texture swings, or faint noise would blur an edge of hue.
	share = min(share, 2*strongest/kernel.Sqrt(colour.squaredDistance(smooth)+1e-6))
	l.colour.addScaled(1-share, colour)
	l.colour.addScaled(share, smooth)
	return l
}

func magnitude(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// steps returns each cell's step in brightness in four directions, with and without its sign.
func (r *reduced) steps() (net, gross []quad) {
	net, gross = make([]quad, len(r.colour)), make([]quad, len(r.colour))
	at := func(x, y int) float32 {
		c := &r.colour[min(y, r.height-1)*r.width+min(x, r.width-1)]
		return 0.3*c[0] + 0.59*c[1] + 0.11*c[2]
	}
	for y := range r.height {
		for x := range r.width {
			i, here, right, below, across := y*r.width+x, at(x, y), at(x+1, y), at(x, y+1), at(x+1, y+1)
			net[i] = quad{right - here, below - here, (across - here) / math.Sqrt2, (below - right) / math.Sqrt2}
			gross[i] = quad{magnitude(net[i][0]) + r.grain[i][0], magnitude(net[i][1]) + r.grain[i][1], magnitude(net[i][2]), magnitude(net[i][3])}
		}
	}
	return net, gross
}

// blur smooths a plane in place, by two passes of a box in each direction.
func blur(plane []quad, width, height, radius int) {
	line := make([]quad, max(width, height))
	for range 2 {
		for y := range height {
			boxLine(plane[y*width:], line[:width], 1, radius)
		}
		for x := range width {
			boxLine(plane[x:], line[:height], width, radius)
		}
	}
}

// boxLine replaces len(sums) values, stride apart, by their means within a radius.
func boxLine(values, sums []quad, stride, radius int) {
	var a, b, c, d float32
	for i := range sums {
		v := &values[i*stride]
		a, b, c, d = a+v[0], b+v[1], c+v[2], d+v[3]
		sums[i] = quad{a, b, c, d}
	}
	for i := range sums {
		before, last, lower := max(i-radius, 0)-1, min(i+radius, len(sums)-1), &quad{}
		if before >= 0 {
			lower = &sums[before]
		}
		upper, share := &sums[last], 1/float32(last-before)
		values[i*stride] = quad{(upper[0] - lower[0]) * share, (upper[1] - lower[1]) * share, (upper[2] - lower[2]) * share, (upper[3] - lower[3]) * share}
	}
}

// labTable converts sRGB to CIE L*a*b* under D65, with its two curves tabulated.
type labTable struct{ linear, root curve }

func newLabTable() *labTable {
	t := new(labTable)
	for i := range t.linear {
		v := float64(i) / curveSteps
		t.linear[i], t.root[i] = float32(v/12.92), float32(v*841/108+4.0/29)
		if v > 0.04045 {
			t.linear[i] = float32(math.Pow((v+0.055)/1.055, 2.4))
		}
		if v > 216.0/24389 {
			t.root[i] = float32(math.Cbrt(v))
		}
	}
	return t
}

func (t *labTable) convert(c quad) quad {
	r, g, b := t.linear.at(c[0]), t.linear.at(c[1]), t.linear.at(c[2])
	x := t.root.at(0.4339*r + 0.3762*g + 0.1899*b)
	y := t.root.at(0.2126*r + 0.7152*g + 0.0722*b)
	z := t.root.at(0.0178*r + 0.1095*g + 0.8727*b)
	return quad{lightnessWeight * (116*y - 16), 500 * (x - y), 200 * (y - z), 100 * c[3]}
}

const curveSteps = 1024

// curve is a function on [0, 1], interpolated between equal steps.
type curve [curveSteps + 2]float32

func (c *curve) at(v float32) float32 {
	v *= curveSteps
	i := min(max(int(v), 0), curveSteps)
	return c[i] + (v-float32(i))*(c[i+1]-c[i])
}
