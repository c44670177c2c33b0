package segment

import (
	"image/color"
	"slices"

	"github.com/ascfast/ascfast/parallel"
)

// sameColour is the difference, on a scale of 0 to 1, below which colours count as equal.
const sameColour = 0.03

// ballot decides a label by the votes of nearby cells, in which a cell counts
// more the nearer it is and the closer its colour.
type ballot struct {
	votes  [MaxRegions]float32
	voters []uint8
}

func (b *ballot) cast(label uint8, nearness, squaredDifference float32) {
	if b.votes[label] == 0 {
		b.voters = append(b.voters, label)
	}
	b.votes[label] += nearness / (squaredDifference + sameColour*sameColour)
}

// count returns the winner and clears the ballot.
func (b *ballot) count() uint8 {
	winner, most := b.voters[0], float32(0)
	for _, label := range b.voters {
		if b.votes[label] > most {
			winner, most = label, b.votes[label]
		}
		b.votes[label] = 0
	}
	b.voters = b.voters[:0]
	return winner
}

// nearBorder marks the cells that have another label within a radius.
func nearBorder(labels []uint8, width, height, radius int) []bool {
	marked := make([]bool, len(labels))
	for y := range height {
		for x := range width {
			i := y*width + x
			if (x+1 == width || labels[i] == labels[i+1]) && (y+1 == height || labels[i] == labels[i+width]) {
				continue
			}
			for v := max(y+1-radius, 0); v < min(y+1+radius, height); v++ {
				for u := max(x+1-radius, 0); u < min(x+1+radius, width); u++ {
					marked[v*width+u] = true
				}
			}
		}
	}
	return marked
}

// smoothBorders wears the superpixels' corners off the borders, and draws them onto edges.
func smoothBorders(pool *parallel.Pool, r *reduced, labels []uint8, spacing int) error {
	if spacing == 1 {
		return nil // each cell is a superpixel, so there are no corners
	}
	wide, narrow := max(spacing*2/3, 4), max(spacing/3, 2)
	// Wide rounds, which poll every other cell, come first.
	for _, round := range []struct{ radius, stride int }{{wide, 2}, {wide, 2}, {narrow, 1}, {narrow, 1}} {
		before, contested := slices.Clone(labels), nearBorder(labels, r.width, r.height, round.radius/3+1)
		if err := pool.Blocks(r.height, 8, func(_, top, bottom int) {
			var b ballot
			for i := top * r.width; i < bottom*r.width; i++ {
				if contested[i] {
					r.poll(&b, before, &r.colour[i], float32(i%r.width), float32(i/r.width), float32(round.radius)+0.5, round.stride)
					labels[i] = b.count()
				}
			}
		}); err != nil {
			return err
		}
	}
	return nil
}

// poll casts the votes of the cells within reach of the point (x, y), which has the given colour.
func (r *reduced) poll(b *ballot, labels []uint8, colour *quad, x, y, reach float32, stride int) {
	left, right := max(int(x-reach+1), 0), min(int(x+reach)+1, r.width)
	for v := max(int(y-reach+1), 0); v < min(int(y+reach)+1, r.height); v += stride {
		room := reach*reach - (float32(v)-y)*(float32(v)-y)
		for u := left; u < right; u += stride {
			if nearness := room - (float32(u)-x)*(float32(u)-x); nearness > 0 {
				b.cast(labels[v*r.width+u], nearness, colour.squaredDistance(&r.colour[v*r.width+u]))
			}
		}
	}
}

// enlarge labels every pixel of the full picture. One near a border is decided by its own colour.
func enlarge(pool *parallel.Pool, src pixels, r *reduced, labels []uint8) ([]uint8, error) {
	if r.cell == 1 {
		return labels, nil
	}
	// From anywhere in a cell, this reaches one that lies wholly on either side of an edge through it.
	const reach = 1.9
	full, contested := make([]uint8, src.width*src.height), nearBorder(labels, r.width, r.height, 1)
	inCells := func(pixel int) float32 { return (float32(pixel)+0.5)/float32(r.cell) - 0.5 }
	return full, pool.Blocks(src.height, bandRows, func(_, top, bottom int) {
		var b ballot
		colours := make([]color.RGBA64, r.cell)
		for y := top; y < bottom; y++ {
			for cx := range r.width {
				cell, left := y/r.cell*r.width+cx, cx*r.cell
				run := full[y*src.width+left : y*src.width+min(left+r.cell, src.width)]
				if !contested[cell] {
					fill(run, labels[cell])
					continue
				}
				src.read(colours[:len(run)], left, y)
				for i, c := range colours[:len(run)] {
					colour := r.stretched(quad{float32(c.R), float32(c.G), float32(c.B), float32(c.A)})
					r.poll(&b, labels, &colour, inCells(left+i), inCells(y), reach, 1)
					run[i] = b.count()
				}
			}
		}
	})
}

func fill(labels []uint8, label uint8) {
	for i := range labels {
		labels[i] = label
	}
}
