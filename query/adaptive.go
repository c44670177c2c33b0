package query

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast"
)

const (
	// exploreShare of each round stays uniform, to correct a clustering that is sure and wrong.
	exploreShare = 0.25
	// doubtedShare of the items get the rest.
	doubtedShare = 0.25
	// candidates is the number of partners that are weighed for one call.
	candidates = 16
)

// planAdaptively books up to size calls about the items in most doubt.
//
// To first order an item's place in the embedding depends on its own similarities,
// so those are what can settle it. Its partners come from all clusters alike:
// asking mostly about its likely ones would add weight there, and confirm a wrong guess.
func (s *survey) planAdaptively(current *ascfast.Result, size int) (batch []int) {
	if current.K < 2 {
		return nil
	}
	ranked, doubted := s.byCertainty(current), int(math.Ceil(doubtedShare*float64(s.n)))
	queue, waiting := slices.Clone(ranked[:doubted]), ranked[doubted:]
	noise, wanted := s.noise(), int(float64(size)*(1-exploreShare))
	for ; len(batch) < wanted && len(queue) > 0; queue = queue[1:] {
		item := queue[0]
		if partner, ok := s.bestPartner(item, noise); ok {
			batch, queue = append(batch, s.plan(item, partner)), append(queue, item)
		} else if len(waiting) > 0 {
			// An item that has nothing left to ask makes way for the next.
			queue, waiting = append(queue, waiting[0]), waiting[1:]
		}
	}
	return batch
}

// byCertainty orders the items by their distance from the border of their two nearest
// clusters, over its standard error, which falls as the root of the item's degree.
func (s *survey) byCertainty(current *ascfast.Result) []int {
	degree := make([]float64, s.n)
	for _, m := range s.pairs {
		degree[m.I] += max(m.Mean, 0)
		degree[m.J] += max(m.Mean, 0)
	}
	centres, certainty, order := centresOf(current), make([]float64, s.n), make([]int, s.n)
	for item := range certainty {
		nearest, second := math.Inf(1), math.Inf(1)
		for _, centre := range centres {
			var squared float64
			for d, v := range current.Embedding.At(item) {
				squared += (float64(v) - centre[d]) * (float64(v) - centre[d])
			}
			nearest, second = min(nearest, squared), min(second, max(nearest, squared))
		}
		certainty[item] = (second - nearest) * math.Sqrt(degree[item])
	}
	floats.ArgsortStable(certainty, order)
	return order
}

func centresOf(current *ascfast.Result) [][]float64 {
	centres := make([][]float64, current.K)
	for c := range centres {
		centres[c] = make([]float64, current.Embedding.Dim)
	}
	for item, label := range current.Labels {
		for d, v := range current.Embedding.At(item) {
			centres[label][d] += float64(v) / float64(current.Sizes[label])
		}
	}
	return centres
}

// bestPartner returns, among a few random items, one that the item was not compared
// with, or else the one whose estimate another answer would improve most.
func (s *survey) bestPartner(item int, noise float64) (partner int, ok bool) {
	var most float64
	for range candidates {
		other := (item + 1 + s.random.IntN(s.n-1)) % s.n
		at, asked := s.place[key(item, other)]
		if !asked {
			return other, true
		}
		// The pair's own variance counts the more, the more answers it has.
		m, planned := s.pairs[at], float64(s.planned[at])
		variance := (m.Variance*float64(m.Count) + noise) / float64(max(m.Count, 1))
		if gain := variance/planned - variance/(planned+1); s.Noisy && gain > most {
			partner, most = other, gain
		}
	}
	return partner, most > 0
}

// noise returns the variance of an answer, pooled over the pairs that were repeated. Before any was, it is 1, as good as any.
func (s *survey) noise() float64 {
	var squares, freedom float64
	for _, m := range s.pairs {
		squares, freedom = squares+m.Variance*float64(m.Count), freedom+float64(m.Count-1)
	}
	if freedom == 0 {
		return 1
	}
	return squares / freedom
}
