package cut

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
)

// link lets two clusters merge, even if no weight lies between them.
func (m *merger) link(a, b int32) {
	if _, linked := m.links[a][b]; !linked && a != b {
		m.links[a][b], m.links[b][a] = link{}, link{}
	}
}

// linkDetached links each cluster to a few that are near: by their centres, or else the largest. Only the listed ones count.
func (m *merger) linkDetached(alive []int32) error {
	const count = 4
	if m.centres.Dim == 0 {
		largest := slices.MaxFunc(alive, func(a, b int32) int { return cmp.Compare(m.clusters[a].count, m.clusters[b].count) })
		// Groups that are only too small may also join each other.
		previous := largest
		for _, a := range alive {
			if m.link(a, largest); m.clusters[a].count < m.MinSize && strayShare*m.clusters[a].count > m.clusters[largest].count {
				m.link(a, previous)
				previous = a
			}
		}
		return nil
	}
	centres := m.centres.Pick(alive)
	near, err := kernel.NearestWide(m.Pool, m.SIMD, centres, centres, count+1)
	for i := 0; i < len(alive) && err == nil; i++ {
		others, _ := near.At(i)
		for _, j := range others {
			m.link(alive[i], alive[j])
		}
	}
	return err
}

// connect adds links of no weight until all clusters can be merged.
func (m *merger) connect() error {
	for {
		component := newUnions(len(m.clusters))
		for _, a := range m.alive() {
			for b := range m.links[a] {
				// The largest cluster speaks for its component.
				x, y := component.find(a), component.find(b)
				if cmp.Or(cmp.Compare(m.clusters[y].count, m.clusters[x].count), cmp.Compare(x, y)) > 0 {
					x, y = y, x
				}
				component[y] = x
			}
		}
		speakers := slices.DeleteFunc(m.alive(), func(a int32) bool { return component[a] != a })
		if len(speakers) < 2 {
			return nil
		}
		if err := m.linkDetached(speakers); err != nil {
			return err
		}
	}
}

// locate sets the centres, and the usual root mean square distance of a node from its own.
func (m *merger) locate() {
	const probes = 8
	m.centres, m.unit = kernel.NewPoints(len(m.clusters), m.Positions.Dim), 1
	var spreads []float32
	for a := range m.clusters {
		nodes := m.nodesOf.Of(a)
		for _, i := range nodes {
			m.SIMD.AddScaled(m.centres.At(a), m.Positions.At(int(i)), 1/float32(len(nodes)))
		}
		for at := 0; at < len(nodes) && len(nodes) > 1; at += probes {
			if squared := m.SIMD.SquaredDistance(m.centres.At(a), m.Positions.At(int(nodes[at]))); squared > 0 {
				spreads = append(spreads, squared)
			}
		}
	}
	if spreads != nil {
		m.unit = math.Sqrt(float64(kernel.Select(spreads, len(spreads)/2)))
	}
}

// gap returns about the distance between the nearest nodes of two linked clusters: it goes from one to the nearest of the other, and back.
func (m *merger) gap(a, b int32) float64 {
	l := m.links[a][b]
	if l.gap == 0 {
		from, squared := m.centres.At(int(min(a, b))), float32(0)
		for _, side := range []int32{max(a, b), min(a, b), max(a, b)} {
			from, squared = m.nearestIn(side, from)
		}
		l.gap = math.Sqrt(float64(squared)) + math.SmallestNonzeroFloat64
		m.links[a][b], m.links[b][a] = l, l
	}
	return l.gap
}

func (m *merger) nearestIn(a int32, point []float32) (nearest []float32, least float32) {
	for _, first := range m.members[a] {
		for _, i := range m.nodesOf.Of(int(first)) {
			if squared := m.SIMD.SquaredDistance(point, m.Positions.At(int(i))); nearest == nil || squared < least {
				nearest, least = m.Positions.At(int(i)), squared
			}
		}
	}
	return nearest, least
}
