package frame

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// narrowFields lists those among the fields that vary, and among them those that hardly count beside the rest.
// A column is wide only by its spread within its modes, so one that is wide because it holds the clusters drowns none.
func (s *study) narrowFields(among []bool) (varied, narrow []int) {
	var sizes, withins []float64
	for i, f := range s.fields {
		if c := s.columns[f.at]; among[i] && c.size > 0 {
			varied, sizes, withins = append(varied, i), append(sizes, c.size), append(withins, c.within)
		}
	}
	size, within := rootMeanSquare(sizes), rootMeanSquare(withins)
	for _, i := range varied {
		// Where the narrow column has modes as well, both of its spreads are compared, at twice the ratio.
		c := s.columns[s.fields[i].at]
		if narrowRatio*c.size < within || 2*narrowRatio*c.size < size && narrowRatio*c.within < within {
			narrow = append(narrow, i)
		}
	}
	return varied, narrow
}

func rootMeanSquare(values []float64) float64 {
	return floats.Norm(values, 2) / math.Sqrt(float64(max(len(values), 1)))
}

// manyNarrow reports whether enough numbers are narrow for a study to be worth its cost.
func (s *study) manyNarrow(among []bool) bool {
	varied, narrow := s.narrowFields(among)
	return len(narrow) > 0 && len(narrow) >= int(narrowShare*float64(len(varied)))
}

// unitsDiffer reports whether the wide numbers drown structure in the narrow ones.
// Narrow columns of noise are best left narrow.
func (s *study) unitsDiffer(among []bool) bool {
	if !s.manyNarrow(among) {
		return false
	}
	varied, narrow := s.narrowFields(among)
	var all, drowned, widest float64
	var sizes, narrowSizes []float64
	for _, i := range varied {
		c := s.columns[s.fields[i].at]
		if all, sizes = all+s.structure[i], append(sizes, c.size); c.distinct > 2 {
			widest = max(widest, c.within)
		}
	}
	for _, i := range narrow {
		drowned, narrowSizes = drowned+s.structure[i], append(narrowSizes, s.columns[s.fields[i].at].size)
	}
	switch {
	case s.principal(sizes):
		return false
	case widest > plainRatio*median(narrowSizes):
		return drowned > 0 || all == 0
	}
	return drowned >= max(chanceStructure*float64(len(narrow)), drownedShare*all)
}

// principal reports whether numbers of the given sizes are principal components: uncorrelated, and steadily falling.
func (s *study) principal(sizes []float64) bool {
	const leastCount, mostCorrelation, mostRise, mostFall = 3, 0.1, 2, 5
	least := sizes[0]
	for _, size := range sizes[1:] {
		if size > mostRise*least || size < least/mostFall {
			return false
		}
		least = min(least, size)
	}
	return len(sizes) >= leastCount && s.correlation < mostCorrelation
}

// balance returns the sizes that divide the coordinates under [Balanced]. Two levels of
// a category are then as far apart as two values of a normal number are on average, before
// each field is weighed by its structure. Fields marked alike share a unit, and keep their proportions.
func (s *study) balance(alike []bool) []float64 {
	best := slices.Max(s.structure)
	sizes := make([]float64, len(s.columns))
	var shared []float64
	for i, f := range s.fields {
		size := s.columns[f.at].size
		switch {
		case f.isCategory():
			size = 1
		case f.isPlace():
			size = placeSize(size, s.columns[f.at+1].size, s.columns[f.at+2].size)
		}
		size *= math.Sqrt((best + priorStructure) / (s.structure[i] + priorStructure))
		for j := range f.width() {
			sizes[f.at+j] = size
		}
		if alike[i] && size > 0 {
			shared = append(shared, size)
		}
	}
	common := median(shared)
	for i, f := range s.fields {
		if alike[i] {
			sizes[f.at] = common
		}
	}
	return sizes
}
