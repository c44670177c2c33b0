package segment

import (
	"image/color"
	"math"
	"slices"

	"github.com/ascfast/ascfast/parallel"
)

// page is the brightness of each pixel.
type page struct {
	width, height int
	grey          []uint16
}

func readPage(pool *parallel.Pool, src pixels) (*page, error) {
	p := &page{src.width, src.height, make([]uint16, src.width*src.height)}
	behind := backdrop(src)
	return p, pool.Blocks(src.height, bandRows, func(_, top, bottom int) {
		row := make([]color.RGBA64, src.width)
		for y := top; y < bottom; y++ {
			src.read(row, 0, y)
			out := p.grey[y*p.width:][:len(row)]
			for x, c := range row {
				if out[x] = uint16(grey(c)); c.A != 0xffff {
					out[x] = uint16(min(uint32(out[x])+behind*uint32(0xffff-c.A)/0xffff, 0xffff))
				}
			}
		}
	})
}

// backdrop returns the grey that shows through transparent pixels. Around a
// page it is the page's own; behind bare writing it is the opposite.
func backdrop(src pixels) uint32 {
	var brightness, alpha, full int64
	row := make([]color.RGBA64, src.width)
	for y := 0; y < src.height; y += 1 + src.height/256 {
		src.read(row, 0, y)
		for _, c := range row {
			brightness, alpha, full = brightness+int64(grey(c)), alpha+int64(c.A), full+0xffff
		}
	}
	switch {
	case 2*alpha > full:
		return uint32(min(0xffff*float64(brightness)/float64(alpha), 0xffff))
	case 2*brightness > alpha:
		return 0
	}
	return 0xffff
}

// eachTile visits the sorted values of at most side × side pixels from each square tile.
func (p *page) eachTile(size, side int, visit func(sorted []uint16)) {
	var values []uint16
	stride := parallel.BlockCount(size, side)
	for top := 0; top < p.height; top += size {
		for left := 0; left < p.width; left += size {
			values = values[:0]
			for y := top; y < min(top+size, p.height); y += stride {
				for x := left; x < min(left+size, p.width); x += stride {
					values = append(values, p.grey[y*p.width+x])
				}
			}
			slices.Sort(values)
			visit(values)
		}
	}
}

// inkIsLight lets the parts of the page vote: ink pulls the mean away from the median.
// A vote grows slowly with that pull, so that the page's own edge cannot outvote its text.
func (p *page) inkIsLight() bool {
	var light, dark float64
	p.eachTile(max(parallel.BlockCount(max(p.width, p.height), 6), 64), 64, func(sorted []uint16) {
		var pull float64
		for _, v := range sorted {
			pull += float64(v) - float64(sorted[len(sorted)/2])
		}
		light, dark = light+math.Sqrt(max(pull, 0)), dark+math.Sqrt(max(-pull, 0))
	})
	return light > 2*dark // dark ink is far commoner
}

// invert swaps dark and light within the range that the page uses.
func (p *page) invert() {
	ends := slices.Min(p.grey) + slices.Max(p.grey) // may wrap round, as the difference then does
	for i, v := range p.grey {
		p.grey[i] = ends - v
	}
}

const (
	// The paper's brightness is estimated in paperTiles tiles along the longer side.
	paperTiles = 64
	// A dark patch up to 2*strokeTiles tiles wide is taken for ink, and a wider one for shade.
	strokeTiles = 4
	// deepestShade is the least share of the lit paper's brightness that shade can leave. Anything darker is ink.
	deepestShade = 0.2
	// paperLevel leaves room above it for the paper's grain.
	paperLevel = 200
)

// evenLevels returns each pixel's grey level relative to the paper around it, and their histogram.
func (p *page) evenLevels(pool *parallel.Pool) ([]uint8, *histogram, error) {
	size := max(parallel.BlockCount(max(p.width, p.height), paperTiles), 8)
	columns, rows := parallel.BlockCount(p.width, size), parallel.BlockCount(p.height, size)
	gains := p.paper(size, columns)
	for i, paper := range gains {
		gains[i] = paperLevel / paper
	}
	left, right, across := betweenTiles(p.width, size, columns)
	upper, lower, down := betweenTiles(p.height, size, rows)
	levels, total := make([]uint8, len(p.grey)), new(histogram)
	return levels, total, parallel.Reduce(pool, p.height, bandRows, func(_, top, bottom int) *histogram {
		counts, line := new(histogram), make([]float32, columns)
		for y := top; y < bottom; y++ {
			for c := range line {
				line[c] = mix(gains[upper[y]*columns+c], gains[lower[y]*columns+c], down[y])
			}
			out := levels[y*p.width:][:p.width]
			for x, v := range p.grey[y*p.width:][:p.width] {
				out[x] = uint8(min(int32(float32(v)*mix(line[left[x]], line[right[x]], across[x])+0.5), 255))
				counts[out[x]]++
			}
		}
		return counts
	}, func(counts *histogram) {
		for level, count := range counts {
			total[level] += count
		}
	})
}

func mix(a, b, share float32) float32 { return a + share*(b-a) }

// betweenTiles returns, for each pixel of a line, the tiles whose centres flank it and its share of the way.
func betweenTiles(length, size, tiles int) (before, after []int, share []float32) {
	before, after, share = make([]int, length), make([]int, length), make([]float32, length)
	for i := range length {
		at := max((float32(i)+0.5)/float32(size)-0.5, 0)
		before[i], after[i], share[i] = int(at), min(int(at)+1, tiles-1), at-float32(int(at))
	}
	return before, after, share
}

// paper returns the brightness of the paper in each tile: the median, with strokes closed over.
func (p *page) paper(size, columns int) []float32 {
	var medians []float32
	p.eachTile(size, 8, func(sorted []uint16) { medians = append(medians, float32(sorted[len(sorted)/2])) })
	paper := spread(spread(medians, columns, slices.Max), columns, slices.Min)
	lit := max(slices.Max(paper), 1)
	for i := range paper {
		if paper[i] < deepestShade*lit {
			paper[i] = lit
		}
	}
	return paper
}

// spread replaces each tile by the extreme of those within strokeTiles of it.
func spread(tiles []float32, columns int, extreme func([]float32) float32) []float32 {
	out, rows := make([]float32, len(tiles)), len(tiles)/columns
	var lines []float32
	for i := range out {
		x, y := i%columns, i/columns
		lines = lines[:0]
		for v := max(y-strokeTiles, 0); v < min(y+strokeTiles+1, rows); v++ {
			lines = append(lines, extreme(tiles[v*columns+max(x-strokeTiles, 0):v*columns+min(x+strokeTiles+1, columns)]))
		}
		out[i] = extreme(lines)
	}
	return out
}
