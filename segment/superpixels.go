package segment

import (
	"math"

	"github.com/ascfast/ascfast/parallel"
)

const (
	maxSuperpixels   = 1200
	superpixelRounds = 4
	// compactness is the difference in look that counts as much as one spacing of distance.
	compactness = 8
	// sliverSpacing is the least at which a compact superpixel has many cells that are not on its rim.
	sliverSpacing = 6
)

// superpixel is a compact patch of cells that look alike.
type superpixel struct {
	look
	x, y  float32
	cells int
}

// superpixels covers a reduced picture by SLIC (Achanta et al., 2012): k-means on
// look and position, where a cell considers only the centres that began near it.
type superpixels struct {
	width, height, spacing int
	// columns and rows are those of the grid of first centres.
	columns, rows int
	centres       []superpixel
	// of is the superpixel of each cell.
	of []int32
}

func newSuperpixels(width, height int) *superpixels {
	spacing := cellSizeFor(width, height, maxSuperpixels)
	s := &superpixels{width: width, height: height, spacing: spacing, of: make([]int32, width*height)}
	s.columns, s.rows = parallel.BlockCount(width, spacing), parallel.BlockCount(height, spacing)
	s.centres = make([]superpixel, s.columns*s.rows)
	for y := range height {
		for x := range width {
			s.of[y*width+x] = int32(y/spacing*s.columns + x/spacing)
		}
	}
	return s
}

func (s *superpixels) usualCells() int { return min(s.spacing, s.width) * min(s.spacing, s.height) }

// fit moves the superpixels onto the picture, and drops those left without cells.
func (s *superpixels) fit(pool *parallel.Pool, looks []look) error {
	s.recentre(looks)
	for range superpixelRounds {
		s.dissolveScraps()
		if err := pool.For(s.rows, func(_, row int) { s.assign(looks, row) }); err != nil {
			return err
		}
		s.recentre(looks)
	}
	number, kept := make([]int32, len(s.centres)), s.centres[:0]
	for i, centre := range s.centres {
		if number[i] = int32(len(kept)); centre.cells > 0 {
			kept = append(kept, centre)
		}
	}
	s.centres = kept
	for i, old := range s.of {
		s.of[i] = number[old]
	}
	return nil
}

// dissolveScraps frees the cells of superpixels that have shrunk to a scrap, or to
// a sliver of the mixed colours along an edge. Either would count as much as any other.
func (s *superpixels) dissolveScraps() {
	inner := make([]int, len(s.centres))
	for i, own := range s.of {
		same := func(j int) bool { return j < 0 || j >= len(s.of) || s.of[j] == own }
		if s.spacing < sliverSpacing || same(i-1) && same(i+1) && same(i-s.width) && same(i+s.width) {
			inner[own]++
		}
	}
	for i := range s.centres {
		if cells := s.centres[i].cells; cells < s.usualCells()/3 || inner[i] < cells/5 {
			s.centres[i].cells = 0
		}
	}
}

// assign gives the cells of one row of the grid their nearest centres.
func (s *superpixels) assign(looks []look, row int) {
	pull := compactness * compactness / float32(s.spacing*s.spacing)
	near := make([]int32, 0, 9)
	for column := range s.columns {
		near = near[:0]
		for r := max(row-1, 0); r < min(row+2, s.rows); r++ {
			for c := max(column-1, 0); c < min(column+2, s.columns); c++ {
				if s.centres[r*s.columns+c].cells > 0 {
					near = append(near, int32(r*s.columns+c))
				}
			}
		}
		for y := row * s.spacing; y < min((row+1)*s.spacing, s.height); y++ {
			for x := column * s.spacing; x < min((column+1)*s.spacing, s.width); x++ {
				i := y*s.width + x
				s.of[i] = s.nearest(&looks[i], float32(x), float32(y), pull, s.of[i], near)
			}
		}
	}
}

// nearest starts from the present centre, which rules most others out by position alone.
func (s *superpixels) nearest(l *look, x, y, pull float32, present int32, near []int32) int32 {
	centre := &s.centres[present]
	best, least := present, pull*centre.squaredOffset(x, y)+l.squaredDistance(&centre.look)
	if centre.cells == 0 {
		least = math.MaxFloat32
	}
	for _, j := range near {
		centre := &s.centres[j]
		if d := pull * centre.squaredOffset(x, y); d < least && j != present {
			if d += l.colour.squaredDistance(&centre.colour) + l.texture.squaredDistance(&centre.texture); d < least {
				best, least = j, d
			}
		}
	}
	return best
}

func (p *superpixel) squaredOffset(x, y float32) float32 { return (p.x-x)*(p.x-x) + (p.y-y)*(p.y-y) }

func (s *superpixels) recentre(looks []look) {
	clear(s.centres)
	for y := range s.height {
		for x := range s.width {
			l, sum := &looks[y*s.width+x], &s.centres[s.of[y*s.width+x]]
			sum.colour.addScaled(1, &l.colour)
			sum.texture.addScaled(1, &l.texture)
			sum.x, sum.y, sum.cells = sum.x+float32(x), sum.y+float32(y), sum.cells+1
		}
	}
	for i, sum := range s.centres {
		share := 1 / float32(max(sum.cells, 1))
		mean := superpixel{x: sum.x * share, y: sum.y * share, cells: sum.cells}
		mean.colour.addScaled(share, &sum.colour)
		mean.texture.addScaled(share, &sum.texture)
		s.centres[i] = mean
	}
}
