package cut

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// Groups is the detached groups of an anchor graph.
type Groups struct {
	// Of is the group of each anchor.
	Of []int32
	// Sizes is the number of rows in each group.
	Sizes []float64
}

// FindGroups returns the groups of a graph whose anchors stand for the given numbers of rows.
func FindGroups(w *sparse.CSR[float64], members []float64) Groups {
	of, count := sparse.Components(w)
	sizes := make([]float64, count)
	for anchor, group := range of {
		sizes[group] += members[anchor]
	}
	return Groups{of, sizes}
}

// Doubtful lists the groups that a sample of one row in stride cannot tell
// from fragments: those within four standard errors of the limit. Where it
// holds only one or two rows of a group, that is a stray.
func (g Groups) Doubtful(stride float64) (groups []int32) {
	limit := FragmentLimit(g.Sizes) / stride
	for group, size := range g.Sizes {
		if seen := size / stride; seen > 2.5 && math.Abs(seen-limit) < 4*math.Sqrt(limit) {
			groups = append(groups, int32(group))
		}
	}
	return groups
}

// real lists the anchors outside fragments, and the others. Fragments count as
// real, largest first, only while there are fewer than least such anchors.
func (g Groups) real(least int) (real, stray []int32) {
	fragment := Fragments(g.Sizes)
	anchors := make([]int, len(g.Sizes))
	for _, group := range g.Of {
		anchors[group]++
	}
	order := kernel.Sequence(len(g.Sizes))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(g.Sizes[b], g.Sizes[a]) })
	held := 0
	for _, group := range order {
		if held < least && g.Sizes[group] > 0 {
			fragment[group] = false
		}
		held += anchors[group]
	}
	for anchor, group := range g.Of {
		if fragment[group] {
			stray = append(stray, int32(anchor))
		} else {
			real = append(real, int32(anchor))
		}
	}
	return real, stray
}

// pick returns the groups of the listed anchors, numbered anew.
func (g Groups) pick(anchors []int32) Groups {
	picked, number := Groups{Of: make([]int32, len(anchors))}, slices.Repeat([]int32{-1}, len(g.Sizes))
	for i, anchor := range anchors {
		group := g.Of[anchor]
		if number[group] < 0 {
			number[group], picked.Sizes = int32(len(picked.Sizes)), append(picked.Sizes, g.Sizes[group])
		}
		picked.Of[i] = number[group]
	}
	return picked
}
