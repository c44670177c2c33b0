package kernel

import "github.com/ascfast/ascfast/parallel"

// Partition groups points by the centre that they are nearest to.
type Partition struct {
	Centres Points
	// Nearest has each point's cell and its squared distance from that centre.
	Nearest Neighbors

	order, ends []int32
}

// NewPartition assigns every point to the cell of its nearest centre.
func NewPartition(pool *parallel.Pool, level SIMD, points, centres Points) (*Partition, error) {
	nearest, err := Nearest(pool, level, points, centres, 1)
	if err != nil {
		return nil, err
	}
	p := &Partition{Centres: centres, Nearest: nearest}
	p.group()
	return p, nil
}

// Route refills p, reusing its memory, with the points by their cell of the index.
func (s *Searcher) Route(p *Partition, points Points, index *Index) {
	n := points.Len()
	p.Centres = index.centres
	p.Nearest = Neighbors{1, Resize(p.Nearest.Index, n), Resize(p.Nearest.Distance, n)}
	for len(s.sequence) < max(n, index.Cells()) {
		s.sequence = append(s.sequence, int32(len(s.sequence)))
	}
	if index.Shortlisted() {
		clear(p.Nearest.Index)
		clear(p.Nearest.Distance)
	} else {
		s.scan(p.Nearest, points, s.sequence[:n], index.centres, s.sequence[:index.Cells()])
	}
	p.group()
}

// group is a counting sort of the points by cell.
func (p *Partition) group() {
	p.order = Resize(p.order, len(p.Nearest.Index))
	p.ends = Resize(p.ends, p.Centres.Len()+1)
	clear(p.ends)
	for _, cell := range p.Nearest.Index {
		p.ends[cell+1]++
	}
	var start int32
	for cell, size := range p.ends {
		p.ends[cell] = start
		start += size
	}
	for i, cell := range p.Nearest.Index {
		p.order[p.ends[cell+1]] = int32(i)
		p.ends[cell+1]++
	}
}

// Order returns all points, cell after cell, without a copy.
func (p *Partition) Order() []int32 { return p.order }

// Cells returns the number of cells, empty ones included.
func (p *Partition) Cells() int { return p.Centres.Len() }

// Members returns the points of a cell in ascending order, without a copy.
func (p *Partition) Members(cell int) []int32 { return p.order[p.ends[cell]:p.ends[cell+1]] }
