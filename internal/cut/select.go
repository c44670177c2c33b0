package cut

import (
	"cmp"
	"math"
	"slices"
)

// selection is the clusters that the best splits of a tree leave.
type selection struct {
	partition
	// stray marks the nodes of groups that stand apart but lost, and is nil if there are none.
	stray []bool
	// crowded counts the detached groups of a graph that are no strays, and had to join the smallest cluster.
	crowded int
	// scores and nearest are those of [Clustering].
	scores  []float64
	nearest float64
	// clarity is that of the least clear split that is left, and doubtful says that one does not stand out.
	clarity  float64
	doubtful bool
}

// strayShare: a group that stands apart is a stray in a cluster this many times its size.
const strayShare = 10

// fate is what became of a leaf that lost.
type fate uint8

const (
	strayed fate = 1 + iota
	crowdedOut
)

// selectClusters merges the leaves, those of the least evidence first, until at most k are left and
// every split has some. For AutoK, every split must stand out.
func (c *cutter) selectClusters(t *tree, k int) (*selection, error) {
	m := c.newMerger(&t.evidence, t.leaves, t.between)
	if err := m.connect(); err != nil {
		return nil, err
	}
	largest := slices.MaxFunc(m.clusters, func(a, b cluster) int { return cmp.Compare(a.count, b.count) }).count
	if k != AutoK {
		largest = min(largest, c.total/float64(k))
	}
	m.orderBy(func(s split) float64 {
		x, y := m.clusters[s.a], m.clusters[s.b]
		smaller, evidence := min(x.count, y.count), t.of(x, y, s.clarity)
		switch {
		case smaller < c.MinSize:
			// Too small a cluster goes first, to the neighbour that it is least clearly apart from. Size counts against one, or the largest would take all.
			return smaller - c.MinSize - clearest - 1/(1+math.Exp((s.clarity+math.Log1p(max(x.count, y.count)/c.MinSize))/clearest))
		case k == AutoK && s.clarity > max(s.valley, 0) && !s.apart():
			// Modularity has a floor of its own.
			return 1 + evidence/t.needed(x, y)
		case k == AutoK:
			return evidence / t.needed(x, y)
		case (s.apart() || s.clarity > 0) && strayShare*smaller > largest:
			// Sides with a fair share of the rows are no strays, so their distance counts in full, as in Ward's cost.
			return 1 + max(evidence, 0)*math.Exp(2*s.remoteness)
		}
		return evidence / leastEvidence
	})
	s, fates := new(selection), make([]fate, m.left)
	var keys []float64
	for weakest, found := m.next(); found && (weakest.key < t.leastKey() || k != AutoK && m.left > k); weakest, found = m.next() {
		if m.lose(weakest, fates, largest) == crowdedOut {
			s.crowded++
		}
		keys, s.nearest = append(keys, weakest.key), max(s.nearest, weakest.key)
	}
	s.settle(t.leaves, m, fates)
	s.clarity = math.Inf(1)
	for _, a := range m.alive() {
		for b := range m.links[a] {
			x, y, clarity := m.clusters[a], m.clusters[b], m.judge(a, b).clarity
			s.clarity, s.doubtful = min(s.clarity, clarity), s.doubtful || t.of(x, y, clarity) < t.needed(x, y)
		}
	}
	if m.left == 1 {
		s.clarity = 0
	}
	for weakest, found := m.next(); found && k == AutoK; weakest, found = m.next() {
		m.lose(weakest, fates, largest)
		keys = append(keys, max(weakest.key, 1+1e-9))
	}
	s.scores = cumulativeScores(keys)
	return s, nil
}

// lose merges a split, and notes the fate of its smaller side's leaves if that stood apart.
// Such a group adds no rows to the evidence of the other, or scattered strays would add up to a cluster.
func (m *merger) lose(s split, fates []fate, largest float64) (f fate) {
	small, large := s.a, s.b
	if m.clusters[small].count > m.clusters[large].count {
		small, large = large, small
	}
	count := m.clusters[large].count
	switch {
	case !s.apart():
	case strayShare*m.clusters[small].count <= count || s.key < 1 && strayShare*m.clusters[small].count <= largest:
		f = strayed
	case s.weight == 0 && m.centres.Dim == 0 && m.clusters[small].count >= m.MinSize:
		f = crowdedOut
	}
	if f == 0 {
		m.merge(s)
		return 0
	}
	for _, leaf := range m.members[small] {
		fates[leaf] = cmp.Or(fates[leaf], f)
	}
	m.absorb(s, m.clusters[large])
	return f
}

// settle records the clusters that a merger has reached.
func (s *selection) settle(leaves partition, m *merger, fates []fate) {
	s.partition = m.merged.apply(partition{leaves.labels, m.clusters})
	smallest := int32(0)
	for a, c := range s.clusters {
		if c.count <= s.clusters[smallest].count {
			smallest = int32(a)
		}
	}
	if slices.Contains(fates, strayed) {
		s.stray = make([]bool, len(s.labels))
	}
	for i, leaf := range leaves.labels {
		switch fates[leaf] {
		case strayed:
			s.stray[i] = true
		case crowdedOut:
			s.labels[i] = smallest
		}
	}
}

// cumulativeScores turns the merges' shares of the evidence that they needed, from the first
// merge to the last, into a score for each k from 1 up. It rises for as long as splits stand out.
func cumulativeScores(keys []float64) []float64 {
	const least = 1e-3
	scores := []float64{0}
	for _, key := range slices.Backward(keys) {
		scores = append(scores, scores[len(scores)-1]+math.Log(max(key, least)))
	}
	return scores
}
