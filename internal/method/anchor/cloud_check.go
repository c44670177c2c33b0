package anchor

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
)

// checked returns the clouds that are round, and whose gap is wide beside the scatter of their members.
func (c *Cover) checked(clouds []cloud) ([]cloud, error) {
	// The scatter of a few members is mostly chance, so that of all clouds counts as some more.
	const prior = 4
	var pooled, freedom float32
	for _, a := range clouds {
		pooled, freedom = pooled+a.squares/a.radius, freedom+float32(len(a.members)-1)
	}
	err := c.pool.For(len(clouds), func(_, i int) {
		a := &clouds[i]
		variance := (a.squares + prior*pooled/freedom*a.radius) / float32(prior+len(a.members)-1)
		if !(a.gap > c.Contrast*kernel.Sqrt(variance)) || !c.isRound(a) {
			a.members = nil
		}
	})
	return slices.DeleteFunc(clouds, func(a cloud) bool { return a.members == nil }), err
}

// isRound reports whether most members are nearer to the mean than to any other member. Those of
// a curved sheet, of near copies or of two far classes are not, and one anchor does not describe them.
func (c *Cover) isRound(a *cloud) bool {
	const probes, compared = 7, 32
	n, votes := len(a.members), 0
	for p := range min(probes, n) {
		point, vote := c.points.At(int(a.members[p*n/min(probes, n)])), 1
		own := c.level.SquaredDistance(point, a.mean)
		for q := 0; q < min(compared, n) && vote > 0; q++ {
			if squared := c.level.SquaredDistance(point, c.points.At(int(a.members[q*n/min(compared, n)]))); 0 < squared && squared < own {
				vote = -1
			}
		}
		votes += vote
	}
	return votes > 0
}

// coverRest makes a cloud of the open points, if many are nearer to their mean than
// to any anchor, and as near as members are. The rounds cannot see a cloud at the centre.
func (c *Cover) coverRest() error {
	const looser = 1.15
	if c.Len() == 0 || len(c.open)*c.Len() < c.points.Len() {
		return nil
	}
	near, err := kernel.NearestWide(c.pool, c.level, c.points.Pick(c.open), meansOf(c.clouds), 1)
	if err != nil {
		return err
	}
	for at, i := range c.open {
		c.served[i] = near.Distance[at]
	}
	rest, excess := cloud{mean: make([]float32, c.points.Dim), members: c.open}, make([]float32, len(c.open))
	for range 2 {
		if len(rest.members) < 2 {
			return nil
		}
		c.average(&rest, excess)
		rest.members = slices.DeleteFunc(slices.Clone(c.open), func(i int32) bool {
			return c.level.SquaredDistance(c.points.At(int(i)), rest.mean) >= c.served[i]
		})
	}
	if len(rest.members) > 1 && rest.radius < looser*c.usualRadius() && c.isRound(&rest) {
		c.clouds = append(c.clouds, rest)
		c.close(rest.members)
	}
	return nil
}

func (c *Cover) usualRadius() float32 {
	radii := make([]float32, c.Len())
	for i, a := range c.clouds {
		radii[i] = a.radius
	}
	return kernel.Select(radii, len(radii)/2)
}

// divide replaces each cloud that is made of clouds by those, from the first on.
// Beside other families, a family of classes stands apart as one. A few clouds are tried first, as most data has none.
func (c *Cover) divide(first int) error {
	const probes, wide = 24, 1.5
	clouds := c.clouds[first:]
	if len(clouds) == 0 {
		return nil
	}
	parts := make([][]cloud, len(clouds))
	try := func(chosen []int32) error {
		return c.pool.Try(len(chosen), func(_, at int) (err error) {
			if i := chosen[at]; parts[i] == nil {
				parts[i], err = c.partsOf(&clouds[i])
			}
			return err
		})
	}
	divided := func() bool { return slices.ContainsFunc(parts, func(p []cloud) bool { return len(p) > 1 }) }
	err := try(bySize(clouds, probes))
	rest := kernel.Sequence(len(clouds))
	if !divided() {
		// A mixture of a few classes is rare, but plainly wide.
		usual := c.usualRadius()
		rest = slices.DeleteFunc(rest, func(i int32) bool { return clouds[i].radius < wide*usual })
	}
	if err == nil {
		err = try(rest)
	}
	if err != nil || !divided() {
		return err
	}
	kept, fresh := c.clouds[:first], []cloud(nil)
	for i, p := range parts {
		if len(p) > 1 {
			fresh = append(fresh, p...)
			c.reopen(clouds[i].members, p)
		} else {
			kept = append(kept, clouds[i])
		}
	}
	c.clouds = append(kept, fresh...)
	slices.Sort(c.open)
	return c.divide(len(kept))
}

// reopen returns to the search those members of a cloud that lie in none of its parts.
func (c *Cover) reopen(members []int32, parts []cloud) {
	for _, i := range members {
		c.covered[i] = false
	}
	for _, part := range parts {
		for _, i := range part.members {
			c.covered[i] = true
		}
	}
	for _, i := range members {
		if !c.covered[i] {
			c.open, c.untried, c.served[i] = append(c.open, i), append(c.untried, i), math.MaxFloat32
		}
	}
}

// bySize returns up to count clouds, each with a chance that follows its members.
func bySize(clouds []cloud, count int) (chosen []int32) {
	var total, passed int
	for _, a := range clouds {
		total += len(a.members)
	}
	for i, a := range clouds {
		if (passed+len(a.members))*count/total > passed*count/total {
			chosen = append(chosen, int32(i))
		}
		passed += len(a.members)
	}
	return chosen
}

// partsOf returns the clouds that hold most of a cloud's members, or else an empty list that is not nil.
func (c *Cover) partsOf(whole *cloud) ([]cloud, error) {
	const leastYield, leastCovered = 0.25, 0.6
	none := []cloud{}
	if len(whole.members) < pointsPerSeed {
		return none, nil
	}
	inner, err := NewCover(c.pool.Serial(), c.level, c.points.Pick(whole.members), c.seed, c.Covering)
	if err != nil {
		return nil, err
	}
	if yield, err := inner.Round(); err != nil || yield < leastYield {
		return none, err
	}
	if err := inner.fill(len(whole.members), 0); err != nil || inner.Covered() < leastCovered {
		return none, err
	}
	for _, part := range inner.clouds {
		for at, i := range part.members {
			part.members[at] = whole.members[i]
		}
	}
	return inner.clouds, nil
}
