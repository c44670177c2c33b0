package neighbors

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

const (
	// groupSize is the most points that search, or are searched, in one step.
	groupSize = 256
	// slack widens every bound by far more than float32 rounding can move a distance.
	slack = 1e-3
)

// Dense returns the count nearest points of every point, the point itself among them.
//
// The points are divided into the Voronoi cells of a few of them. A cell is
// skipped when its border is further than the neighbours found so far, which
// is exact, and leaves little to search where the data has few dimensions.
func Dense(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, count int, advance func(points int)) (kernel.Neighbors, error) {
	if count > mostInLanes {
		return many(pool, level, points, count, advance)
	}
	cells, err := newCells(pool, level, points)
	if err != nil {
		return kernel.Neighbors{}, err
	}
	type group struct {
		cell int32
		ids  []int32
	}
	var groups []group
	for cell, members := range cells.members {
		for ids := range slices.Chunk(members, groupSize) {
			groups = append(groups, group{int32(cell), ids})
		}
	}
	near := kernel.NewNeighbors(points.Len(), count)
	searches := make([]cellSearch, pool.Threads())
	err = pool.Try(len(groups), func(worker, i int) error {
		s := &searches[worker]
		s.start(cells, groups[i].cell, groups[i].ids, count)
		if err := s.run(pool); err != nil {
			return err
		}
		s.finish(near)
		advance(len(groups[i].ids))
		return nil
	})
	return near, err
}

// cells holds points in the order of their Voronoi cells.
type cells struct {
	level           kernel.SIMD
	points, centres kernel.Points
	members         [][]int32 // rows of points
	original        []int32   // the caller's number for each row of points
}

func newCells(pool *parallel.Pool, level kernel.SIMD, points kernel.Points) (*cells, error) {
	n := points.Len()
	chosen := make([]int32, max(1, min(2*int(math.Sqrt(float64(n))), n/(groupSize/2))))
	for i := range chosen {
		chosen[i] = int32(i * n / len(chosen))
	}
	c := &cells{level: level, centres: points.Pick(chosen), members: make([][]int32, len(chosen))}
	nearest, err := kernel.Nearest(pool, level, points, c.centres, 2)
	if err != nil {
		return nil, err
	}
	for i := range n {
		cell := nearest.Index[i*nearest.Count]
		c.members[cell] = append(c.members[cell], int32(i))
	}
	// Points with the same second centre lie together, so the lanes of a panel skip the same cells.
	second := func(i int32) int32 { return nearest.Index[(int(i)+1)*nearest.Count-1] }
	err = pool.For(len(c.members), func(_, cell int) {
		slices.SortFunc(c.members[cell], func(a, b int32) int { return cmp.Compare(second(a), second(b)) })
	})
	c.original = slices.Concat(c.members...)
	c.points = points.Pick(c.original)
	rest := kernel.Sequence(n)
	for cell, members := range c.members {
		c.members[cell], rest = rest[:len(members)], rest[len(members):]
	}
	return c, err
}

// cellSearch finds the neighbours of some points of one cell.
type cellSearch struct {
	*cells
	own    int32
	panels []panel
	others []otherCell
}

// panel is the state of up to Lanes points.
type panel struct {
	ids      []int32
	values   []float32
	toOwn    [kernel.Lanes]float32 // squared distances from the own centre
	distance []float32
	index    []int32
}

type otherCell struct {
	cell int32
	gap  float32 // the distance between its centre and the own one
}

func (s *cellSearch) start(c *cells, own int32, ids []int32, count int) {
	if s.cells == nil || s.own != own {
		s.cells, s.own = c, own
		s.orderOthers()
	}
	dim := c.points.Dim
	s.panels = kernel.Resize(s.panels, parallel.BlockCount(len(ids), kernel.Lanes))
	for i := range s.panels {
		p := &s.panels[i]
		p.ids = ids[i*kernel.Lanes : min(len(ids), (i+1)*kernel.Lanes)]
		p.values = kernel.Resize(p.values, dim*kernel.Lanes)
		p.distance, p.index = kernel.Resize(p.distance, count*kernel.Lanes), kernel.Resize(p.index, count*kernel.Lanes)
		for slot := range p.distance {
			p.distance[slot], p.index[slot] = float32(math.Inf(1)), p.ids[0]
		}
		c.level.Pack(p.values, c.points.Values, dim, p.ids)
		c.level.Distances(p.toOwn[:], p.values, c.centres.Values, dim, []int32{own})
	}
}

func (s *cellSearch) orderOthers() {
	s.others = s.others[:0]
	for cell, members := range s.members {
		if len(members) > 0 {
			squared := s.level.SquaredDistance(s.centres.At(cell), s.centres.At(int(s.own)))
			s.others = append(s.others, otherCell{int32(cell), kernel.Sqrt(squared)})
		}
	}
	slices.SortFunc(s.others, func(a, b otherCell) int { return cmp.Compare(a.gap, b.gap) })
}

// run visits the cells, nearest first, until every border is out of reach.
func (s *cellSearch) run(pool *parallel.Pool) error {
	for _, other := range s.others {
		if other.gap/2 > s.reach()*(1+slack) {
			break
		}
		for targets := range slices.Chunk(s.members[other.cell], groupSize) {
			for i := range s.panels {
				if p := &s.panels[i]; s.mayImprove(p, other) {
					s.level.Nearest(p.distance, p.index, p.values, s.points.Values, s.points.Dim, targets)
				}
			}
		}
		if err := pool.Err(); err != nil {
			return err
		}
	}
	return nil
}

// reach bounds the distance from the own centre of any neighbour that is still to be found.
func (s *cellSearch) reach() float32 {
	var toOwn, worst float32
	for i := range s.panels {
		p := &s.panels[i]
		for lane, distance := range p.worst() {
			if distance > worst {
				worst = distance
			}
			if p.toOwn[lane] > toOwn {
				toOwn = p.toOwn[lane]
			}
		}
	}
	return kernel.Sqrt(toOwn) + kernel.Sqrt(worst)
}

// mayImprove reports whether a point of the panel is nearer to the plane
// between its own cell and the other than to its worst neighbour.
func (s *cellSearch) mayImprove(p *panel, other otherCell) bool {
	var toOther [kernel.Lanes]float32
	s.level.Distances(toOther[:], p.values, s.centres.Values, s.points.Dim, []int32{other.cell})
	for lane, worst := range p.worst() {
		excess := toOther[lane]*(1-slack) - p.toOwn[lane]*(1+slack)
		if worst > 0 && (excess <= 0 || !(excess > 2*other.gap*kernel.Sqrt(worst))) {
			return true
		}
	}
	return false
}

func (p *panel) worst() *[kernel.Lanes]float32 {
	return (*[kernel.Lanes]float32)(p.distance[len(p.distance)-kernel.Lanes:])
}

// finish writes the neighbours out under the caller's numbers.
func (s *cellSearch) finish(dst kernel.Neighbors) {
	for i := range s.panels {
		p := &s.panels[i]
		for slot, row := range p.index {
			p.index[slot] = s.original[row]
		}
		ids := s.original[p.ids[0]:][:len(p.ids)]
		simd.Unpack(dst.Distance, p.distance, ids)
		simd.Unpack(dst.Index, p.index, ids)
	}
}
