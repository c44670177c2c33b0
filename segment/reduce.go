package segment

import (
	"image/color"

	"github.com/ascfast/ascfast/parallel"
)

// maxCells bounds the reduced copy, so that only reading and labelling grow with the picture.
const maxCells = 160_000

// quad is four channels of one cell.
type quad [4]float32

func (q *quad) squaredDistance(to *quad) float32 {
	a, b, c, d := q[0]-to[0], q[1]-to[1], q[2]-to[2], q[3]-to[3]
	return a*a + b*b + c*c + d*d
}

func (q *quad) addScaled(weight float32, other *quad) {
	q[0] += weight * other[0]
	q[1] += weight * other[1]
	q[2] += weight * other[2]
	q[3] += weight * other[3]
}

// reduced is a picture averaged over square cells.
type reduced struct {
	width, height int
	// cell is the side of a cell, in pixels.
	cell int
	// colour is red, green and blue, stretched to span 0 to 1, and alpha.
	colour []quad
	// grain is the texture, across and down, that is too fine for the cells to show.
	grain [][2]float32
	// A channel's value v is stretched to (v - black) * gain.
	black, gain float32
}

func reduce(pool *parallel.Pool, src pixels) (*reduced, error) {
	cell := cellSizeFor(src.width, src.height, maxCells)
	r := &reduced{width: parallel.BlockCount(src.width, cell), height: parallel.BlockCount(src.height, cell), cell: cell}
	r.colour, r.grain = make([]quad, r.width*r.height), make([][2]float32, r.width*r.height)
	err := pool.Blocks(r.height, 8, func(_, top, bottom int) {
		row, above, sums := make([]color.RGBA64, src.width), make([]color.RGBA64, src.width), make([]cellSum, r.width)
		for cy := top; cy < bottom; cy++ {
			clear(sums)
			for y := cy * cell; y < min((cy+1)*cell, src.height); y++ {
				if src.read(row, 0, y); y == cy*cell {
					copy(above, row)
				}
				for cx := range sums {
					sums[cx].add(row[cx*cell:min((cx+1)*cell, src.width)], above[cx*cell:])
				}
				row, above = above, row
			}
			for cx := range sums {
				r.colour[cy*r.width+cx], r.grain[cy*r.width+cx] = sums[cx].means()
			}
		}
	})
	r.stretch()
	return r, err
}

// cellSum adds up the pixels of a cell, and the steps in green between them.
type cellSum struct {
	pixels, red, green, blue, alpha int64
	// Steps across and down, without and with their signs.
	across, down, netAcross, netDown int64
}

func (s *cellSum) add(run, above []color.RGBA64) {
	var red, green, blue, alpha, across, down, greenAbove int64
	left := int64(run[0].G)
	above = above[:len(run)]
	for i := range run {
		c := &run[i]
		g, up := int64(c.G), int64(above[i].G)
		red, green, blue, alpha = red+int64(c.R), green+g, blue+int64(c.B), alpha+int64(c.A)
		across, down, greenAbove, left = across+abs(g-left), down+abs(g-up), greenAbove+up, g
	}
	s.pixels, s.red, s.green, s.blue, s.alpha = s.pixels+int64(len(run)), s.red+red, s.green+green, s.blue+blue, s.alpha+alpha
	s.across, s.down = s.across+across, s.down+down
	s.netAcross, s.netDown = s.netAcross+left-int64(run[0].G), s.netDown+green-greenAbove
}

// means returns the cell's colour and grain. An edge steps one way only, so it leaves no grain.
func (s *cellSum) means() (quad, [2]float32) {
	mean := func(sum int64) float32 { return float32(float64(sum) / float64(s.pixels)) }
	return quad{mean(s.red), mean(s.green), mean(s.blue), mean(s.alpha)},
		[2]float32{mean(s.across - abs(s.netAcross)), mean(s.down - abs(s.netDown))}
}

func abs(v int64) int64 { return (v ^ v>>63) - v>>63 }

// stretch gives a dim picture, or one that fills few of its 16 bits, the contrast of any other.
func (r *reduced) stretch() {
	darkest, brightest := float32(0xffff), float32(0)
	for i, c := range r.colour {
		swing := max(r.grain[i][0], r.grain[i][1])
		darkest, brightest = min(darkest, min(c[0], c[1], c[2])-swing), max(brightest, max(c[0], c[1], c[2])+swing)
	}
	r.black = max(darkest, 0)
	r.gain = 1 / max(min(brightest, 0xffff)-r.black, 1)
	for i, c := range r.colour {
		r.colour[i] = r.stretched(c)
		r.grain[i] = [2]float32{r.grain[i][0] * r.gain, r.grain[i][1] * r.gain}
	}
}

func (r *reduced) stretched(c quad) quad {
	return quad{(c[0] - r.black) * r.gain, (c[1] - r.black) * r.gain, (c[2] - r.black) * r.gain, c[3] * (1.0 / 0xffff)}
}
