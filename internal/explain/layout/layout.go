package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
)

const (
	// Rounds fall from most to least as the nodes grow, to keep their product near nodeRounds.
	mostRounds, leastRounds, nodeRounds = 500, 60, 1_250_000
	// pushes is the number of random nodes that push for each link that pulls.
	pushes = 3
	// side is that of the square in which the nodes start.
	side = 10
)

type place struct{ x, y float32 }

// Place returns two coordinates for each node. The nodes start along the two principal
// directions of guide, which has a point for each, and so keep its arrangement in the large.
func Place(env work.Env, links *Links, guide kernel.Points) (kernel.Points, error) {
	n := links.Rows
	now, err := start(env, guide)
	next := make([]place, n)
	rounds := min(max(nodeRounds/n, leastRounds), mostRounds)
	for round := 0; round < rounds && err == nil; round++ {
		left := 1 - float32(round)/float32(rounds)
		// Weak pushes at first let a group that starts in pieces come together.
		f := forces{links, now, mix(env.Seed ^ mix(uint64(round))), left, min(1, 0.1+4*(1-left))}
		err = env.Pool.Blocks(n, 256, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				next[i] = f.move(i)
			}
		})
		now, next = next, now
	}
	places := kernel.NewPoints(n, 2)
	for i, p := range now {
		places.Values[2*i], places.Values[2*i+1] = p.x, p.y
	}
	return places, err
}

// forces is one round.
type forces struct {
	links      *Links
	places     []place
	seed       uint64
	step, push float32
}

// move returns a node's next place. A link acts in a share of the rounds that is its weight.
func (f *forces) move(i int) place {
	// softening bounds the push between nodes that nearly coincide.
	const softening = 0.02
	places, p, random := f.places, f.places[i], mix(f.seed+uint64(i))
	nodes, weights := f.links.Row(i)
	due, pull, push := float32(random>>40)/(1<<24), 2*f.step, 2*f.step*f.push
	for at, weight := range weights {
		if due += weight; due < 1 {
			continue
		}
		due--
		dx, dy := places[nodes[at]].x-p.x, places[nodes[at]].y-p.y
		force := pull / (1 + dx*dx + dy*dy)
		x, y := force*dx, force*dy
		for range pushes {
			random = random*6364136223846793005 + 1442695040888963407
			other := places[(random>>32)*uint64(len(places))>>32]
			dx, dy := p.x-other.x, p.y-other.y
			squared := dx*dx + dy*dy
			force := push / ((softening + squared) * (1 + squared))
			x, y = x+force*dx, y+force*dy
		}
		p.x, p.y = p.x+x, p.y+y
	}
	return p
}

// start spreads the nodes by their ranks along the principal directions, so that no outlier squeezes the rest.
func start(env work.Env, guide kernel.Points) ([]place, error) {
	const pilotPoints = 2000
	n := guide.Len()
	pilot := kernel.NewPoints(min(n, pilotPoints), guide.Dim)
	centre := make([]float32, guide.Dim)
	for i := range pilot.Len() {
		copy(pilot.At(i), guide.At(i*n/pilot.Len()))
		env.SIMD.AddScaled(centre, pilot.At(i), 1/float32(pilot.Len()))
	}
	for i := range pilot.Len() {
		env.SIMD.AddScaled(pilot.At(i), centre, -1)
	}
	if largest := max(slices.Max(pilot.Values), -slices.Min(pilot.Values)); largest > 0 {
		for at := range pilot.Values {
			pilot.Values[at] /= largest
		}
	}
	pairs, err := env.Principal(pilot, min(2, guide.Dim, pilot.Len()))
	if err != nil {
		return nil, err
	}
	var ranks [2][]float32
	for axis := range ranks {
		along := make([]float64, n)
		for i := 0; i < n && axis < pairs.Count; i++ {
			for j, x := range guide.At(i) {
				along[i] += float64(x) * pairs.Vectors[j*pairs.Count+axis]
			}
		}
		order, tiebreak := kernel.Sequence(n), uint64(axis)<<32
		slices.SortFunc(order, func(a, b int32) int {
			if along[a] != along[b] {
				return cmp.Compare(along[a], along[b])
			}
			return cmp.Compare(mix(tiebreak+uint64(a)), mix(tiebreak+uint64(b)))
		})
		ranks[axis] = make([]float32, n)
		for rank, i := range order {
			ranks[axis][i] = (float32(rank)+0.5)/float32(n) - 0.5
		}
	}
	places, size := make([]place, n), float32(side*max(1, math.Sqrt(float64(n)/20_000)))
	for i := range places {
		places[i] = place{size * ranks[0][i], size * ranks[1][i]}
	}
	return places, nil
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
