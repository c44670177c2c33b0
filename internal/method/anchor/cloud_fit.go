package anchor

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/kernel"
)

// step gives each open point its count nearest of some clouds, and fits each cloud to
// the points that it is nearest to. It returns those that have members and a radius.
func (c *Cover) step(clouds []cloud, count int, fit func(a *cloud, cell []int32)) ([]cloud, error) {
	if len(clouds) == 0 {
		return nil, nil
	}
	list, err := kernel.NewShortlist(c.pool, meansOf(clouds))
	if err != nil {
		return nil, err
	}
	c.near.Count, c.searched = min(count, len(clouds)), len(clouds)
	if err := list.Search(c.pool, c.level, c.near, c.points, c.open); err != nil {
		return nil, err
	}
	nearest := make([]int32, len(c.open))
	for at, i := range c.open {
		nearest[at] = c.near.Index[int(i)*c.near.Count]
	}
	cells := graph.NewMembers(nearest, len(clouds))
	err = c.pool.For(len(clouds), func(_, a int) {
		cell := cells.Of(a)
		for j, at := range cell {
			cell[j] = c.open[at]
		}
		if clouds[a].number = int32(a); len(cell) > 1 {
			fit(&clouds[a], cell)
		} else {
			clouds[a].members = nil
		}
	})
	return slices.DeleteFunc(clouds, func(a cloud) bool { return len(a.members) < 2 || !(a.radius > 0) }), err
}

// found makes a cloud of a seed and the points that are about as near to it as the nearest. Copies of the seed say nothing.
func (c *Cover) found(a *cloud, cell []int32) {
	distance := c.near.Distance
	byExcess := func(i, j int32) int { return cmp.Compare(c.excess(i, distance[i]), c.excess(j, distance[j])) }
	var nearest []int32
	for _, i := range cell {
		if distance[i] == 0 {
			a.members = append(a.members[:0], i)
		} else if len(nearest) < c.Founders-1 || byExcess(i, nearest[len(nearest)-1]) < 0 {
			at, _ := slices.BinarySearchFunc(nearest, i, byExcess)
			nearest = slices.Insert(nearest, at, i)[:min(len(nearest)+1, c.Founders-1)]
		}
	}
	for _, i := range nearest {
		if distance[i] <= c.Kinship*distance[nearest[0]] {
			a.members = append(a.members, i)
		}
	}
	if len(a.members) > 1 {
		c.average(a, make([]float32, len(a.members)))
	}
}

// excess returns how much further point i is from something than from the centre of all
// points. Squared distances alone would vary mostly with the point, and favour any mean near the centre.
func (c *Cover) excess(i int32, squared float32) float32 { return squared - c.fromCentre[i] }

// refit makes a cloud of the points of its cell that are more like its members than like strangers.
// Unless it is the last fit, it takes only the likest few: a mean that strangers have diluted draws more of them.
func (c *Cover) refit(a *cloud, cell []int32, last bool) {
	const repeats, probes = 2, 64
	var others []float32
	for at := 0; at < len(cell); at += 1 + len(cell)/probes {
		_, squared := c.near.At(int(cell[at]))
		other := c.served[cell[at]]
		if len(squared) > 1 {
			other = min(other, squared[len(squared)-1])
		}
		others = append(others, c.excess(cell[at], other))
	}
	// A stranger has, on average, the excess of the centre itself, and less if it came because no rival was nearer.
	rival := kernel.Select(others, len(others)/2)
	limit := func(reach float32) float32 {
		a.gap = min(rival, c.level.SquaredDistance(a.mean, c.centre)) - a.excess
		return a.excess + reach*a.gap
	}
	farthest := limit((1 + c.Reach) / 2)
	cell = slices.DeleteFunc(cell, func(i int32) bool { return c.excess(i, c.near.Distance[int(i)*c.near.Count]) > farthest })
	excess, own := make([]float32, len(cell)), make([]float32, len(cell))
	for at, i := range cell {
		excess[at] = c.excess(i, c.near.Distance[int(i)*c.near.Count])
	}
	for repeat := range repeats {
		most, before := limit(c.Reach), a.members
		if room := len(before) + len(before)/2; !last && room < len(cell) {
			most = min(most, kernel.Select(slices.Clone(excess), room))
		}
		a.members = nil
		for at, i := range cell {
			if excess[at] <= most {
				a.members = append(a.members, i)
			}
		}
		if len(a.members) < 2 || repeat > 0 && slices.Equal(a.members, before) {
			break
		}
		c.average(a, own)
		for at, member := 0, 0; at < len(cell) && repeat+1 < repeats; at++ {
			if excess[at] <= most {
				excess[at], member = own[member], member+1
			} else {
				excess[at] = c.excess(cell[at], c.level.SquaredDistance(c.points.At(int(cell[at])), a.mean))
			}
		}
	}
	limit(c.Reach)
}

// average sets what a cloud knows of its members, and writes each one's excess from the mean of the others.
func (c *Cover) average(a *cloud, excess []float32) {
	n := float32(len(a.members))
	clear(a.mean)
	for _, i := range a.members {
		c.level.AddScaled(a.mean, c.points.At(int(i)), 1/n)
	}
	a.radius, a.excess, a.squares = 0, 0, 0
	for at, i := range a.members {
		squared := leftOut(c.level.SquaredDistance(c.points.At(int(i)), a.mean), n)
		excess[at] = c.excess(i, squared)
		a.radius, a.excess = a.radius+squared/n, a.excess+excess[at]/n
	}
	for _, x := range excess[:len(a.members)] {
		a.squares += (x - a.excess) * (x - a.excess)
	}
}

// leftOut turns a point's squared distance from a mean of n, its own among them, into that from the mean of the others.
func leftOut(squared, n float32) float32 { return squared * (n / (n - 1)) * (n / (n - 1)) }

// areTwins reports whether two means at a squared distance are of one cloud.
func (c *Cover) areTwins(a, b *cloud, squared float32) bool {
	apart := squared - a.noise() - b.noise()
	// In very many dimensions the centre is as near as that to every cloud.
	return apart < c.Twins*min(a.radius, b.radius) &&
		apart < min(c.level.SquaredDistance(a.mean, c.centre), c.level.SquaredDistance(b.mean, c.centre))/2
}

// noise returns the expected squared distance of a cloud's mean from its true centre.
func (a *cloud) noise() float32 {
	n := float32(len(a.members))
	return a.radius * (n - 1) / (n * n)
}

// withoutTwins merges the clouds that are twins.
func (c *Cover) withoutTwins(clouds []cloud) ([]cloud, error) {
	for before := 0; len(clouds) > 1 && len(clouds) != before; {
		means := meansOf(clouds)
		near, err := kernel.NearestWide(c.pool, c.level, means, means, 4)
		if err != nil {
			return nil, err
		}
		for i := range clouds {
			others, _ := near.At(i)
			for _, j := range others {
				if a, b := &clouds[i], &clouds[j]; a != b && a.members != nil && b.members != nil && c.areTwins(a, b, c.level.SquaredDistance(a.mean, b.mean)) {
					a.absorb(b)
				}
			}
		}
		before = len(clouds)
		clouds = slices.DeleteFunc(clouds, func(a cloud) bool { return a.members == nil })
	}
	return clouds, nil
}

// absorb takes over the members of another cloud.
func (a *cloud) absorb(b *cloud) {
	share := float32(len(b.members)) / float32(len(a.members)+len(b.members))
	for j, x := range b.mean {
		a.mean[j] += share * (x - a.mean[j])
	}
	a.radius, a.excess = a.radius+share*(b.radius-a.radius), a.excess+share*(b.excess-a.excess)
	a.members, b.members = append(a.members, b.members...), nil
}
