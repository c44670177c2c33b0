package query

import "math/rand/v2"

// deck deals the numbers below a size in random order, again and again. It is a
// Fisher-Yates shuffle that stores only the cards that have moved.
type deck struct {
	left  int64
	moved map[int64]int64
	// passes counts the times that the deck was begun.
	passes int
}

func (d *deck) deal(size int64, random *rand.Rand) int64 {
	if d.left == 0 {
		d.left, d.moved, d.passes = size, map[int64]int64{}, d.passes+1
	}
	cardAt := func(place int64) int64 {
		if card, ok := d.moved[place]; ok {
			return card
		}
		return place
	}
	place := random.Int64N(d.left)
	card := cardAt(place)
	d.left--
	d.moved[place] = cardAt(d.left)
	delete(d.moved, d.left)
	return card
}

// planUniformly books a random pair among those that were asked about least.
func (s *survey) planUniformly() int {
	for {
		// Round a circle of the items, each pair is an item and one at most half-way on.
		card, n := s.deck.deal(s.allPairs(), s.random), int64(s.n)
		i, j := int(card%n), int((card%n+card/n+1)%n)
		if at, ok := s.place[key(i, j)]; !ok || s.planned[at] < s.deck.passes {
			return s.plan(i, j)
		}
	}
}
