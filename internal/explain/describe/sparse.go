package describe

import (
	"math"

	"github.com/ascfast/ascfast/sparse"
)

// sparseRows profiles rows by their stored values alone.
type sparseRows struct {
	matrix  *sparse.CSR[float32]
	weights []float64
	groups  [][]usage
	all     []usage
	// places has, for each worker, the place plus 1 of each column among those of the group in hand.
	places [][]int32
	// placeInAll is the same for all groups.
	placeInAll []int32
}

// usage is how a set of rows uses a column.
type usage struct {
	column int32
	// share is that of the rows in which it is not zero.
	share float64
	moments
}

func newSparse(matrix *sparse.CSR[float32], weights []float64, groups, threads int) *sparseRows {
	return &sparseRows{matrix: matrix, weights: weights, groups: make([][]usage, groups), places: make([][]int32, threads)}
}

// width allows for scattered values, which cost more than dense ones.
func (s *sparseRows) width() int { return 1 + 2*len(s.matrix.Values)/s.matrix.Rows }

func (s *sparseRows) weight(row int) float64 {
	if s.weights == nil {
		return 1
	}
	return s.weights[row]
}

// use returns a column's entry in a list, and adds one if it has none.
func use(list *[]usage, places []int32, column int32) *usage {
	if places[column] == 0 {
		*list = append(*list, usage{column: column})
		places[column] = int32(len(*list))
	}
	return &(*list)[places[column]-1]
}

func forget(places []int32, list []usage) {
	for _, u := range list {
		places[u.column] = 0
	}
}

func (s *sparseRows) placesOf(worker int) []int32 {
	if s.places[worker] == nil {
		s.places[worker] = make([]int32, s.matrix.Columns)
	}
	return s.places[worker]
}

func (s *sparseRows) measure(worker, first int, samples [][]int, weights []float64) error {
	for at, sample := range samples {
		weights[at] = s.measureGroup(worker, first+at, sample)
	}
	return nil
}

func (s *sparseRows) measureGroup(worker, group int, sample []int) float64 {
	var total float64
	for _, row := range sample {
		total += s.weight(row)
	}
	places := s.placesOf(worker)
	for _, row := range sample {
		columns, values := s.matrix.Row(row)
		weight := s.weight(row) / total
		for at, column := range columns {
			if x := float64(values[at]); x != 0 && weight > 0 {
				u := use(&s.groups[group], places, column)
				u.share += weight
				u.add(moments{x, x * x}, weight)
			}
		}
	}
	forget(places, s.groups[group])
	return total / float64(max(len(sample), 1))
}

func (s *sparseRows) total(shares []float64) {
	s.placeInAll = make([]int32, s.matrix.Columns)
	for group, used := range s.groups {
		for _, own := range used {
			all := use(&s.all, s.placeInAll, own.column)
			all.share += shares[group] * own.share
			all.add(own.moments, shares[group])
		}
	}
}

func (s *sparseRows) compare(worker, group int, p *portrait) {
	used, places := s.groups[group], s.placesOf(worker)
	// rarity weighs a column as tf-idf does, and gives some weight to one that every row has.
	rarity := make([]float64, len(used))
	for at, own := range used {
		all := s.all[s.placeInAll[own.column]-1]
		places[own.column], rarity[at] = int32(at+1), 0.1-math.Log(all.share)
		// A column that nearly every row has tells by its size, and any other by being there.
		if all.share > 0.9 {
			p.number(int(own.column), own.moments, all.moments, 0, 1)
		} else {
			p.offer(p.common(finding{column: int(own.column), differs: Has}, min(own.share, 1), all.share))
		}
	}
	for _, row := range p.sample {
		columns, values := s.matrix.Row(row)
		var product, length float64
		for at, column := range columns {
			if place := places[column] - 1; place >= 0 {
				x := float64(values[at]) * rarity[place]
				product, length = product+x*used[place].mean*rarity[place], length+x*x
			}
		}
		// The cosine with the cluster's mean, but for a common factor.
		p.typical.offer(product/max(math.Sqrt(length), math.SmallestNonzeroFloat64), row)
	}
	forget(places, used)
}
