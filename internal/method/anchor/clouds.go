package anchor

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// Covering is the constants of a [Cover], each with what it buys.
type Covering struct {
	// Founders is the most points in a cloud's first mean. With more, a small class would take in its neighbours.
	Founders int
	// Kinship bounds a founder's squared distance from the seed, over the nearest one's.
	Kinship float32
	// Reach is where a cloud ends, on the way from its own points to strangers.
	Reach float32
	// Contrast is the length of that way, in standard deviations of its own points, from which a cloud stands apart.
	Contrast float32
	// Twins is the squared distance, over the squared radius, within which two means are of one cloud.
	Twins float32
	// Border is the share of the way from the midpoint of two anchors to either, within which a point links them.
	Border float32
}

// Cover gives one anchor to each of very many round clouds in many dimensions.
//
// There k-means fails: it splits large clouds, and a mean of several small ones is nearer to a point
// than any other point is. So each round seeds anchors among the points that none covers yet, makes
// each the mean of only its nearest, and keeps those that stand apart from all else.
type Cover struct {
	Covering
	pool   *parallel.Pool
	level  kernel.SIMD
	seed   uint64
	points kernel.Points
	// centre is the mean of the points, and fromCentre the squared distance of each.
	centre, fromCentre []float32

	clouds []cloud
	// open lists the points that no cloud covers, ascending, and untried those that were no seed yet, in random order.
	open, untried []int32
	covered       []bool
	// served is each point's squared distance from the nearest anchor that it has met.
	served []float32
	// near is the nearest of the searched clouds, for the open points.
	near     kernel.Neighbors
	searched int
	// prospect is the share of the points that clouds will come to cover, by the luck of the latest seeds, and doubt its standard error.
	prospect, doubt float64
}

// cloud is points round their mean.
type cloud struct {
	mean    []float32
	members []int32
	// number is its place in the latest search.
	number int32
	// radius is the mean squared distance of a member from the mean of the others.
	radius float32
	// excess is the mean [Cover.excess] of those distances, squares the sum of its squared deviations, and gap how much more strangers have.
	excess, squares, gap float32
}

const (
	// firstSeeds are enough to tell whether there are clouds.
	firstSeeds = 64
	// pointsPerSeed keeps the seeds of a round from sharing out a small cloud.
	pointsPerSeed = 12
	// centrePoints place the centre well within the noise of a cloud's mean.
	centrePoints = 2048
	// rivals is the rank of the anchor that is taken to be of another cloud. A nearer one may be a twin.
	rivals = 3
)

// NewCover returns a cover without anchors.
func NewCover(pool *parallel.Pool, level kernel.SIMD, points kernel.Points, seed uint64, by Covering) (*Cover, error) {
	n := points.Len()
	c := &Cover{
		Covering: by, pool: pool, level: level, seed: seed, points: points, open: kernel.Sequence(n), untried: kernel.Sequence(n),
		covered: make([]bool, n), served: slices.Repeat([]float32{math.MaxFloat32}, n), near: kernel.NewNeighbors(n, rivals),
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(n, func(i, j int) { c.untried[i], c.untried[j] = c.untried[j], c.untried[i] })
	c.centre, c.fromCentre = make([]float32, points.Dim), make([]float32, n)
	few := c.untried[:min(n, centrePoints)]
	for _, i := range few {
		level.AddScaled(c.centre, points.At(int(i)), 1/float32(len(few)))
	}
	return c, pool.Blocks(n, 2048, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			c.fromCentre[i] = level.SquaredDistance(points.At(i), c.centre)
		}
	})
}

// Len returns the number of clouds.
func (c *Cover) Len() int { return len(c.clouds) }

// Covered returns the share of the points that lie in a cloud.
func (c *Cover) Covered() float64 { return 1 - float64(len(c.open))/float64(c.points.Len()) }

// Prospect returns about the share of the points that a complete cover would hold.
func (c *Cover) Prospect() float64 { return c.prospect }

// Misses reports whether that share is surely less than the given one.
func (c *Cover) Misses(share float64) bool { return c.prospect+2*c.doubt < share }

// Complete adds clouds until hardly any seed finds one, or there are over most, or they will not cover the given share.
func (c *Cover) Complete(most int, share float64) error {
	if err := c.fill(most, share); err != nil || c.Len() > most || c.Misses(share) {
		return err
	}
	if err := c.coverRest(); err != nil {
		return err
	}
	before := len(c.open)
	if err := c.divide(0); err != nil || len(c.open) == before {
		return err
	}
	return c.fill(most, 0)
}

func (c *Cover) fill(most int, share float64) error {
	const leastYield = 1.0 / 32
	for c.Len() <= most && len(c.untried) > 0 && (c.Len() == 0 || !c.Misses(share)) {
		// The last few points are cheap to try, and a round of few seeds may find nothing by chance.
		if yield, err := c.Round(); err != nil || yield < leastYield && len(c.open) > 4*firstSeeds*pointsPerSeed {
			return err
		}
	}
	return nil
}

// Round adds clouds, and returns the share of its seeds that came to lie in one.
func (c *Cover) Round() (yield float64, err error) {
	const steps = 2
	count := min(max(c.Len(), firstSeeds), 1+len(c.open)/pointsPerSeed, len(c.untried))
	if count == 0 {
		return 0, nil
	}
	seeds, fresh := c.untried[:count], make([]cloud, count)
	c.untried = c.untried[count:]
	open := 1 - c.Covered()
	for a, seed := range seeds {
		fresh[a].mean = slices.Clone(c.points.At(int(seed)))
	}
	fresh, err = c.step(fresh, 1, c.found)
	for i := 0; i < steps && err == nil; i++ {
		if fresh, err = c.withoutTwins(fresh); err == nil {
			fresh, err = c.step(fresh, rivals, func(a *cloud, cell []int32) { c.refit(a, cell, i == steps-1) })
		}
	}
	if err == nil {
		fresh, err = c.checked(fresh)
	}
	if err == nil {
		err = c.adopt(fresh)
	}
	for _, seed := range seeds {
		if c.covered[seed] {
			yield++
		}
	}
	yield /= float64(count)
	c.prospect, c.doubt = 1-open*(1-yield), open*math.Sqrt((yield*(1-yield)+1/float64(count))/float64(count))
	return yield, err
}

// close takes points out of the search.
func (c *Cover) close(points []int32) {
	for _, i := range points {
		c.covered[i] = true
	}
	isCovered := func(i int32) bool { return c.covered[i] }
	c.open, c.untried = slices.DeleteFunc(c.open, isCovered), slices.DeleteFunc(c.untried, isCovered)
}

// adopt covers the members of fresh clouds, and keeps those that are no twins of earlier ones.
func (c *Cover) adopt(fresh []cloud) error {
	if len(fresh) == 0 {
		return nil
	}
	var members []int32
	adopted := make([]bool, c.searched)
	for _, a := range fresh {
		members, adopted[a.number] = append(members, a.members...), true
	}
	for _, i := range c.open {
		index, squared := c.near.At(int(i))
		for j, a := range index {
			if adopted[a] {
				c.served[i] = min(c.served[i], squared[j])
			}
		}
	}
	c.close(members)
	fresh, err := c.withoutTwins(fresh)
	if err != nil || c.Len() == 0 {
		c.clouds = append(c.clouds, fresh...)
		return err
	}
	near, err := kernel.NearestWide(c.pool, c.level, meansOf(fresh), meansOf(c.clouds), 1)
	for a := 0; a < len(fresh) && err == nil; a++ {
		if earlier := &c.clouds[near.Index[a]]; c.areTwins(earlier, &fresh[a], near.Distance[a]) {
			earlier.absorb(&fresh[a])
		} else {
			c.clouds = append(c.clouds, fresh[a])
		}
	}
	return err
}

// Set returns the clouds' means as anchors, with each point's count nearest. Where fewer
// than least are surely distinct, the points that they serve worst make up the number.
func (c *Cover) Set(least, count int) (*Set, error) {
	anchors := meansOf(c.clouds)
	others, err := kernel.NearestWide(c.pool, c.level, anchors, anchors, 2)
	if err != nil {
		return nil, err
	}
	distinct := c.Len()
	for a := range c.clouds {
		if _, squared := others.At(a); squared[len(squared)-1]-c.clouds[a].noise() < 2*c.Twins*c.clouds[a].radius {
			distinct--
		}
	}
	// More than a few such anchors would say that the clouds are merely close.
	if missing := min(least-max(distinct, c.Len()*3/4), c.points.Len()); missing > 0 {
		worst := c.open
		if len(worst) < missing {
			worst = kernel.Sequence(c.points.Len())
		}
		slices.SortStableFunc(worst, func(i, j int32) int { return cmp.Compare(c.served[j], c.served[i]) })
		anchors.Values = append(anchors.Values, c.points.Pick(worst[:missing]).Values...)
	}
	list, err := kernel.NewShortlist(c.pool, anchors)
	if err != nil {
		return nil, err
	}
	near, err := list.Nearest(c.pool, c.level, c.points, count)
	return &Set{Index: list.Index(), Near: near}, err
}

func meansOf(clouds []cloud) kernel.Points {
	means := kernel.NewPoints(len(clouds), len(clouds[0].mean))
	for a := range clouds {
		copy(means.At(a), clouds[a].mean)
	}
	return means
}
